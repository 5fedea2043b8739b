"""`plait diff`."""

import os
import sys
from collections.abc import Callable
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from plait.cli.output import AsJson, inert, print_json, say
from plait_engine.errors import Invalid

_COLOURS = {"risk": "red", "old": "red", "removed": "red", "note": "yellow", "changed": "yellow"}
_COLOURS |= {"safer": "green", "new": "green", "added": "green"}


class Gate(StrEnum):
    safety = "safety"
    change = "change"


def _paint(text: str, kind: str) -> str:
    if not sys.stdout.isatty() or os.environ.get("NO_COLOR"):
        return inert(text)
    bold, dim = kind == "heading" or None, kind == "quiet" or None
    lines = inert(text).split("\n")
    return "\n".join(
        typer.style(line, _COLOURS.get(kind), bold=bold, dim=dim) if line else "" for line in lines
    )


def diff(
    arguments: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[OLD] [NEW] [PATH]",
            help="Two files, two folders, or git revisions. Unless stated, HEAD and the working tree.",
        ),
    ] = None,
    as_json: AsJson = False,
    markdown: Annotated[
        bool,
        typer.Option("--markdown", help="Print a report for a pull request, with tests, scores and cost."),
    ] = False,
    tests: Annotated[
        bool | None,
        typer.Option(
            "--tests/--no-tests", help="Run both sides' tests, and compare scores. On with --markdown."
        ),
    ] = None,
    evals: Annotated[
        Path | None, typer.Option("--evals", help="What `plait eval --json` printed for the new side.")
    ] = None,
    fail_on: Annotated[
        Gate | None, typer.Option("--fail-on", help="Exit with 1 on a safety risk, or on any change.")
    ] = None,
) -> int:
    """Show what changed in workflows, settings and skills, with the changes of safety first."""
    from plait.diffing.choosing import sides_for
    from plait.diffing.projects import compare
    from plait_engine.document.files import read_text

    if as_json and markdown:
        raise Invalid.because("usage", "Choose one of --json and --markdown.")
    if evals and tests is False:
        raise Invalid.because("usage", "--no-tests leaves out the scores too, so --evals has no use with it.")
    old, new = sides_for(arguments or [])
    found, hiding = compare(old, new, graphs=markdown)
    outcomes = None
    if tests or evals or (markdown and tests is None):
        from plait.diffing.outcomes import outcomes_of

        outcomes = outcomes_of(
            old, new, hiding, (read_text(evals, str(evals)), str(evals)) if evals else None
        )
    if as_json:
        from msgspec.structs import asdict

        print_json(asdict(found) | ({"outcomes": outcomes} if outcomes else {}))
    elif markdown:
        from plait.diffing.markdown import report

        say(report(found, outcomes).removesuffix("\n"))
    else:
        from plait.diffing.terminal import lines_of

        print("\n".join(lines_of(found, _paint)))
        if outcomes:
            from plait.diffing.standing import plain_lines

            say("\n".join(plain_lines(outcomes)))
    return int(bool(found.risks if fail_on is Gate.safety else found.files if fail_on else ()))


COMMANDS: dict[str, Callable[..., int]] = {"diff": diff}
