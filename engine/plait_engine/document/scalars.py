"""What a scalar means under YAML 1.2's core schema. PyYAML's own rules are those of 1.1."""

import math
import re

from plait_engine import limits
from plait_engine.language import tr
from plait_engine.values import Json

_WORDS: dict[str, Json] = {
    **dict.fromkeys(("", "~", "null", "Null", "NULL")),
    **dict.fromkeys(("true", "True", "TRUE"), True),
    **dict.fromkeys(("false", "False", "FALSE"), False),
}
_NUMBER = re.compile(
    r"(?P<decimal>[-+]?[0-9]+)|(?P<based>0o[0-7]+|0x[0-9a-fA-F]+)"
    r"|(?P<float>[-+]?(?:\.[0-9]+|[0-9]+(?:\.[0-9]*)?)(?:[eE][-+]?[0-9]+)?)"
    r"|[-+]?\.(?:inf|Inf|INF)|\.(?:nan|NaN|NAN)"
)
# How a plain scalar starts if it is anything but text.
MAY_NOT_BE_TEXT = frozenset(["", *"~nNtTfF+-.0123456789"])
_CORE = "tag:yaml.org,2002:"
_TAGGED = {"null": (type(None),), "bool": (bool,), "int": (int,), "float": (float, int)}


def read_scalar(text: str, style: str = "", tag: str | None = None) -> Json:
    """Raises ValueError, saying why, for a scalar that has no JSON value."""
    if tag is not None:
        return _read_tagged(text, tag)
    if style:
        return text
    if text in _WORDS:
        return _WORDS[text]
    number = _NUMBER.fullmatch(text)
    if number is None:
        return text
    if len(text) <= limits.INTEGER_DIGITS:
        if number.lastgroup in ("decimal", "based"):
            return int(text, 10 if number.lastgroup == "decimal" else 0)
        if number.lastgroup == "float" and math.isfinite(value := float(text)):
            return value
    raise ValueError(tr("JSON has no number {text}. If this is text, put it in quotes.", text=text[:40]))


def _read_tagged(text: str, tag: str) -> Json:
    name = tag.removeprefix(_CORE)
    if name in ("str", "!"):
        return text
    if name not in _TAGGED:
        raise ValueError(
            tr("The tag {tag} has no meaning here. Remove it, or put the text in quotes.", tag=tag)
        )
    value = read_scalar(text)
    if type(value) not in _TAGGED[name]:
        raise ValueError(tr("'{text}' is no !!{name}. Remove the tag.", text=text[:40], name=name))
    return value
