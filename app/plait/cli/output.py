"""What the commands print, and the options that they share."""

import os
import re
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, TextIO

import typer
from msgspec import structs

from plait_engine.errors import Diagnostic
from plait_engine.values import to_json

AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON document, and ask nothing.")]
RunId = Annotated[str, typer.Argument(metavar="RUN", help="A run's id, or the start of it.")]
Folder = Annotated[Path, typer.Option("--project", "-C", exists=True, help="A folder of the project.")]

# A terminal would obey these, and text from a model or a tool must stay text.
_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def inert(text: str) -> str:
    return _CONTROLS.sub(lambda found: f"\\u{ord(found[0]):04x}", text.replace("\r\n", "\n"))


def say(text: str = "", stream: TextIO | None = None) -> None:
    print(inert(text), file=stream or sys.stdout)


def note(text: str) -> None:
    say(text, sys.stderr)


def print_json(document: object) -> None:
    text = to_json(document, indent=2)
    print(inert(text) if sys.stdout.isatty() else text)


def from_here(root: Path, problems: Iterable[Diagnostic]) -> list[Diagnostic]:
    """With each file named from the current folder, where a terminal can follow it."""
    return [structs.replace(p, file=nearby(root / p.file)) if p.file else p for p in problems]


def nearby(path: Path) -> str:
    return os.path.relpath(path) if path.anchor == Path.cwd().anchor else str(path)


def refuse(problems: list[Diagnostic], as_json: bool) -> int:
    if as_json:
        print_json({"diagnostics": problems})
    else:
        note("\n".join(map(str, problems)))
    return 2


def table(rows: list[list[str]], texts: int = 1) -> str:
    """The first `texts` columns stand on the left. A Chinese character is two cells wide."""
    from rich.cells import cell_len

    rows = [[inert(" ".join(cell.split())) for cell in row] for row in rows]
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]

    def padded(number: int, cell: str) -> str:
        room = " " * (widths[number] - cell_len(cell))
        return cell + room if number < texts else room + cell

    return "\n".join("  ".join(padded(*cell) for cell in enumerate(row)).rstrip() for row in rows)
