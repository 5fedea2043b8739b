"""A base's files with their reports, the chunks of each, and a preview of other chunking."""

import asyncio
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QRegularExpression
from PySide6.QtGui import QRegularExpressionValidator
from PySide6.QtWidgets import QWidget

from plait.editor.forms.chunks import ChunkView
from plait.editor.kit.lists import Row, RowList, matching
from plait.editor.kit.widgets import button, column, framed, label, line_edit, restyle, row, search_box
from plait.editor.library.knowledge.options import download_notice
from plait.editor.library.work import titled
from plait.setup import knowledge
from plait_engine.language import counted, sayable, tr
from plait_engine.values import Json
from plait_resources.knowledge.results import SHOWN_CHUNKS, FileReport

if TYPE_CHECKING:
    from plait.editor.library.knowledge.card import BaseCard

# In the order of listing: what needs mending comes first.
_LOOKS = {
    sayable("failed"): ("alert-circle", "bad"),
    sayable("partial"): ("alert", "warn"),
    sayable("waiting"): ("clock-outline", "muted"),
    "ready": ("check-circle", "good"),
    sayable("skipped"): ("debug-step-over", "faint"),
}
_ROWS_IN_SIGHT = 5


def chunks_of(number: int) -> str:
    return counted(number, tr("{n:,} chunk"), tr("{n:,} chunks"))


class Documents(QWidget):
    def __init__(self, card: "BaseCard") -> None:
        super().__init__()
        self.card, self.rows, self.chosen = card, list[Row](), ""
        self.picked = ""  # by the user. Until then, the file that most needs mending is chosen.
        self.has_text = self.is_indexed = False
        self.summary, self.report = label("", "muted", size=12, wrap=True), label("", size=12, wrap=True)
        self.filter, self.files = search_box(tr("Filter the files")), RowList(tr("Files"), row_height=26)
        self.ocr = button(
            tr("Read it with OCR"), lambda: card.begin(tr("Saving…"), partial(card.change, {"ocr": True}))
        )
        self.size_box = line_edit(tr("Chunk size"), text=str(card.entry.chunk_size))
        self.overlap_box = line_edit(tr("Overlap"), tr("a tenth"))
        self.overlap_box.setText("" if card.entry.chunk_overlap is None else str(card.entry.overlap))
        for box in (self.size_box, self.overlap_box):
            box.setValidator(QRegularExpressionValidator(QRegularExpression("[0-9]{0,5}"), box))
            box.textEdited.connect(lambda: card.begin("", self._show_chunks))
        self.apply = button(
            tr("Use this chunking"), lambda: card.begin(tr("Saving…"), partial(card.change, self._chunking()))
        )
        self.count, self.chunks = (
            label("", "muted", size=12, wrap=True),
            ChunkView(card.workspace.root, tallest=None),
        )
        sizes = row(
            titled(tr("Chunk size, in tokens"), self.size_box), titled(tr("Overlap"), self.overlap_box)
        )
        self.detail = framed(column(sizes, self.apply, self.count, self.chunks))
        parts = column(self.summary, self.filter, self.files, self.report, self.ocr)
        parts.addWidget(self.detail, 1)
        parts.addStretch()
        self.setLayout(parts)
        for part in (self.filter, self.files, self.report, self.ocr, self.detail):
            part.hide()
        self.filter.textChanged.connect(self._list)

    async def refresh(self) -> None:
        card = self.card
        report = await card.bases.call(card.name, lambda shelf, settings: shelf.status(settings, card.name))
        files = sorted(report.files, key=lambda file: list(_LOOKS).index(file.status))
        self.rows = await asyncio.to_thread(lambda: [self._row(file) for file in files])
        summary = report.summary if card.entry.sources else tr("It is indexed elsewhere.")
        self.summary.setText(
            f"{summary} {download_notice(card.workspace.root, card.entry.local_models)}".rstrip()
        )
        self.filter.setVisible(len(files) > _ROWS_IN_SIGHT)
        self.files.setVisible(bool(files))
        self.files.setFixedHeight(self.files.row_height * min(len(files), _ROWS_IN_SIGHT) + 4)
        if shown := next((file for file in files if file.source == self.picked), files[0] if files else None):
            self._describe(shown)
        self._list()
        if shown and shown.status != "waiting":
            await self._show_chunks()

    def _row(self, file: FileReport) -> Row:
        detail = chunks_of(file.chunks) if file.status == "ready" else tr(file.status)
        about = f"{file.source}\n{file.message}".strip()
        title = file.source.rpartition("/")[2]
        return Row(title, detail, *_LOOKS[file.status], partial(self._choose, file), about, key=file.source)

    def _list(self) -> None:
        self.files.show_rows(matching(self.rows, self.filter.text()), self.chosen)

    def _choose(self, file: FileReport) -> None:
        self.picked = file.source
        self._describe(file)
        self.card.begin("", self._show_chunks)

    def _describe(self, file: FileReport) -> None:
        self.chosen, self.has_text = file.source, file.status not in ("failed", "skipped")
        self.report.setText(file.message)
        restyle(self.report, "tone", _LOOKS[file.status][1])
        self.report.setVisible(bool(file.message))
        self.ocr.setVisible("ocr: true" in file.message)
        self.is_indexed = file.status != "waiting"
        self.detail.hide()

    def _chunking(self) -> dict[str, Json]:
        size, overlap = self.size_box.text(), self.overlap_box.text()
        return {"chunk_size": int(size) if size else None, "chunk_overlap": int(overlap) if overlap else None}

    async def _show_chunks(self) -> None:
        card, source, old = self.card, self.chosen, self.card.entry
        if not self.has_text:
            return
        changed = {key: value for key, value in self._chunking().items() if value is not None}
        entry = knowledge.with_chunking(card.name, old, changed)
        is_new = (entry.chunk_size, entry.overlap) != (old.chunk_size, old.overlap)
        if is_new or not self.is_indexed:
            await asyncio.sleep(0.2)  # The next key cancels this.
            chunks = await asyncio.to_thread(knowledge.preview, card.workspace.root, entry, source)
        else:
            chunks = await card.bases.call(
                card.name, lambda shelf, settings: shelf.chunks(settings, card.name, source)
            )
        some = (
            tr("The first {n:,} chunks", n=len(chunks))
            if len(chunks) == SHOWN_CHUNKS
            else chunks_of(len(chunks))
        )
        is_preview = is_new or not self.is_indexed
        self.count.setText(
            tr("{chunks}, as they would be", chunks=some)
            if is_preview
            else tr("{chunks}, as indexed", chunks=some)
        )
        self.chunks.encoding = entry.encoding
        self.chunks.show_chunks(chunks)
        self.apply.setVisible(is_new)
        self.detail.show()
