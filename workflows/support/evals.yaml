# `plait eval` runs these. The example's model is scripted, so the scores show how evals work, and no more.
evals:
  answers:
    data: questions.csv
    scorers:
      - type: contains # the column `expected`, in the output `answer`
      - name: cites
        type: regex
        expected: '\[\d\]'
      - name: right_source
        type: contains
        actual: ${outputs.sources}
        expected: ${row.source}
    variants:
      current: {}
      one_chunk:
        set: {lookup.top_k: 1}
