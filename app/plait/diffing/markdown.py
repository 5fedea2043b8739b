"""A comparison as one report for a pull request. Whatever comes from the files stays text."""

import html
import re
from collections.abc import Callable, Iterable, Iterator
from itertools import groupby
from typing import TypeVar

from plait.diffing.changes import Change, Diff, FileDiff
from plait.diffing.outcomes import Outcomes
from plait.diffing.phrasing import (
    HEADINGS,
    UNREADABLE,
    headline,
    one_line,
    pieces_of,
    place_of,
    shown_edits,
    tally,
    verdict,
)
from plait.diffing.standing import SCORE_HEADS, score_notes, score_rows, test_lines

T = TypeVar("T")

# GitHub refuses a comment of more than 65,536 characters.
MOST_CHARACTERS = 60_000
MARKER = "<!-- plait diff -->"
_ICONS = {"risk": "🛑", "note": "👀", "safer": "✅"}
_TAGS = {"old": "<del>{}</del>", "new": "<ins>{}</ins>", "both": "{}"}
_LEGEND = "Green is added, amber changed, red a safety risk, and grey with a dashed rim removed."
_TOKEN = re.compile(r"(\(?)(?:'([^'\s](?:[^']*[^'\s])?)'|(\S+?))([.,:;?!)]*)(?=\s|$)")
# A forge makes links of mentions, hashes and addresses, and pictures of :words:.
_PLAIN = re.compile(r"(?![0-9a-f]{7}|gh-)[^\W_]+(?:['’,-][^\W_]+)*|[\d,]+\.?\d*%?|[→–…]", re.IGNORECASE)
_HIDDEN = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u200b\u202a-\u202e\u2066-\u2069\U000e0000-\U000e007f]")


def _visible(text: str) -> str:
    return _HIDDEN.sub(lambda found: f"\\u{ord(found[0]):04x}", text)


def code(text: str) -> str:
    text = _visible(one_line(text)) or " "
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{fence} {text} {fence}" if "`" in text else f"{fence}{text}{fence}"


def sentence(text: str) -> str:
    """Quoted names, and any word that Markdown or a forge could take for more than text, become code."""

    def shown(found: re.Match[str]) -> str:
        before, name, word, after = found.groups()
        return found[0] if word and _PLAIN.fullmatch(word) else before + code(name or word) + after

    return _TOKEN.sub(shown, one_line(text))


def _fitted(items: Iterable[T], room: int, what: str, written: Callable[[T], str] = str) -> list[str]:
    every, kept = list(items), []
    for block in map(written, every):
        if (room := room - len(block) - 1) < 0:
            break
        kept.append(block)
    left = len(every) - len(kept)
    return kept + [f"\n… and {left:,} more {what}, which `plait diff` lists."] * bool(left)


def _change(change: Change) -> str:
    lines = []
    for edit in shown_edits(change):
        tags = {"new": "{}"} if change.status == "added" else {}
        text = "".join(
            tags.get(side, _TAGS[side]).format(html.escape(_visible(t))) for t, side in pieces_of(edit)
        )
        label = f"<b>{html.escape(_visible(one_line(edit.field)))}:</b> " if edit.field else ""
        lines.append(label + text.removesuffix("\n"))
    # All on one line, so that no blank line in a prompt can end the block or the list.
    block = "\n".join(lines).replace("\n", "&#10;")
    return f"- {sentence(headline(change))}" + f"\n  <pre>{block}</pre>\n" * bool(block)


def _file(file: FileDiff, room: int) -> str:
    lines = [f"#### {code(file.file)}: {sentence(tally(file))}", ""]
    problems = [
        *(f"- {UNREADABLE} {sentence(p.message)}" for p in file.old_problems),
        *(f"- **Line {p.line or 1}, {p.severity}:** {sentence(p.message)}" for p in file.problems),
    ]
    lines += [*_fitted(problems, room // 5, "problems"), ""] if problems else []
    if file.graph and len(file.graph) < room // 2:
        lines += ["```mermaid", file.graph.rstrip("\n"), "```", ""]
    changes = _fitted(file.changes, room - sum(map(len, lines)) - 300, "changes", _change)
    if len(file.changes) > 12:
        changes = [
            f"<details><summary>{len(file.changes):,} changes</summary>",
            "",
            *changes,
            "",
            "</details>",
        ]
    return "\n".join([*lines, *changes]).rstrip("\n") + "\n"


def _standing(outcomes: Outcomes) -> Iterator[str]:
    yield from ("### Tests", "")
    yield from _fitted(
        (f"{'  ' * depth}- {sentence(words)}" for depth, words in test_lines(outcomes.tests)), 7000, "lines"
    )
    yield from ("", "### Scores and cost", "")
    if rows := list(score_rows(outcomes)):
        yield from (f"| {' | '.join(SCORE_HEADS)} |", "|---" * len(SCORE_HEADS) + "|")
        cells = (" | ".join(sentence(cell).replace("|", "¦") for cell in row) for row in rows)
        yield from (*_fitted((f"| {row} |" for row in cells), 5000, "rows"), "")
    yield from _fitted((f"- {sentence(note)}" for note in score_notes(outcomes)), 3000, "lines")
    yield ""


def report(diff: Diff, outcomes: Outcomes | None) -> str:
    lines = [MARKER, "## Workflow review", ""]
    lines += [f"**{verdict(diff)}** From {code(diff.old)} to {code(diff.new)}.", ""]
    for level, concerns in groupby(diff.safety, lambda concern: concern.level):
        items = (f"- {sentence(concern.message)} ({code(place_of(concern))})" for concern in concerns)
        room = 14_000 if level == "risk" else 3000
        lines += [f"### {_ICONS[level]} {HEADINGS[level]}", "", *_fitted(items, room, "of these"), ""]
    lines += _standing(outcomes) if outcomes else ()
    if diff.files:
        lines += ["### Changes", "", *[_LEGEND, ""] * any(file.graph for file in diff.files)]
        room = MOST_CHARACTERS - sum(len(line) + 1 for line in lines) - 100
        share = max(room // len(diff.files), 4000)
        lines += _fitted(diff.files, room, "files", lambda file: _file(file, share))
    return "\n".join(lines).rstrip("\n") + "\n"
