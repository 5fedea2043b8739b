"""One of a skill's files as text, which is also how a skill that does not load gets mended."""

import asyncio

from plait.editor.kit.text import TextField
from plait.editor.library.skills.shelf import HUE, Skills
from plait.editor.library.work import WorkCard
from plait.skills.files import save
from plait_engine.document.files import read_text
from plait_engine.errors import Invalid

_LONGEST = 200_000


class FileCard(WorkCard):
    def __init__(self, shelf: Skills, file: str) -> None:
        super().__init__(shelf.workspace, file, "file-outline", HUE)
        self.shelf, self.file = shelf, file
        self.saved: str | None = None
        self.box = TextField("Text of the file", least=6, most=22)
        self.box.setReadOnly(True)
        self.box.edited.connect(lambda text: shelf.drafts.__setitem__(file, {"text": text}))
        self.content.addWidget(self.box)
        self.add_button("Save", "Saving…", self._save, "primary")
        self.start("", self._load)

    async def _read(self) -> str:
        return await asyncio.to_thread(read_text, self.workspace.root / self.file, self.file)

    async def _load(self) -> None:
        if len(text := await self._read()) > _LONGEST:
            raise Invalid.because("too-large", "This file is too long for a card. Open it in another editor.")
        self.saved = text
        self.box.show_text(self.shelf.drafts.get(self.file, {}).get("text", text.removeprefix("\ufeff")))
        self.box.setReadOnly(False)
        self._judge("")

    async def _save(self) -> None:
        if self.saved is None:
            return
        warning = "The file has changed on disk since it was opened. Press Save again to overwrite it."
        if await self._read() != self.saved and not self.is_sure("overwrite", warning):
            return
        text = self.box.text().replace("\n", "\r\n" if "\r\n" in self.saved else "\n")
        self.saved = "\ufeff" * self.saved.startswith("\ufeff") + text
        await asyncio.to_thread(save, self.workspace.root, self.file, self.saved)
        self.shelf.drafts.pop(self.file, None)
        await self.shelf.written()
        self._judge("Saved.")

    def _judge(self, otherwise: str) -> None:
        faults = [
            f"Line {one.line or 1}: {one.message}" for one in self.shelf.errors if one.file == self.file
        ]
        self.complain("\n".join(faults[:3]) or otherwise, "bad" if faults else "good")
