"""JSON values, which are all that flows between nodes. Nothing changes a value once it is made."""

from collections.abc import Hashable
from typing import Any, TypeAlias

import msgspec

from plait_engine import limits
from plait_engine.errors import Failure
from plait_engine.language import sayable, tr

Json: TypeAlias = Any

_encode = msgspec.json.Encoder().encode
_decode = msgspec.json.Decoder().decode
_SQUARE = bytes.maketrans(b"{}", b"[]")
_NOT_MARKS = bytes(set(range(256)) - set(b'[]{}"'))
_NOT_OPENERS = bytes(set(range(256)) - set(b"[{"))
_KINDS = {
    type(None): "null",
    bool: sayable("true or false"),
    int: sayable("a number"),
    float: sayable("a number"),
    str: sayable("text"),
    list: sayable("a list"),
    dict: sayable("an object"),
}


def kind_of(value: Json) -> str:
    return tr(_KINDS[type(value)])


def is_number(value: Json) -> bool:
    return type(value) is int or type(value) is float


def as_text(value: Json, indent: int = 0) -> str:
    """A string as it is; anything else as JSON."""
    return value if isinstance(value, str) else to_json(value, indent)


def to_json(value: Json, indent: int = 0) -> str:
    return msgspec.json.format(_encode(value), indent=indent).decode()


def from_json(text: str | bytes) -> Json:
    """Raises ValueError for anything that is not strict JSON."""
    try:
        return _decode(text)
    except RecursionError:
        raise ValueError("the JSON is nested too deeply") from None


def excerpt(value: Json, length: int = 80) -> str:
    """The start of a value, on one line."""
    text = as_text(value)
    short = " ".join(text[: length * 2].split())
    return short if len(short) <= length and len(text) <= length * 2 else short[: length - 1] + "…"


def equal(left: Json, right: Json) -> bool:
    """Equality as JSON has it: 1 is 1.0, and is not true."""
    if left != right:
        return False
    if isinstance(left, list):
        return all(map(equal, left, right))
    if isinstance(left, dict):
        return all(equal(item, right[key]) for key, item in left.items())
    return isinstance(left, bool) == isinstance(right, bool)


def identity(value: Json) -> Hashable:
    """A key that is the same for values that are `equal`."""
    if isinstance(value, list):
        return tuple(map(identity, value))
    if isinstance(value, dict):
        return frozenset((key, identity(item)) for key, item in value.items())
    return (bool, value) if isinstance(value, bool) else value


def shape_of(value: Json) -> Json:
    """A JSON Schema that names a value's keys."""
    return {"properties": {k: shape_of(part) for k, part in value.items()}} if isinstance(value, dict) else {}


def check_length(size: int) -> None:
    if size > limits.VALUE_BYTES:
        raise Failure(
            f"too-large: a value may hold {limits.VALUE_BYTES // limits.MEGABYTE} MB. "
            "Pass on a file name or a smaller part of it.",
            final=True,
        )


def check(value: object) -> bytes:
    """The value's JSON, if it has one and is within the limits."""
    try:
        data = _encode(value)
    except (TypeError, ValueError, RecursionError) as problem:
        raise Failure(f"This is not a JSON value: {problem}", final=True) from None
    if len(data) > limits.NESTING:
        check_length(len(data))
        if _too_deep(data):
            raise Failure(f"too-large: a value may be nested {limits.NESTING} deep. Flatten it.", final=True)
    return data


def adopt(value: object) -> Json:
    """A checked copy of a value from outside, which its maker can no longer change."""
    return _decode(check(value))


def _too_deep(data: bytes) -> bool:
    """Strips JSON down to its brackets, and peels off one level at a time. Walking it is ten times slower."""
    if len(data.translate(None, _NOT_OPENERS)) <= limits.NESTING:
        return False
    if b"\\" in data:
        data = data.replace(b"\\\\", b"").replace(b'\\"', b"")
    marks = data.translate(_SQUARE, _NOT_MARKS).replace(b'""', b"")
    brackets = b"".join(marks.split(b'"')[::2])
    return all(brackets := brackets.replace(b"[]", b"") for _ in range(limits.NESTING))
