"""A report as people read it, and as a spreadsheet does."""

from collections.abc import Callable
from typing import NamedTuple

from msgspec import structs

from plait import wording
from plait.history.spending import Line, Report
from plait.spreadsheets import safe_csv
from plait_engine.ports import Usage

_COUNTED = {"day": "Runs", "workflow": "Runs", "node": "Times", "model": "Calls"}


class Figure(NamedTuple):
    """A column: its heading, its words for a line, and the field of `Line` that it shows."""

    title: str
    words: Callable[[Line], str]
    field: str


def name_of(line: Line) -> str:
    """A line that is wholly scripted says so in place of its cost."""
    return line.name + f" · partly {wording.SCRIPTED}" * (0 < line.scripted_calls < line.calls)


def cost_of(line: Line) -> str:
    if line.cost_usd is None:
        return f"≥ {_dollars(line.priced_usd)}" if line.priced_usd else "unknown"
    if line.calls == line.scripted_calls:
        return wording.SCRIPTED if line.calls else "–"
    return _dollars(line.cost_usd)


def _dollars(amount: float) -> str:
    return wording.cost(Usage(cost_usd=amount)) if amount else "$0"


def time_of(seconds: float | None) -> str:
    return "–" if seconds is None else wording.duration(seconds)


def figures(by: str) -> list[Figure]:
    return [
        Figure(by.title(), name_of, "name"),
        Figure(_COUNTED[by], lambda line: f"{line.count:,}", "count"),
        Figure("Failed", lambda line: f"{line.failed:,}", "failed"),
        Figure("Tokens", lambda line: f"{line.tokens:,}", "tokens"),
        Figure("Cost", cost_of, "priced_usd"),
        Figure("Median", lambda line: time_of(line.median_seconds), "median_seconds"),
        Figure("p95", lambda line: time_of(line.p95_seconds), "p95_seconds"),
        Figure("First token", lambda line: time_of(line.first_token_seconds), "first_token_seconds"),
    ]


def caveats(line: Line) -> list[str]:
    found = []
    if line.unpriced_calls:
        found.append(
            f"No price is known for {wording.count(line.unpriced_calls, 'call')}. "
            "To price later calls, give the model a 'price' in plait.yaml."
        )
    if line.scripted_calls:
        found.append(f"Scripted replies answered {wording.count(line.scripted_calls, 'call')}, at no cost.")
    return found


def to_csv(report: Report) -> bytes:
    return safe_csv([[report.by, *Line.__struct_fields__[1:]], *map(structs.astuple, report.lines)])
