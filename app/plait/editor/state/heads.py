"""Each open file as git's HEAD has it, and which of its nodes differ from that."""

import asyncio
from contextlib import suppress

from PySide6.QtCore import QObject, Signal

from plait.editor.state.sheet import Sheet
from plait_engine.document.tree import Document
from plait_engine.errors import Invalid
from plait_engine.planning import Loader, Plan
from plait_nodes import NODE_TYPES


class Heads(QObject):
    """`plans` has None for a file that git has never seen: marking all of its nodes would say nothing."""

    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.plans: dict[str, Plan | None] = {}

    async def read(self, sheet: Sheet) -> None:
        if sheet.is_workflow and not sheet.read_only:
            self.plans[sheet.name] = await asyncio.to_thread(self._plan_at_head, sheet)
        await self.mark(sheet)

    def _plan_at_head(self, sheet: Sheet) -> Plan | None:
        from plait import git

        with suppress(Invalid):
            if text := git.head_text(sheet.storage.path):
                if (known := self.plans.get(sheet.name)) and known.document.text == text:
                    return known
                return Loader(NODE_TYPES, lambda _: "").plan(Document(text, sheet.name))
        return None

    async def mark(self, sheet: Sheet) -> None:
        marks: dict[str, str] = {}
        if (head := self.plans.get(sheet.name)) and not sheet.read_only:
            from plait.diffing.workflows import Comparison

            found = await asyncio.to_thread(Comparison, head, sheet.plan)
            marks = {name: change.status for name, change in found.nodes.items()}
        if marks != sheet.git_marks:
            sheet.git_marks = marks
            sheet.problems_changed.emit()
        self.changed.emit()
