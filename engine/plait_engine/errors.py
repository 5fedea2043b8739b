"""What can go wrong, in words meant for the user.

PlaitError
├── Invalid          bad file, input or usage: nothing was run or changed
├── JournalError     the record of runs cannot be read or written
└── Failure          a node failed
    ├── StepFailed   a request was answered with an error, which is on record
    └── NoAnswer     a request was sent and may or may not have been carried out
"""

from collections.abc import Collection, Iterable
from difflib import get_close_matches
from typing import Literal

from msgspec import Struct

from plait_engine.language import tr


class Diagnostic(Struct, frozen=True, kw_only=True):
    """One problem, and where it is. Lines and columns count from 1."""

    severity: Literal["error", "warning"] = "error"
    code: str
    file: str | None = None
    line: int | None = None
    column: int | None = None
    message: str
    node: str | None = None

    def __str__(self) -> str:
        place = ":".join(str(part) for part in (self.file, self.line, self.column) if part)
        return f"{place}: " * bool(place) + f"{self.severity}: {self.message} [{self.code}]"


class PlaitError(Exception):
    """The base of every error that Plait explains."""


class Invalid(PlaitError):
    """A file, an input or a request was refused, and nothing was run or changed."""

    def __init__(self, diagnostics: Iterable[Diagnostic]) -> None:
        self.diagnostics = list(diagnostics)
        super().__init__("\n".join(map(str, self.diagnostics)))

    @classmethod
    def because(cls, code: str, message: str, file: str | None = None) -> "Invalid":
        return cls([Diagnostic(code=code, message=message, file=file)])


class JournalError(PlaitError):
    """The journal cannot be read or written, so no run may go on."""


class Failure(PlaitError):
    """A node failed. With `final`, its `retry` does not apply."""

    def __init__(self, message: str, *, final: bool = False) -> None:
        super().__init__(message)
        self.final = final


class StepFailed(Failure):
    """A step was sent and failed. That is on record, so a node may catch this and go on."""


class Inquiry(Exception):
    """A tool asks a person for a value that fits `schema`.

    The request is then made again, with `{"state", "answer"}` added to its `replies`. The answer is left
    out if they decline.
    """

    def __init__(self, message: str, schema: object, state: object = None) -> None:
        super().__init__(message)
        self.message, self.schema, self.state = message, schema, state


class NoAnswer(Failure):
    """A request may have arrived, but no answer came. For a write, that leaves it in doubt."""


def suggest(word: str, choices: Iterable[str], otherwise: str = "") -> str:
    """A sentence that offers the choice nearest to a mistyped word."""
    spelling = {choice.lower(): choice for choice in choices}
    nearest = get_close_matches(word.lower(), spelling, n=1)
    return tr("Did you mean '{name}'?", name=spelling[nearest[0]]) if nearest else otherwise


def listed(names: Iterable[str], most: int = 12) -> str:
    every = list(names)
    shown = ", ".join(every[:most])
    return (
        tr("{names} and {count} more", names=shown, count=len(every) - most) if len(every) > most else shown
    )


def no_such_field(name: str, known: Collection[str]) -> str:
    mend = suggest(name, known, tr("The fields here are {names}.", names=listed(known, 24)))
    return tr("There is no field '{name}' here. {mend}", name=name, mend=mend)


def mend_for_input(name: str, known: Collection[str]) -> str:
    names = listed(known) or tr("none")
    return suggest(name, known, tr("Its inputs are {names}.", names=names))
