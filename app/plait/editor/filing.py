"""Renames and deletes a project's files, each with the files that belong to it."""

import asyncio
import time
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from plait.editor.kit import dialogs
from plait.editor.kit.lists import Row
from plait.editor.kit.picker import Picker
from plait.evaluation.places import evals_of
from plait.folders import SETTINGS_FILE, STATE_FOLDER, files_under, is_workflow_file, name_in
from plait.testing.places import tests_of
from plait_engine.document.layout import layout_path
from plait_engine.errors import Invalid
from plait_engine.journal import make_state_folder
from plait_engine.language import tr

if TYPE_CHECKING:
    from plait.editor.window import Window


def _family(path: Path) -> list[Path]:
    """A workflow goes with its layout, its tests, its evals and their baseline."""
    if not is_workflow_file(path):
        return [path]
    evals = evals_of(path)
    members = (path, layout_path(path), tests_of(path), evals, evals.with_suffix(".baseline.json"))
    return [member for member in members if member.exists()]


def _users(root: Path, going: list[Path], words: str) -> list[str]:
    """The other YAML files that hold these words, and so may point at what is going."""
    others = (path for path in files_under(root) if path.suffix in (".yaml", ".yml") and path not in going)
    return [name_in(root, path) for path in others if words.encode() in path.read_bytes()]


class Filing:
    def __init__(self, window: "Window", name: str | None = None) -> None:
        self.window, self.workspace, self.root = window, window.workspace, window.workspace.root
        self.path = self.root / (name or window.sheet.name)
        if self.path == self.root / SETTINGS_FILE:
            raise Invalid.because(
                "usage", tr("{file} marks the project, so it has to stay.", file=SETTINGS_FILE)
            )
        if not self.path.is_file() or not self.path.resolve().is_relative_to(self.root):
            raise Invalid.because("no-file", tr("That file is not in the project's folder."))
        # A workflow.yaml is known by its folder.
        self.is_folder = self.path.stem == "workflow" and self.path.parent != self.root
        self.mention = f"{self.path.parent.name}/" if self.is_folder else self.path.name

    def rename(self) -> None:
        if self.path.is_relative_to(self.root / "skills"):
            raise Invalid.because(
                "usage", tr("A skill's name and files are changed together, outside the editor.")
            )
        if not is_workflow_file(self.path):
            raise Invalid.because("usage", tr("This file is named after its workflow. Rename the workflow."))

        def row(name: str) -> Row:
            rename = partial(self.window.attempt, partial(self._rename, name))
            return Row(tr("Rename to {name}", name=name), "", "pencil-outline", choose=rename)

        Picker(self.window.desk, tr("A new name for the workflow"), [], typed=row)

    def _moves(self, name: str) -> dict[Path, Path]:
        path = self.path
        if name.startswith(".") or set(name) & set('/\\:*?"<>|'):
            raise Invalid.because(
                "bad-value", tr('A name cannot start with a dot, or hold any of / \\ : * ? " < > |')
            )
        if self.is_folder:
            return {path.parent: path.parent.with_name(name)}
        stem, own = name.removesuffix(".yaml").removesuffix(".yml"), f"{path.stem}."
        return {
            old: old.with_name(stem + old.name[len(path.stem) :])
            for old in _family(path)
            if old.name.startswith(own)
        }

    async def _rename(self, name: str) -> None:
        moves = self._moves(name)
        if taken := [new.name for new in moves.values() if new.exists()]:
            raise Invalid.because("exists", tr("{name} is taken. Choose another name.", name=taken[0]))
        going = list(files_under(self.path.parent)) if self.is_folder else list(moves)
        if users := await asyncio.to_thread(_users, self.root, going, self.mention):
            words = tr("These files mention its present name. They are not changed, so mend them afterwards.")
            if not await dialogs.ask(self.window, tr("Rename it?"), words, "\n".join(users), tr("Rename")):
                return
        sheets = [sheet for sheet in self.workspace.sheets if self.root / sheet.name in going]
        if not await self.window.files.may_close(sheets):
            return
        for old, new in moves.items():
            old.rename(new)
        for sheet in sheets:
            self.workspace.close_sheet(sheet)
        renamed = moves[self.path.parent] / self.path.name if self.is_folder else moves[self.path]
        self.workspace.open(name_in(self.root, renamed))
        await self.workspace.list_files()

    async def delete(self) -> None:
        """Into the state folder, where git does not look and nothing is lost."""
        going = _family(self.path)
        names = [path.relative_to(self.root).as_posix() for path in going]
        words = tr("These files move to {folder}/deleted, with any unsaved work.", folder=STATE_FOLDER)
        if users := await asyncio.to_thread(_users, self.root, going, self.mention):
            words += " " + tr("It may still be needed by {files}.", files=", ".join(users[:5]))
        if not await dialogs.ask(self.window, tr("Delete it?"), words, "\n".join(names), tr("Delete")):
            return
        sheets = [sheet for sheet in self.workspace.sheets if sheet.name in names]
        if not all(sheet.save() for sheet in sheets if sheet.unsaved):
            return
        make_state_folder(self.root / STATE_FOLDER)
        kept = self.root / STATE_FOLDER / "deleted" / str(time.time_ns())
        for path in _family(self.path):
            (new := kept / path.relative_to(self.root)).parent.mkdir(parents=True, exist_ok=True)
            path.rename(new)
        with suppress(OSError):  # Only an empty folder goes.
            self.path.parent.rmdir()
        for sheet in sheets:
            self.workspace.close_sheet(sheet)
        await self.workspace.list_files()
