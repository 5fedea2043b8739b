# `plait test` runs these with no key, network or server.
version: 1
tests:
  - name: a weekday is booked
    recorded: {date: 2027-01-04}
    inputs:
      candidate_id: C17
      interviewer_id: I3
      start: 2027-01-12T10:00
      minutes: 60
    answers:
      skill/book-interview:
        tool: demo.book_interview
        args:
          candidate_id: C17
          interviewer_id: I3
          start: 2027-01-12T10:00
          minutes: 60
        write: true
        result: {booking_id: B1}
    expect:
      outputs: {result: {booking_id: B1}}

  - name: a person books what the calendar refuses
    recorded: {date: 2027-01-04}
    inputs:
      candidate_id: C17
      interviewer_id: I3
      start: 2027-01-16T10:00
      minutes: 60
    answers:
      skill: {answer: {booking_id: M1}}
      skill/book-interview:
        tool: demo.book_interview
        args:
          candidate_id: C17
          interviewer_id: I3
          start: 2027-01-16T10:00
          minutes: 60
        write: true
        error: "The tool 'demo.book_interview' failed: Error executing tool book_interview: I3 does not interview at weekends."
    expect:
      routes: {skill/book-interview: on_error}
      outputs: {result: {booking_id: M1}}
