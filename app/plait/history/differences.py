"""Two values as rows of text, side by side, with the words that differ picked out."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, zip_longest
from typing import NamedTuple

from plait_engine.language import tr
from plait_engine.values import Json, to_json

_CONTEXT = 2
_MOST_ROWS = 400
_LONGEST_SAME = 400
_LONGEST_CHANGED = 2000
# Matching takes time and memory by the product of the lengths. Past this, the middle counts as one change.
_MOST_PAIRINGS = 100_000_000
# Chinese has no spaces, so each of its characters is a word.
_WORD = re.compile(r"[^\W\u2e80-\ud7ff\uf900-\U0003ffff]+|\s+|.", re.DOTALL)


class Piece(NamedTuple):
    text: str
    changed: bool


class Row(NamedTuple):
    """A side is None where it has no line. A row with a `remark` stands for lines that are left out."""

    a: list[Piece] | None = None
    b: list[Piece] | None = None
    changed: bool = False
    remark: str = ""


def words_of(text: str) -> list[str]:
    return _WORD.findall(text)


def lines_of(value: Json) -> list[str]:
    """Much as YAML has it, so that a text inside an object shows as its own lines."""
    if isinstance(value, str):
        return value.split("\n")
    return [] if value is None else list(_lines(value, "", ""))


def _lines(value: Json, head: str, indent: str) -> Iterator[str]:
    inner = indent + "  " * bool(head)
    if value and isinstance(value, dict | list):
        yield from [indent + head] if head else ()
        named = value.items() if isinstance(value, dict) else ((None, item) for item in value)
        for key, item in named:
            yield from _lines(item, "-" if key is None else f"{key}:", inner)
    elif isinstance(value, str) and "\n" in value:
        yield f"{indent}{head} |"
        yield from (inner + line for line in value.split("\n"))
    else:
        yield f"{indent}{head} {to_json(value)}" if head else to_json(value)


def _blocks(a: Sequence[str], b: Sequence[str]) -> Iterator[tuple[bool, Sequence[str], Sequence[str]]]:
    """Stretches of both, each with whether it differs."""
    shorter = min(len(a), len(b))
    start = next((n for n in range(shorter) if a[n] != b[n]), shorter)
    end = next((n for n in range(shorter - start) if a[-n - 1] != b[-n - 1]), shorter - start)
    left, right = a[start : len(a) - end], b[start : len(b) - end]
    if start:
        yield False, a[:start], b[:start]
    if len(left) * len(right) > _MOST_PAIRINGS:
        yield True, left, right
    elif left or right:
        from rapidfuzz.distance import Indel

        for differs, group in groupby(Indel.opcodes(left, right), lambda step: step.tag != "equal"):
            steps = list(group)
            first, last = steps[0], steps[-1]
            yield differs, left[first.src_start : last.src_end], right[first.dest_start : last.dest_end]
    if end:
        yield False, a[-end:], b[-end:]


def word_by_word(a: str, b: str) -> Iterator[tuple[bool, str, str]]:
    """Stretches of two texts, each with whether it differs. Lines are matched first, which keeps it quick."""
    for differs, left, right in _blocks(a.splitlines(keepends=True), b.splitlines(keepends=True)):
        old, new = "".join(left), "".join(right)
        if differs and old and new:
            yield from (
                (flag, "".join(i), "".join(j)) for flag, i, j in _blocks(words_of(old), words_of(new))
            )
        else:
            yield differs, old, new


def shortened(text: str, room: int, slack: int = 40) -> str:
    """Without its middle, if it is more than `slack` too long."""
    if len(text) <= room + slack:
        return text
    half = room // 2
    return " … ".join([text[:half], tr("{n:,} more characters", n=len(text) - 2 * half), text[-half:]])


def _piece(text: str, changed: bool) -> Piece:
    room = _LONGEST_CHANGED if changed else _LONGEST_SAME
    return Piece(shortened(text, room, room // 2), changed)


def _row(a: str | None, b: str | None) -> Row:
    if a is None or b is None:
        whole = [_piece(a or b or "", True)]
        return Row(None if a is None else whole, None if b is None else whole, True)
    is_long = len(a) + len(b) > 100_000
    blocks = list(_blocks(a, b) if is_long else _blocks(_WORD.findall(a), _WORD.findall(b)))
    left = [_piece("".join(words), changed) for changed, words, _ in blocks if words]
    right = [_piece("".join(words), changed) for changed, _, words in blocks if words]
    return Row(left, right, a != b)


def _rows(a: list[str], b: list[str]) -> Iterator[Row]:
    for changed, left, right in _blocks(a, b):
        if changed or len(left) <= 2 * _CONTEXT + 1:
            yield from (_row(*pair) for pair in zip_longest(left, right))
        else:
            yield from (_row(line, line) for line in left[:_CONTEXT])
            yield Row(remark=tr("{count:,} lines are the same", count=len(left) - 2 * _CONTEXT))
            yield from (_row(line, line) for line in left[-_CONTEXT:])


def side_by_side(a: Json, b: Json) -> list[Row]:
    left, right = lines_of(a), lines_of(b)
    if left == right:
        # Such as 1 and "1".
        left, right = [to_json(a)], [to_json(b)]
    rows: list[Row] = []
    size = 0
    for row in _rows(left, right):
        if len(rows) == _MOST_ROWS or size > _MOST_ROWS * 100:
            return [*rows, Row(remark=tr("More is left out. `plait compare --json` has both values whole."))]
        size += sum(len(piece.text) for piece in (*(row.a or ()), *(row.b or ())))
        rows.append(row)
    return rows
