"""What a person may change in a paused node's input."""

from collections.abc import Mapping

from pydantic import ValidationError

from plait_engine.document.tree import Keys
from plait_engine.errors import Failure, Invalid, listed
from plait_engine.expressions import Variables
from plait_engine.expressions.parts import Part, parts_in
from plait_engine.fields import Expression, Secrets, Template
from plait_engine.language import tr
from plait_engine.node import Node, NodeField, fields_of
from plait_engine.planning import PlannedNode
from plait_engine.validation import explain
from plait_engine.values import Json, adopt, as_text, excerpt


def changeable_fields(planned: PlannedNode) -> dict[str, NodeField]:
    """Those that data could fill in. What chooses a tool, a file or an effect is never among them."""
    fields = fields_of(planned.reading.node_type or Node)
    return {key: field for key, field in fields.items() if field.marker(Template) or field.marker(Expression)}


def check_changes(planned: PlannedNode, changes: Mapping[str, Json], visible: Variables) -> dict[str, Json]:
    """A copy of the changes. Raises `Invalid` unless each fits its field."""
    fields, checked = changeable_fields(planned), {}
    for key, given in changes.items():
        if key not in fields:
            message = tr(
                "'{key}' of '{node}' cannot be changed during a run. These can: {names}.",
                key=key,
                node=planned.id,
                names=listed(fields),
            )
            raise Invalid.because("bad-input", message)
        try:
            value = checked[key] = adopt(given)
            fields[key].check(value)
            if fields[key].marker(Expression) and not isinstance(value, bool):
                raise Failure(tr("It must be true or false."))
            if fields[key].marker(Secrets):
                changed_parts(planned.data.get(key), value, visible)
        except ValidationError as invalid:
            _, fault = explain(invalid.errors()[0], planned.reading.node_type or Node, (key,))
            raise Invalid.because("bad-input", fault) from None
        except Failure as fault:
            raise Invalid.because(
                "bad-input", tr("'{key}' cannot be changed to that. {fault}", key=key, fault=fault)
            ) from None
    return checked


def changed_parts(written: Json, value: Json, visible: Variables) -> dict[Keys, list[Part]]:
    """`Context.parts` for a changed field. What was typed counts as data, so it never moves a secret."""
    found = {}
    templates = dict(parts_in(written, None))
    if isinstance(written, str) and not templates:
        templates[()] = [Part("written", written)]
    for keys, template in templates.items():
        text = _at(value, keys)
        if template == [Part("value", None)]:
            found[keys] = [Part("value", text)]
        elif not keys or (text is not None and any(part.kind == "secret" for part in template)):
            found[keys] = _as_filled(_at(written, keys), text, visible) or _matched(template, text)
    return found


def _at(value: Json, keys: Keys) -> Json:
    try:
        for key in keys:
            value = value[key]
    except (LookupError, TypeError):
        return None
    return value


def _spelt(part: Part) -> str:
    return f"${{secrets.{part.value}}}" if part.kind == "secret" else as_text(part.value)


def _as_filled(written: str, text: Json, visible: Variables) -> list[Part] | None:
    """The parts of a text that was left as it was."""
    try:
        parts = dict(parts_in(written, visible)).get(())
    except Failure:
        return None
    return parts if parts and "".join(map(_spelt, parts)) == text else None


def _matched(template: list[Part], text: Json) -> list[Part]:
    outline = "".join("…" if part.kind == "value" else _spelt(part) for part in template)
    refusal = Failure(
        tr("Only what references fill in can change in {text}. Edit the node instead.", text=excerpt(outline))
    )
    if not isinstance(text, str):
        raise refusal
    parts: list[Part] = []
    is_open = False
    for number, part in enumerate(template, 1):
        if part.kind == "value":
            is_open = True
            continue
        before, found, text = (text.rpartition if number == len(template) else text.partition)(_spelt(part))
        if not found or (before and not is_open):
            raise refusal
        parts += [Part("value", before), part] if is_open else [part]
        is_open = False
    if text and not is_open:
        raise refusal
    return [*parts, Part("value", text)] if is_open else parts
