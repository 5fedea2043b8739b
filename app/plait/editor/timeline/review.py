"""The project's changes in words: those of safety first, and only the selected nodes' if any are selected."""

import asyncio
import html
from collections.abc import Iterator
from itertools import islice
from typing import TYPE_CHECKING

from PySide6.QtCore import QUrl
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QFrame, QTextBrowser

from plait.editor.kit.pacing import Paced
from plait.editor.kit.theme import theme
from plait.editor.state.overlays import ENDS
from plait.editor.state.workspace import Workspace
from plait_engine.language import sayable, tr

if TYPE_CHECKING:
    from plait.diffing.changes import Change, Concern, Diff, FileDiff

_TONES = {
    "risk": "bad",
    "note": "warn",
    "safer": "good",
    "added": "good",
    "changed": "warn",
    "removed": "bad",
}
_LEVELS = {"risk": sayable("Safety risk"), "note": sayable("Worth a look"), "safer": sayable("Safer")}

# Laying out rich text is slow. Selecting a node shows its own changes, however many others there are.
_MOST_LINES = 150


def _in(tone: str, text: str, style: str = "") -> str:
    return f'<span style="color: {theme[tone].name()}; {style}">{html.escape(text)}</span>'


def _line(content: str, indent: int = 0, above: int = 3) -> str:
    return f'<p style="white-space: pre-wrap; margin: {above}px 0 0 {indent}px">{content}</p>'


class ReviewText(QTextBrowser):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.workspace = workspace
        self.found: Diff | None = None
        self._targets: list[tuple[str, str | None]] = []
        self._html = ""
        self._is_busy = self._is_behind = False
        self.setAccessibleName(tr("Review"))
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setOpenLinks(False)
        self.anchorClicked.connect(self._go_to)
        self._later = Paced(self, self._write)
        for signal in (workspace.selection_changed, workspace.current_changed, theme.changed):
            signal.connect(self._later.request)

    def showEvent(self, event: QShowEvent) -> None:
        self._later.request()

    async def refresh(self) -> None:
        """One comparison at a time, however often it is asked for."""
        self._is_behind = True
        while self._is_behind and not self._is_busy:
            self._is_busy, self._is_behind, base = True, False, self.workspace.heads.base
            sheets = (sheet for sheet in self.workspace.sheets if sheet.is_workflow and sheet.unsaved)
            try:
                unsaved = {sheet.name: sheet.text for sheet in sheets}
                self.found = await asyncio.to_thread(base.diff, unsaved) if base else None
            finally:
                self._is_busy = False
            self._write()

    def _go_to(self, address: QUrl) -> None:
        file, key = self._targets[int(address.fragment())]
        if (sheet := self.workspace.open(file)) and key and sheet.keys_of(key):
            sheet.select([key], self)

    def _link(self, file: "FileDiff | None", key: str | None, content: str) -> str:
        if file is None or file.status == "removed" or file.kind not in ("workflow", "settings"):
            return content
        self._targets.append((file.file, key))
        return f'<a href="#{len(self._targets) - 1}" style="text-decoration: none">{content}</a>'

    def _write(self) -> None:
        if not self.isVisible():
            return
        self._targets = []
        lines = list(islice(self._lines(), _MOST_LINES + 1))
        if len(lines) > _MOST_LINES:
            lines[-1] = _line(
                _in("muted", tr("There is more. Select a node to see its changes, or run plait diff."))
            )
        if (text := "".join(lines)) != self._html:
            self._html = text
            self.setHtml(text)

    def _lines(self) -> Iterator[str]:
        from plait.diffing.phrasing import tally, verdict

        found, sheet = self.found, self.workspace.current
        if found is None:
            yield _line(_in("muted", tr("There is no commit to compare with yet.")))
            return
        files = {file.file: file for file in found.files}
        own = files.get(sheet.name) if sheet and not sheet.read_only else None
        if sheet and own:
            chosen = set(sheet.selection)
            changes = [one for one in own.changes if _key_of(one) in chosen]
            concerns = [one for one in found.safety if one.file == own.file and one.node in chosen]
            if changes or concerns:
                yield from (self._concern(one, own) for one in concerns)
                yield from (line for one in changes for line in self._change(one, own))
                yield _line(
                    _in("faint", tr("This is the selection. Select nothing to see every change.")), above=8
                )
                return
        yield _line(_in("bad" if found.risks else "muted", verdict(found), "font-weight: 600"), above=0)
        yield from (self._concern(one, files.get(one.file or "")) for one in found.safety[: _MOST_LINES // 2])
        for file in sorted(found.files, key=lambda file: file is not own):
            title = _in("text", file.file, "font-weight: 600") + _in("muted", f"  {tally(file)}")
            yield _line(self._link(file, None, title), above=10)
            for problem in (*file.old_problems, *file.problems):
                is_old = problem in file.old_problems
                words = (
                    tr("In the old version, line {line}: {message}")
                    if is_old
                    else tr("Line {line}: {message}")
                )
                yield _line(_in("bad", words.format(line=problem.line or 1, message=problem.message)), 12)
            yield from (line for one in file.changes for line in self._change(one, file))

    def _concern(self, concern: "Concern", file: "FileDiff | None") -> str:
        level = _in(_TONES[concern.level], f"{tr(_LEVELS[concern.level])}  ", "font-weight: 600")
        words = _in("text", concern.message[:600]) + _in("faint", f"  {concern.file}")
        return _line(self._link(file, concern.node, level + words))

    def _change(self, change: "Change", file: "FileDiff") -> Iterator[str]:
        from plait.diffing.phrasing import SIGNS, headline, pieces_of, shown_edits

        title = _in(_TONES[change.status], f"{SIGNS[change.status]} {headline(change)}")
        yield _line(self._link(file, _key_of(change), title), 12)
        looks = {
            "both": "",
            "old": f"background: {theme.mix('bad', 'field', 0.3).name()}; text-decoration: line-through",
            "new": f"background: {theme.mix('good', 'field', 0.3).name()}",
        }
        for edit in shown_edits(change):
            words = "".join(_in("text", text, looks[side]) for text, side in pieces_of(edit))
            yield _line(_in("muted", f"{edit.field}: " * bool(edit.field)) + words, 28, 1)


def _key_of(change: "Change") -> str | None:
    return change.name if change.subject == "node" else ENDS.get(change.subject)
