"""Reduces fields to what they mean, so that two ways of writing one thing compare as equal."""

from collections.abc import Hashable, Iterator, Mapping
from functools import cache

from msgspec import UNSET

from plait.diffing.changes import Edit
from plait.editing.kinds import list_keys, with_list, written_at
from plait_engine.document.changes import same
from plait_engine.expressions import BadExpression
from plait_engine.expressions.syntax import Token, constant, split_template, tokens_from
from plait_engine.fields import Body, BodyExit, BodyOutput, Expression, Order, Route, Shown, Skills, Template
from plait_engine.node import Node, fields_of, marked
from plait_engine.planning import PlannedNode
from plait_engine.validation import Section
from plait_engine.values import Json

Fields = dict[str, Json]
# Lists whose order means nothing, besides routes, waits and tools.
_SETS = ("allow_hosts", "accept_status", "scopes", "skills")


@cache
def defaults_of(kind: type[Section]) -> Fields:
    optional = (field for field in fields_of(kind).values() if not field.info.is_required())
    return {field.key: plain(field.info.get_default(call_default_factory=True)) for field in optional}


@cache
def _unordered(kind: type[Section]) -> frozenset[str]:
    return frozenset(
        key
        for key, field in fields_of(kind).items()
        if key in _SETS
        or field.marker(Route) is not None
        or field.marker(Order) is not None
        or (field.marker(Shown) or Shown()).widget == "tools"
    )


def plain(value: object) -> Json:
    """A checked section as JSON, without the fields that are at their defaults."""
    if isinstance(value, Section):
        kind = type(value)
        fields = (field for field in fields_of(kind).values() if field.attribute in value.model_fields_set)
        return _tidy(kind, {field.key: plain(getattr(value, field.attribute)) for field in fields})
    if isinstance(value, dict):
        return {key: plain(item) for key, item in value.items()}
    if isinstance(value, list):
        return [plain(item) for item in value]
    # A field that takes any number gives 30 back as 30.0.
    return int(value) if type(value) is float and value.is_integer() and abs(value) < 1e15 else value


def _tidy(kind: type[Section], fields: Fields) -> Fields:
    defaults, unordered = defaults_of(kind), _unordered(kind)
    return {
        key: sorted(dict.fromkeys(value), key=str) if key in unordered and _is_flat(value) else value
        for key, value in fields.items()
        # With `over: null` a body fails, and without `over` it runs once.
        if key not in defaults or key == "over" or not same(value, defaults[key])
    }


def _is_flat(value: Json) -> bool:
    return isinstance(value, list) and not any(isinstance(item, list | dict) for item in value)


def kind_of(planned: PlannedNode) -> type[Node]:
    return planned.reading.node_type or Node


def own_fields(planned: PlannedNode) -> Fields:
    """What a node says, without its id and its body."""
    reading, kind = planned.reading, kind_of(planned)
    fields = {key: value for key, value in reading.data.items() if key not in ("id", *marked(kind, Body))}
    if reading.node is None:
        return _tidy(
            kind,
            fields | {key: names for key, names in (reading.routes | reading.order).items() if key in fields},
        )
    known = fields_of(kind)
    fields = {key: plain(getattr(reading.node, known[key].attribute)) for key in fields}
    for marker in marked(kind, Skills).values():
        # As the planner read it, since YAML takes 1.10 for 1.1.
        if marker.version and fields.get(marker.version) is not None and planned.skills:
            fields[marker.version] = next(iter(planned.skills.values())).partition("@")[2]
    return _tidy(kind, fields)


def in_order(fields: Fields) -> Fields:
    """Sorts the lists of ids again, once some have been renamed."""
    for key in list_keys(fields):
        if _is_flat(names := written_at(fields, key)) and len(names) > 1:
            fields = with_list(fields, key, sorted(names, key=str))
    return fields


def words_in(tokens: list[Token]) -> tuple[Hashable, ...]:
    """An expression without its spacing and its choice of quotes. `["key"]` is `.key`."""
    words: list[Hashable] = []
    for token in tokens:
        if token.kind == "key":
            words.append((".", token.text[1:].strip()))
        elif token.kind == "string":
            words.append(("'", constant(token)))
        elif token.text == "]" and _ends_in_quoted_key(words):
            words[-2:] = [(".", words[-1][1])]  # type: ignore[index]
        else:
            words.append(token.text)
    return tuple(words)


def _ends_in_quoted_key(words: list[Hashable]) -> bool:
    match words[-3:]:
        case [(".", _) | "]", "[", ("'", _)]:
            return True
        case [str(name), "[", ("'", _)]:
            return name.isidentifier() and name not in ("in", "and", "or", "not")
    return False


def template_meaning(text: str) -> tuple[Hashable, ...]:
    """Literal pieces as text, and each `${…}` as a tuple of its words."""
    try:
        return tuple(p if isinstance(p, str) else words_in(p[1:-1]) for p in split_template(text))
    except BadExpression:
        return (text,)


def _test_meaning(text: str) -> Hashable:
    """`${a.n} > 0` is `${a.n > 0}`."""
    try:
        words = list(words_in(list(tokens_from(text, 0))))
    except BadExpression:
        return text
    start = 0
    for index, word in enumerate(words):
        if word == "${":
            start = index
        elif word == "}" and words[start] == "${":
            is_path = all(isinstance(w, tuple) and w[0] == "." for w in words[start + 2 : index])
            if is_path or (start, index) == (0, len(words) - 1):
                words[start] = words[index] = None
    return tuple(word for word in words if word is not None)


@cache
def syntax_of(kind: type[Node]) -> dict[str, str]:
    """For each field in which `${` is more than text: whether it is a `template` or a `test`."""
    markers = {Template: "template", BodyOutput: "template", Expression: "test", BodyExit: "test"}
    return {key: syntax for marker, syntax in markers.items() for key in marked(kind, marker)}


def edits_between(
    old: Mapping[str, Json],
    new: Mapping[str, Json],
    syntax: Mapping[str, str] | None = None,
    defaults: Mapping[str, Json] | None = None,
) -> list[Edit]:
    """`defaults` stand in for absent fields, so that an edit reads as false → true."""
    edits: list[Edit] = []
    for key in {**new, **old}:
        absent = (defaults or {}).get(key)
        absent = absent if isinstance(absent, str | int | float) else UNSET
        edits += value_edits(key, old.get(key, absent), new.get(key, absent), (syntax or {}).get(key))
    return edits


def value_edits(field: str, old: Json, new: Json, syntax: str | None = None) -> Iterator[Edit]:
    if same(old, new):
        return
    if isinstance(old, dict) and isinstance(new, dict):
        for key in {**new, **old}:
            inner = f"{field}.{key}" if field else key
            yield from value_edits(inner, old.get(key, UNSET), new.get(key, UNSET), syntax)
    elif isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        parts = [
            e
            for n, pair in enumerate(zip(old, new, strict=True))
            for e in value_edits(f"{field}[{n}]", *pair, syntax)
        ]
        yield from [Edit(field, old, new)] if parts and _is_flat(old) and _is_flat(new) else parts
    elif not (syntax and isinstance(old, str) and isinstance(new, str) and _mean_alike(old, new, syntax)):
        yield Edit(field, old, new)


def _mean_alike(old: str, new: str, syntax: str) -> bool:
    meaning = template_meaning if syntax == "template" else _test_meaning
    return meaning(old) == meaning(new)
