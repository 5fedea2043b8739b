# Two reviewers and a linter read the same code at once, and one report merges what they find.
workflow:
  id: code_review
  description: Reviews Python code for security and speed, and gives one report.
  inputs:
    code:
      type: string
      default: |
        import os

        def order_totals(db, customer):
            ids = db.execute(f"SELECT id FROM orders WHERE customer = '{customer}'")
            try:
                return [db.execute("SELECT total FROM orders WHERE id = ?", id).fetchone() for id in ids]
            except:
                return []

  nodes:
    - id: reviews
      type: parallel
      nodes:
        - id: security
          type: llm
          input: ${trigger.code}
          prompt: Review this code for security faults only. Give line numbers.

        - id: performance
          type: llm
          input: ${trigger.code}
          prompt: Review this code for performance only. Give line numbers.

        # What a program can check is not left to a model.
        - id: lint
          type: tool
          tool: demo.lint
          args:
            code: ${trigger.code}

    - id: report
      type: llm
      input: ${reviews}
      prompt: |
        Merge these findings into one review, the worst first.
        End with a verdict: approve, or request changes.

  outputs:
    report: ${report}
