"""Puts changes into words, for the terminal, a pull request and the editor alike."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import Literal, NamedTuple

from msgspec import UNSET

from plait.diffing.changes import Change, Concern, Diff, Edit, FileDiff
from plait.history.differences import word_by_word
from plait.wording import count
from plait_engine.values import Json, as_text, excerpt, to_json

SIGNS = {"added": "+", "removed": "-", "changed": "~"}
HEADINGS = {"risk": "Safety risks", "note": "Worth a look", "safer": "Safer than before"}
UNREADABLE = "The old version cannot be read, so it is not compared."
_CONTEXT = 60
_LONGEST = 2000
_MOST_PIECES = 300
_ONE_WORD = re.compile(r"[!-~]{1,40}")
_SPACES = str.maketrans({" ": "␣", "\n": "↵", "\t": "⇥"})


class Piece(NamedTuple):
    text: str
    side: Literal["both", "old", "new"] = "both"


def verdict(diff: Diff) -> str:
    if not diff.files:
        return "No workflow, setting or skill has changed, unless in layout, comments or formatting."
    risks = count(len(diff.risks), "safety risk") if diff.risks else "No safety risks"
    return f"{risks}. {count(len(diff.files), 'file')} changed."


def place_of(concern: Concern) -> str:
    return ":".join(str(part) for part in (concern.file, concern.line) if part)


def doings(change: Change) -> list[str]:
    """What happened to it, besides its edits."""
    words: list[str] = [change.status] if change.status != "changed" else []
    if change.renamed_from:
        words.append(f"renamed from '{change.renamed_from}'")
    if (move := change.moved) and change.status == "added":
        words = [f"added in '{move.new}'"]
    elif move:
        steps = [f"out of '{move.old}'"] * bool(move.old) + [f"into '{move.new}'"] * bool(move.new)
        words.append(f"moved {' and '.join(steps)}")
    return words or ["changed"]


def headline(change: Change) -> str:
    kind = change.type if change.subject == "node" else change.subject
    return f"'{change.name}' ({kind or 'node'}): {', '.join(doings(change))}"


def tally(file: FileDiff) -> str:
    if file.status != "changed":
        return file.status
    kinds = Counter(
        "renamed" if one.renamed_from else "moved" if one.moved and one.status == "changed" else one.status
        for one in file.changes
    )
    parts = [f"moved from {file.renamed_from}"] * bool(file.renamed_from)
    parts += [f"{number:,} {kind}" for kind, number in kinds.items()]
    parts += [count(len(file.problems), "problem")] * bool(file.problems)
    return ", ".join(parts) or ("changed" if file.kind == "other" or file.old_problems else "affected")


def shown_edits(change: Change) -> list[Edit]:
    """What a removed thing said is in the old version, for whoever wants it."""
    return [] if change.status == "removed" else change.edits


def _shortened(text: str, room: int) -> str:
    half = room // 2
    return (
        text
        if len(text) <= room + 40
        else f"{text[:half]} … {len(text) - 2 * half:,} more characters … {text[-half:]}"
    )


def _is_names(value: Json) -> bool:
    return value is UNSET or (isinstance(value, list) and all(isinstance(item, str) for item in value))


def _text(value: Json) -> str:
    return as_text(value) if value != "" else '""'


def pieces_of(edit: Edit) -> list[Piece]:
    """Both values in one run of text."""
    old, new = edit.old, edit.new
    if old == new and type(old) is type(new) and "[secret]" in to_json(old):
        return [Piece("a secret that is written out here has changed")]
    if _is_names(old) and _is_names(new) and set(old or ()) != set(new or ()):
        before, after = dict.fromkeys(old or ()), dict.fromkeys(new or ())
        kept = [name for name in before if name in after]
        if kept == [name for name in after if name in before]:
            items = [Piece(name, "old") for name in before if name not in after]
            items += [Piece(name, "both" if name in before else "new") for name in after]
            return _capped([part for item in items for part in (Piece(", "), item)][1:])
    if old is UNSET or new is UNSET:
        return [
            Piece(_shortened(_text(new if old is UNSET else old), _LONGEST), "new" if old is UNSET else "old")
        ]
    if type(old) is not type(new):
        return [
            Piece(_shortened(to_json(old), _LONGEST), "old"),
            Piece(" → "),
            Piece(_shortened(to_json(new), _LONGEST), "new"),
        ]
    before_text, after_text = _text(old), _text(new)
    if _ONE_WORD.fullmatch(before_text) and _ONE_WORD.fullmatch(after_text):
        return [Piece(before_text, "old"), Piece(" → "), Piece(after_text, "new")]
    return _capped(_words(before_text, after_text))


def _words(old: str, new: str) -> Iterator[Piece]:
    stretches = list(word_by_word(old, new))
    last = len(stretches) - 1
    # A lone space or letter between two changes would only chop them up.
    joined = [
        (
            differs
            or (0 < n < last and len(a) == 1 and a != "\n" and stretches[n - 1][0] and stretches[n + 1][0]),
            a,
            b,
        )
        for n, (differs, a, b) in enumerate(stretches)
    ]
    groups = [(differs, list(group)) for differs, group in groupby(joined, lambda stretch: stretch[0])]
    for number, (differs, group) in enumerate(groups):
        before, after = "".join(a for _, a, _ in group), "".join(b for _, _, b in group)
        if not differs:
            head, tail = _CONTEXT * (number > 0), _CONTEXT * (number < len(groups) - 1)
            is_long = len(before) > head + tail + _CONTEXT
            yield Piece(f"{before[:head]}…{before[len(before) - tail :]}" if is_long else before)
            continue
        for piece in (Piece(before, "old"), Piece(after, "new")):
            if piece.text:
                visible = piece.text.translate(_SPACES) if piece.text.isspace() else piece.text
                yield piece._replace(text=_shortened(visible, _LONGEST))


def _capped(pieces: Iterable[Piece]) -> list[Piece]:
    every = list(pieces)
    return every[:_MOST_PIECES] + [Piece(" … and more, which --json has")] * (len(every) > _MOST_PIECES)


def one_line(text: str) -> str:
    return excerpt(text, 600)
