"""A report as people read it, and as a spreadsheet does."""

from collections.abc import Callable
from typing import NamedTuple

from msgspec import structs

from plait import wording
from plait.history.spending import Line, Report
from plait.spreadsheets import safe_csv
from plait_engine.language import counted, sayable, tr
from plait_engine.ports import Usage

# The headings of a report's first two columns.
_HEADINGS = {
    "day": (sayable("Day"), sayable("Runs")),
    "workflow": (sayable("Workflow"), sayable("Runs")),
    "node": (sayable("Node"), sayable("Times")),
    "model": (sayable("Model"), sayable("Calls")),
}


class Figure(NamedTuple):
    """A column: its heading, its words for a line, and the field of `Line` that it shows."""

    title: str
    words: Callable[[Line], str]
    field: str


def name_of(line: Line) -> str:
    """A line that is wholly scripted says so in place of its cost."""
    return (
        tr("{name} · partly scripted", name=line.name) if 0 < line.scripted_calls < line.calls else line.name
    )


def cost_of(line: Line) -> str:
    if line.cost_usd is None:
        return f"≥ {dollars(line.priced_usd)}" if line.priced_usd else tr("unknown")
    if line.calls == line.scripted_calls:
        return tr(wording.SCRIPTED) if line.calls else "–"
    return dollars(line.cost_usd)


def dollars(amount: float | None) -> str:
    return wording.cost(Usage(cost_usd=amount)) if amount != 0 else "$0"


def time_of(seconds: float | None) -> str:
    return "–" if seconds is None else wording.duration(seconds)


def figures(by: str) -> list[Figure]:
    name, counting = map(tr, _HEADINGS[by])
    return [
        Figure(name, name_of, "name"),
        Figure(counting, lambda line: f"{line.count:,}", "count"),
        Figure(tr("Failed"), lambda line: f"{line.failed:,}", "failed"),
        Figure(tr("Tokens"), lambda line: f"{line.tokens:,}", "tokens"),
        Figure(tr("Cost"), cost_of, "priced_usd"),
        Figure(tr("Median"), lambda line: time_of(line.median_seconds), "median_seconds"),
        Figure("p95", lambda line: time_of(line.p95_seconds), "p95_seconds"),
        Figure(tr("First token"), lambda line: time_of(line.first_token_seconds), "first_token_seconds"),
    ]


def _calls(number: int) -> str:
    return counted(number, tr("{n:,} call"), tr("{n:,} calls"))


def caveats(line: Line) -> list[str]:
    found = []
    if line.unpriced_calls:
        found.append(
            tr(
                "No price is known for {unpriced_calls}. To price later calls, give the model a 'price' in "
                "plait.yaml.",
                unpriced_calls=_calls(line.unpriced_calls),
            )
        )
    if line.scripted_calls:
        found.append(
            tr(
                "Scripted replies answered {scripted_calls}, at no cost.",
                scripted_calls=_calls(line.scripted_calls),
            )
        )
    return found


def to_csv(report: Report) -> bytes:
    return safe_csv([[report.by, *Line.__struct_fields__[1:]], *map(structs.astuple, report.lines)])
