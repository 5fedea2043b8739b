description: Books an interview slot. Use it when someone wants to arrange an interview and names the candidate, the interviewer and a time.
version: 1
owner: recruiting
domain: hiring
examples:
  - 帮候选人约下周二上午的面试
  - 给这位应聘者安排一轮技术面
  - 定一下面试时间
  - Book an interview for Tuesday morning
  - Set up the candidate's next round
  - Find the applicant a slot with the interviewer
counter_examples: [面试一般问什么问题, What should I ask in an interview?]
tool: demo.book_interview
input_schema:
  candidate_id: string
  interviewer_id: string
  start: {type: string, description: "The start, such as 2027-01-12T10:00"}
  minutes: {type: integer, default: 60}
preconditions:
  - {if: minutes <= 180, message: An interview takes three hours at most.}
output_schema: {booking_id: string}
success_criteria: [booking_id exists]
side_effect: write
sensitivity: internal
fallback_strategy: [human]
human_fallback_prompt: Please book this interview by hand, and give its booking_id.
