"""The human input node, as an approval whose data is the form."""

import re

from plait.importers.dify.work import Work
from plait.importers.expressions import Unconvertible, Value, keyed, literal, plain
from plait_engine.language import tr
from plait_engine.values import Json

_FIELD = re.compile(r"\{\{#\$output\.(\w+)#\}\}")
_REFUSAL = re.compile(r"reject|deny|decline|refuse|cancel|\bno\b|拒绝|驳回|不同意|不通过|取消", re.IGNORECASE)
_TIMEOUT = "__timeout"


def human_input(work: Work) -> None:
    data = work.data
    actions = {str(one["id"]): str(one.get("title") or one["id"]) for one in data["user_actions"]}
    form = {one["output_variable_name"]: _default(work, one) for one in data.get("inputs") or ()}
    refusals = [name for name, title in actions.items() if _REFUSAL.search(f"{name} {title}")]
    # A time-out ends in a rejection, so Reject can stand for a button only where no branch is the time-out's.
    refusal = (
        refusals[0] if len(refusals) == 1 < len(actions) and _TIMEOUT not in work.source.handles else None
    )
    choices = [name for name in actions if name != refusal]
    message = work.text(_FIELD.sub(r"[\1]", data.get("form_content") or data.get("title") or "")).strip()
    if len(choices) > 1:
        offers = ", ".join(f"{name} ({actions[name]})" for name in choices)
        message += plain(f"\n\nSet 'action' to one of these: {offers}.")
        form = {"action": choices[0]} | form
    fields: dict[str, Json] = {"type": "approval", "message": message}
    fields |= {"data": form, "editable": True} if form else {}
    if refusal is None:
        fields["timeout"] = int(data.get("timeout", 36)) * (
            86_400 if data.get("timeout_unit") == "day" else 3600
        )
        work.remark(tr("Rejecting it does what its time-out did in Dify."))
    else:
        work.remark(
            tr(
                "Rejecting it stands for '{actions}'. It now waits without a time limit.",
                actions=actions[refusal],
            )
        )
    yes, no = work.branch(fields)
    assert yes.node is not None
    yes.node.succeeds = yes.when
    if {"__action_id", "__rendered_content"} & work.source.read.keys():
        work.remark(tr("Nodes that read its __action_id or __rendered_content now get nothing."))
    values = Value.of(f"{work.name}.data", yes.when)
    work.entry = [no]
    if refusal and form.keys() & work.source.read.keys():
        kept = work.add({"type": "set", "value": f"${{{work.name}.data}}"}, "rejected")
        values = values.otherwise(kept.value())
    work.exits[(refusal or _TIMEOUT).lower()], work.entry = work.entry, [yes]
    if len(choices) > 1:
        # The lookup fails at a mistyped action, which must not count as the last one.
        offered = work.add(
            {"type": "set", "value": {name: plain(actions[name]) for name in choices}}, "actions"
        )
        work.add({"type": "set", "value": f"${{{offered.id}[{work.name}.data.action]}}"}, "chosen")
    for name in choices[:-1]:
        test = f"${{{work.name}.data.action}} == {literal(name)}"
        yes, no = work.branch({"type": "condition", "if": test}, name)
        work.exits[name.lower()], work.entry = [yes], [no]
    work.exits[choices[-1].lower()] = work.entry
    work.entry = []
    work.outputs = lambda name: values.through(keyed("{}", name), "string") if name in form else Value()


def _default(work: Work, field: Json) -> Json:
    if field.get("type") in ("file", "file-list"):
        raise Unconvertible(tr("Its form takes a file, which an approval cannot."))
    default = field.get("default") or {}
    if default.get("type") == "variable":
        return work.read(work.value(default["selector"]), '""')
    return plain(default.get("value") or field.get("default_value") or "")
