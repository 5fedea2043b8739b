"""Bounds a template's loops, memory and time.

Each operation's result is measured. One whose result can be many times its operands is estimated first.
"""

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, MappingView
from contextvars import ContextVar
from string import Formatter
from time import thread_time
from typing import Any

from plait_engine import limits
from plait_engine.errors import Failure
from plait_engine.values import check_length

MOST_PASSES = 1_000_000
SECONDS = 30
MOST_MADE = 512 * limits.MEGABYTE
_MOST_BITS = 4096
# Roughly what a list's slot and a list itself take, in bytes.
_SLOT, _CONTAINER = 8, 200
_CONTAINERS = (list, dict, tuple, set, MappingView)
_PERCENT_WIDTHS = re.compile(r"[%)][-+ #]*+(\d*+|\*)\.?+(\*|\d*+)[hlL]?[a-zA-Z]|[%)][-+ #.\d]*+(\*)")


def _too_large(words: str) -> Failure:
    return Failure(f"too-large: a template may {words}", final=True)


class Meter:
    """One for each rendering."""

    def __init__(self, seconds: float) -> None:
        # CPU time, so that a busy machine does not fail on resuming what succeeded before.
        self._seconds, self._deadline = seconds, thread_time() + seconds
        self._passes = self._made = 0
        # With each container itself, so that its id stays its own.
        self._sizes: dict[int, tuple[int, object]] = {}

    def spend(self, passes: int) -> None:
        self._passes += passes
        if self._passes > MOST_PASSES:
            raise _too_large(f"loop {MOST_PASSES:,} times. Use a code node.")
        if thread_time() > self._deadline:
            message = (
                f"The template timed out after {self._seconds:g} s. Use a code node, or raise its 'timeout'."
            )
            raise Failure(message, final=True)

    def size(self, value: Any) -> int:
        """The least that it takes as text, where a part counts as often as it occurs."""
        if isinstance(value, str):
            return len(value)
        if isinstance(value, int):
            if value.bit_length() > _MOST_BITS:
                raise _too_large("not make so long a number. Use a code node.")
            return value.bit_length() // 4
        if isinstance(value, range):
            return len(value)
        if not isinstance(value, _CONTAINERS):
            return 0
        if id(value) not in self._sizes:
            parts: list[Any] = [*value, *value.values()] if isinstance(value, dict) else [*value]  # type: ignore[misc]
            self._charge(_CONTAINER + sum(_SLOT + (len(p) if isinstance(p, str) else 0) for p in parts))
            check_length(size := len(parts) + sum(map(self.size, parts)))
            self._sizes[id(value)] = size, value
        return self._sizes[id(value)][0]

    def made(self, value: Any) -> Any:
        if isinstance(value, str):
            check_length(len(value))
            self._charge(len(value))
        elif isinstance(value, Iterator):
            return map(self._yielded, value)
        else:
            self.size(value)
        return value

    def operate(self, name: str, operands: Collection[Any], options: Mapping[str, Any]) -> None:
        """Comes before a filter, a method or an operator."""
        for operand in (*operands, *options.values()):
            self.size(operand)
        if estimate := _ESTIMATES.get(name):
            check_length(estimate(*operands, **options))

    def _yielded(self, value: Any) -> Any:
        self._charge(_SLOT)
        return self.made(value)

    def _charge(self, amount: int) -> None:
        self._made += amount
        if self._made > MOST_MADE:
            raise _too_large(
                f"make {MOST_MADE // limits.MEGABYTE} MB along the way. "
                "Write each piece out as it comes, rather than add it to a longer one."
            )


meter: ContextVar[Meter] = ContextVar("meter")


def _size(value: Any) -> int:
    return meter.get().size(value)


def _width(width: Any) -> int:
    return abs(width) if isinstance(width, int) else _size(width)


def _repeated(left: Any, right: Any) -> int:
    pairs = ((left, right), (right, left))
    return max(
        len(a) * b if isinstance(a, str | list | tuple) and isinstance(b, int) else 0 for a, b in pairs
    )


def _filled(places: int, widths: Iterable[str], values: Iterable[Any]) -> int:
    total = 0
    for width in filter(None, widths):
        if not width.isdecimal():
            raise ValueError("a format cannot take its width from a value. Use center, ljust or rjust")
        total += int(width)
    return total + places * max(map(_size, values), default=0)


def _percent(text: Any, *values: Any, **named: Any) -> int:
    if not isinstance(text, str):
        return 0
    widths = (width for found in _PERCENT_WIDTHS.findall(text) for width in found)
    return _filled(text.count("%"), widths, (*values, *named.values()))


def _braces(text: str, /, *values: Any, **named: Any) -> int:
    specs = [spec for _, _, spec, _ in Formatter().parse(text) if spec is not None]
    return _filled(len(specs), re.findall(r"\d+|\{", " ".join(specs)), (*values, *named.values()))


def _padded(text: Any, width: Any = 0, *_: Any) -> int:
    return _width(width)


def _replaced(text: Any, old: Any, new: Any, count: Any = None) -> int:
    return str(text).count(str(old)) * max(0, len(str(new)) - len(str(old)))


def _wrapped(
    text: str, width: int = 79, break_long_words: Any = True, wrapstring: Any = None, **_: Any
) -> int:
    return (len(text.splitlines()) + len(text) // max(1, width // 2)) * _size(wrapstring)


# By the name of a filter, an operator, or with a dot a method of text. The first parameter is its subject.
_ESTIMATES: dict[str, Callable[..., int]] = {
    "*": _repeated,
    "%": _percent,
    "format": lambda text, /, *values, **named: _percent(str(text), *values, **named),
    "batch": lambda items, linecount, fill_with=None: _width(linecount),
    "indent": lambda text, width=4, *_, **__: (len(str(text).splitlines()) + 1) * _width(width),
    "join": lambda items, d="", attribute=None: len(items) * len(str(d)),
    "round": lambda number, precision=0, method="": _width(precision) ** 2,
    "wordwrap": _wrapped,
    ".expandtabs": lambda text, tabsize=8: text.count("\t") * _width(tabsize),
    ".join": lambda text, items: len(items) * len(text),
    **dict.fromkeys((".format", ".format_map"), _braces),
    **dict.fromkeys(("replace", ".replace"), _replaced),
    **dict.fromkeys(("center", ".center", ".ljust", ".rjust", ".zfill"), _padded),
}
