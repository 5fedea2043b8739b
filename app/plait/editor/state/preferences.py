"""What the editor remembers for one user, outside any project."""

import os
from contextlib import suppress
from functools import cache
from pathlib import Path

import msgspec
from msgspec import Struct
from PySide6.QtCore import QStandardPaths

from plait_engine.document.files import write_text
from plait_engine.values import to_json

_MOST_RECENT = 12


class Remembered(Struct):
    """A project's open files, the current one last; digests of what it may do; and its breakpoints."""

    files: list[str] = []
    trusted: list[str] = []
    breakpoints: dict[str, dict[str, str]] = {}


class Preferences(Struct):
    version: int = 1
    theme: str = "system"
    language: str = "system"
    view: str = "Canvas"
    data_wires: bool = True
    snap: bool = True
    geometry: bytes = b""
    panes: dict[str, list[int]] = {}
    recent: list[str] = []
    projects: dict[str, Remembered] = {}

    def project(self, root: Path) -> Remembered:
        return self.projects.setdefault(str(root), Remembered())

    def visit(self, root: Path) -> None:
        self.recent = list(dict.fromkeys([str(root), *self.recent]))[:_MOST_RECENT]

    def save(self) -> None:
        # Without a writable home the editor only forgets.
        with suppress(OSError):
            _path().parent.mkdir(parents=True, exist_ok=True)
            write_text(_path(), to_json(self, indent=2))


def _path() -> Path:
    usual = Path(
        QStandardPaths.writableLocation(QStandardPaths.StandardLocation.GenericConfigLocation), "plait"
    )
    return Path(os.environ.get("PLAIT_CONFIG_DIR") or usual, "editor.json")


@cache
def preferences() -> Preferences:
    try:
        return msgspec.json.decode(_path().read_bytes(), type=Preferences)
    except (OSError, msgspec.DecodeError):
        return Preferences()
