"""A workflow to change, and short ways to read what a comparison says."""

from support.bench import workflow_text

REFUND = """
    inputs: {order: string}
    budget: 2
    nodes:
      - {id: find, type: tool, tool: shop.find, side_effect: readonly, args: {id: "${trigger.order}"}}
      - id: draft
        type: llm
        prompt: |
          Write a short and friendly reply.
          The total is ${find.total}.
      - {id: large, type: condition, if: "${find.total} > 100", then: [review], else: [credit]}
      - {id: credit, type: tool, tool: shop.credit, side_effect: write}
      - {id: review, type: approval, message: "Refund?", data: {amount: "${find.total}"}, then: [refund]}
      - id: refund
        type: tool
        tool: shop.refund
        side_effect: destructive
        args: {amount: "${review.data.amount}"}
    outputs: {reply: "${draft}"}
"""


def edited(text, *pairs):
    for old, new in zip(pairs[::2], pairs[1::2], strict=True):
        assert old in text, old
        text = text.replace(old, new)
    return text


def files(**bodies):
    return {f"{name}.yaml": workflow_text(body) for name, body in bodies.items()}


def changes(found):
    return {change["name"]: change for file in found["files"] for change in file["changes"]}


def edits(found):
    return {
        f"{name}.{edit['field']}": (edit.get("old"), edit.get("new"))
        for name, change in changes(found).items()
        for edit in change.get("edits", ())
    }


def said(found, level="risk"):
    return [concern["message"] for concern in found["safety"] if concern["level"] == level]


def codes(found, level="risk"):
    return [concern["code"] for concern in found["safety"] if concern["level"] == level]
