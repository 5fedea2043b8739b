"""The reference page of the command line, made from the commands themselves."""

from collections.abc import Callable, Iterator
from typing import Any

import typer

from plait.cli import application

_OPENING = """\
# Commands

`plait commands` prints this page. The exit status is 0 for success, 1 for a failure, 2 for a bad file,
input or usage, and 3 for a run that waits for a person.
"""


def _cell(text: str) -> str:
    return " ".join(text.split()).replace("|", "\\|")


def _row(parameter: Any) -> str:
    if parameter.param_type_name == "argument":
        written = (parameter.metavar or parameter.name.upper()) + "…" * (parameter.nargs < 0)
        written = written if parameter.required else f"[{written}]"
    else:
        value = "" if parameter.is_flag else f" {parameter.metavar or parameter.name.upper()}"
        written = ", ".join([*parameter.opts, *parameter.secondary_opts]) + value
    has_default = parameter.default and type(parameter.default) in (str, int, float)
    default = f" Default: `{parameter.default}`." if has_default else ""
    return f"| `{_cell(written)}` | {_cell((parameter.help or '') + default)} |"


def _sections(name: str, command: Any) -> Iterator[str]:
    if inner := getattr(command, "commands", None):
        for word, one in inner.items():
            yield from _sections(f"{name} {word}", one) if not one.hidden else ()
        return
    rows = [_row(parameter) for parameter in command.params if not parameter.hidden]
    table = ["", "| | |", "|---|---|", *rows] if rows else []
    yield "\n".join([f"## {name}", "", " ".join((command.help or "").split()), *table, ""])


def commands() -> int:
    """Print every command and its options, as Markdown."""
    print(_OPENING, *_sections("plait", typer.main.get_command(application())), sep="\n", end="")
    return 0


COMMANDS: dict[str, Callable[..., int]] = {"commands": commands}
