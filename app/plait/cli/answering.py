"""Answers a question from a tool: `plait answer`, and on the spot in a terminal."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from plait.cli.output import AsJson, Folder, RunId, note
from plait.cli.running import Decider, Number, carry_out
from plait.cli.worker import TemporalAddress
from plait_engine.values import Json, as_text, from_json

if TYPE_CHECKING:
    from plait.project import Project
    from plait.results import Pending
    from plait.runs import Run


def read_answer(text: str, schema: Json) -> Json:
    """JSON if that fits, else text. A form with one field takes that field's value alone."""
    from plait_engine.schemas import fault_in_value

    readings: list[Json] = [text]
    with suppress(ValueError):
        readings.insert(0, from_json(text))
    fields = schema.get("properties", {})
    if len(fields) == 1 and not isinstance(readings[0], dict):
        readings = [dict.fromkeys(fields, reading) for reading in readings]
    return next((reading for reading in readings if not fault_in_value(reading, schema)), readings[0])


def answer(
    run_id: RunId,
    path: Annotated[str, typer.Argument(metavar="PATH", help="The path of the node that asks.")],
    value: Annotated[str, typer.Argument(help="JSON, or else text. For a form of one field, its value.")],
    by: Decider = None,
    number: Number = None,
    folder: Folder = Path(),
    temporal: TemporalAddress = None,
    as_json: AsJson = False,
) -> int:
    """Answer a question, and carry the run on. To decline it, use `reject`."""

    def begin(project: "Project") -> "Run":
        pending = project.trace(run_id).pending.get(path)
        schema = pending.start.data if pending and pending.start.kind == "question" else {}
        return project.decide(run_id, path, "answer", data=read_answer(value, schema), by=by, number=number)

    return carry_out(folder, begin, temporal, as_json, reads=run_id)


def ask_question(
    project: "Project", run_id: str, pending: "Pending", read: Callable[[str], str]
) -> "Run | None":
    """None if they leave it for later."""
    note(f"\n{pending.path}: {pending.message}")
    word = None
    while word is None:
        typed = read("[a]nswer / [d]ecline / [l]ater? ").lower()
        word = next(
            (word for word in ("answer", "decline", "later") if typed and word.startswith(typed)), None
        )
    if word == "later":
        return None
    if word == "decline":
        return project.decide(run_id, pending.path, "reject", number=pending.number)
    schema, data = pending.data, {}
    if "properties" not in schema:
        data = _ask_field("Answer", schema, True, read)[0]
    for name, field in schema.get("properties", {}).items():
        for given in _ask_field(name, field, name in schema.get("required", ()), read):
            data[name] = given
    return project.decide(run_id, pending.path, "answer", data=data, number=pending.number)


def _ask_field(name: str, schema: Json, required: bool, read: Callable[[str], str]) -> list[Json]:
    """The value alone in a list, or nothing for an optional field that they left empty."""
    from plait.cli.output import inert
    from plait_engine.schemas import fault_in_value

    hints = [
        schema.get("description"),
        " | ".join(map(as_text, schema.get("enum", ()))) or schema.get("type"),
    ]
    hints.append(
        f"default {as_text(schema['default'])}" if "default" in schema else None if required else "optional"
    )
    while True:
        typed = read(inert(f"{schema.get('title', name)} ({'; '.join(map(as_text, filter(None, hints)))}): "))
        if not typed and ("default" in schema or not required):
            return [schema["default"]] if "default" in schema else []
        value = read_answer(typed, schema)
        if not (fault := fault_in_value(value, schema)):
            return [value]
        note(f"That does not fit: {fault}")


COMMANDS: dict[str, Callable[..., int]] = {"answer": answer}
