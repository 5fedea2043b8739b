"""`plait eval`."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated

import typer

from plait.cli.output import AsJson
from plait_engine.errors import Invalid


def evaluate(
    paths: Annotated[
        list[Path] | None,
        typer.Argument(
            exists=True, metavar="[PATH]…", help="An evals.yaml, a workflow, a skill, or a folder."
        ),
    ] = None,
    names: Annotated[list[str] | None, typer.Option("--name", help="Only the eval with this name.")] = None,
    variants: Annotated[list[str] | None, typer.Option("--variant", help="Only this variant.")] = None,
    limit: Annotated[int | None, typer.Option(min=1, help="Only the first so many rows.")] = None,
    repeats: Annotated[int | None, typer.Option(min=1, max=100, help="How often to run each row.")] = None,
    concurrency: Annotated[int | None, typer.Option(min=1, max=200, help="Runs at a time.")] = None,
    budget: Annotated[float | None, typer.Option(min=0, help="US dollars for each eval.")] = None,
    resume: Annotated[
        bool | None,
        typer.Option(
            "--reuse/--fresh",
            help="Use the last runs even of a finished eval, as after changing a scorer; or never.",
            show_default=False,
        ),
    ] = None,
    last: Annotated[bool, typer.Option("--last", help="Run nothing, and take the last result.")] = False,
    baseline: Annotated[bool, typer.Option("--set-baseline", help="Make the result the baseline.")] = False,
    csv: Annotated[Path | None, typer.Option(dir_okay=False, help="Save a line for each run here.")] = None,
    rows: Annotated[
        bool, typer.Option("--rows", help="Run nothing, and print the rows as they are read.")
    ] = False,
    init: Annotated[
        bool, typer.Option("--init", help="Write a first evals.yaml for a workflow or skill.")
    ] = False,
    as_json: AsJson = False,
) -> int:
    """Run workflows and skills over data sets, score them, and compare with the baseline."""
    from plait.cli import eval_session

    if sum((last, rows, init)) > 1 or ((rows or init) and (baseline or csv)):
        raise Invalid.because("usage", "--rows and --init go alone. See `plait eval --help`.")
    if baseline and (limit or variants):
        raise Invalid.because(
            "usage", "A baseline needs every row and variant. Leave out --limit and --variant."
        )
    if csv and not csv.resolve().parent.is_dir():
        raise Invalid.because("usage", f"There is no folder {csv.parent} for --csv. Make it first.")
    if init:
        return eval_session.begin(paths or [Path()], as_json)
    options = {
        "limit": limit,
        "repeats": repeats,
        "concurrency": concurrency,
        "budget": budget,
        "resume": resume,
    }
    session = eval_session.Session(paths or [Path()], names or [], as_json)
    if rows:
        return session.print_rows(limit)
    results = session.last() if last else session.run(variants or [], options)
    return session.report(results, csv, baseline)


COMMANDS: dict[str, Callable[..., int]] = {"eval": evaluate}
