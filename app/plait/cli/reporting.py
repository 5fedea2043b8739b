"""Commands that compare runs and add them up."""

import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from plait.cli.history import Days, OfWorkflow, RunOrFile, Since, Until, days_of, history_of
from plait.cli.output import AsJson, Folder, note, print_json, say, table

if TYPE_CHECKING:
    from plait.history.comparing import Pair

_MOST_ROWS = 50


def cost(
    by: Annotated[str, typer.Option(help="day, workflow, node or model.")] = "day",
    workflow: OfWorkflow = None,
    since: Since = None,
    until: Until = None,
    days: Days = None,
    csv: Annotated[bool, typer.Option("--csv", help="Print CSV that a spreadsheet opens.")] = False,
    target: Annotated[Path | None, typer.Option("--output", "-o", help="Write the CSV to this file.")] = None,
    folder: Folder = Path(),
    as_json: AsJson = False,
) -> int:
    """Add up cost and latency by day, workflow, node or model."""
    from plait.history.sharing import save
    from plait.history.tables import caveats, figures, to_csv

    first, last = days_of(since, until, days)
    report = history_of(folder).cost(by, workflow=workflow, since=first, until=last)
    if target:
        save(target, to_csv(report))
    if as_json:
        print_json(report)
        return 0
    if csv and not target:
        sys.stdout.buffer.write(to_csv(report))
    elif not report.lines:
        note("There is nothing to add up: no run matches.")
    elif not target:
        columns = figures(by)
        rows = [[column.words(line) for column in columns] for line in (*report.lines, report.total)]
        say(table([[column.title for column in columns], *rows]))
    sys.stdout.flush()
    for words in caveats(report.total):
        note(words)
    return 0


def compare(
    a: RunOrFile,
    b: Annotated[
        str | None,
        typer.Argument(metavar="[RUN]", help="Without it, the first is compared with the one before."),
    ] = None,
    everything: Annotated[bool, typer.Option("--all", help="Show every node and every difference.")] = False,
    folder: Folder = Path(),
    as_json: AsJson = False,
) -> int:
    """Compare two runs: where they first differ, how, and their time and cost."""
    history = history_of(folder)
    found = history.compare(a, b) if b else history.compare(history.previous(a).run_id, a)
    if as_json:
        print_json(found)
        return 0
    pairs = found.spans if everything else [pair for pair in found.spans if pair.differences][:_MOST_ROWS]
    rows = [[pair.path or "(run)", pair.change, *pair.figures] for pair in (found.run, *pairs)]
    lines = [f"A is {found.a}, and B is {found.b}. {found.verdict}", ""]
    lines.append(table([["Node", "Differs in", "Time A", "Time B", "Cost A", "Cost B"], *rows], texts=2))
    for pair in (found.run, *found.spans):
        if everything or pair.path in ("", found.first):
            # The outputs only follow from the first difference.
            lines += _differences(pair, skipping="outputs" if found.first and not everything else "")
    if not everything and sum(bool(pair.differences) for pair in found.spans) > 1:
        lines += ["", "--all shows the later differences too."]
    say("\n".join(lines))
    return 0


def _differences(pair: "Pair", skipping: str) -> Iterator[str]:
    from plait.history.differences import side_by_side

    for difference in (one for one in pair.differences if one.what != skipping):
        yield f"\n{pair.path or '(run)'}: {difference.what}"
        for row in side_by_side(difference.a, difference.b):
            sides = (("-", row.a), ("+", row.b)) if row.changed else ((" ", row.a),)
            if row.remark:
                yield f"  … {row.remark}"
            for sign, pieces in sides:
                if pieces is not None:
                    yield f"{sign} {''.join(piece.text for piece in pieces)}".rstrip()


COMMANDS: dict[str, Callable[..., int]] = {"compare": compare, "cost": cost}
