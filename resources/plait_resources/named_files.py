"""Files that a tool's arguments name."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from plait_engine.document.files import read_text
from plait_engine.errors import Failure, Invalid
from plait_engine.values import excerpt


@contextmanager
def explained(name: str) -> Iterator[str]:
    """Gives the name as a message quotes it. Whatever goes wrong with the file becomes a `Failure`."""
    shown = f"'{excerpt(name, 200)}'"
    try:
        yield shown
    except Invalid as refusal:
        raise Failure(f"{shown}: {refusal.diagnostics[0].message}") from None
    except (OSError, ValueError, RuntimeError) as problem:
        raise Failure(f"{shown}: {getattr(problem, 'strerror', problem)}. Check the path.") from None


def plain_text(path: Path, name: str) -> str:
    return read_text(path, name).removeprefix("\ufeff").replace("\r\n", "\n")
