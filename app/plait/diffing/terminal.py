"""A comparison as plain text."""

from collections.abc import Callable, Iterator
from itertools import groupby

from plait.diffing.changes import Diff, FileDiff
from plait.diffing.phrasing import (
    HEADINGS,
    SIGNS,
    UNREADABLE,
    headline,
    one_line,
    pieces_of,
    place_of,
    shown_edits,
    tally,
    verdict,
)

# Takes a text and what it is: a level, a status, "old", "new", "heading", "quiet", or "" for the rest.
Paint = Callable[[str, str], str]

_BULLETS = {"risk": "!", "note": "?", "safer": "✓"}
_BRACKETS = {"old": "[-{}-]", "new": "{{+{}+}}", "both": "{}"}


def lines_of(diff: Diff, paint: Paint) -> Iterator[str]:
    yield paint(one_line(f"From {diff.old} to {diff.new}"), "quiet")
    for level, concerns in groupby(diff.safety, lambda concern: concern.level):
        yield from ("", paint(HEADINGS[level], "heading"))
        for concern in concerns:
            words = paint(f"{_BULLETS[level]} {one_line(concern.message)}", level)
            yield f"  {words}  {paint(one_line(place_of(concern)), 'quiet')}"
    for file in diff.files:
        yield from ("", f"{paint(one_line(file.file), 'heading')}  {paint(one_line(tally(file)), 'quiet')}")
        yield from _file(file, paint)
    yield from ("", paint(verdict(diff), "risk" if diff.risks else ""))


def _file(file: FileDiff, paint: Paint) -> Iterator[str]:
    for problem in file.old_problems:
        words = f"{UNREADABLE} Line {problem.line or 1}: {problem.message}"
        yield "  " + paint(one_line(words), "note")
    yield from ("  " + paint(one_line(str(problem)), "risk") for problem in file.problems)
    for change in file.changes:
        yield "  " + paint(f"{SIGNS[change.status]} {one_line(headline(change))}", change.status)
        for edit in shown_edits(change):
            pieces = pieces_of(edit)
            is_bare = change.status == "added" or any(piece.text == " → " for piece in pieces[1:2])
            text = "".join(
                paint(
                    text if is_bare else _BRACKETS[side].format(text),
                    "" if change.status == "added" else side,
                )
                for text, side in pieces
            )
            label, lines = f"{one_line(edit.field)}:" if edit.field else "", text.rstrip("\n").split("\n")
            if len(lines) == 1:
                yield f"      {label} {lines[0]}" if label else f"      {lines[0]}"
            else:
                # A bar before each line keeps a prompt from passing for a part of the report.
                yield from (f"      {label}", *(f"        | {line}" for line in lines))
