"""The command that brings a workflow in from another product."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from plait.cli.output import AsJson, from_here, nearby, print_json, refuse, say
from plait_engine.errors import Invalid, listed

if TYPE_CHECKING:
    from plait.importers import Report


def import_(
    file: Annotated[Path, typer.Argument(help="A Dify export, or Prompt flow's flow.dag.yaml.")],
    into: Annotated[
        Path, typer.Option("--into", metavar="FOLDER", help="Where to write. Nothing there is replaced.")
    ],
    as_json: AsJson = False,
) -> int:
    """Convert a Dify or Prompt flow workflow, and say what is left to do."""
    from plait.importers import import_workflow

    try:
        report = import_workflow(file, into)
    except Invalid as refusal:
        return refuse(from_here(Path.cwd(), refusal.diagnostics), as_json)
    report.files = [nearby(Path(name)) for name in report.files]
    if as_json:
        print_json(report)
    else:
        say("\n".join(_lines(report)))
    return 0


def _lines(report: "Report") -> list[str]:
    parts = {
        "Not converted. A run fails when it reaches one of these:": [
            f"{node.id}: {node.reason}" for node in report.left
        ],
        "To set up:": [
            f"{one.kind} {one.name}, for {listed(one.nodes)}: {one.how}" for one in report.connections
        ],
        "What differs:": [f"{one.id}: {one.text}" if one.id else one.text for one in report.remarks],
    }
    lines = [f"Converted {report.converted} of {report.nodes} nodes, and wrote {', '.join(report.files)}."]
    for title, entries in parts.items():
        lines += ["", title, *(f"  {entry}" for entry in entries)] if entries else []
    return lines


COMMANDS: dict[str, Callable[..., int]] = {"import": import_}
