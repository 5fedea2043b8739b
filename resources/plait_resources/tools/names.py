"""Finds built-in tools by name, and imports them only for a name that may be one of theirs."""

from typing import TYPE_CHECKING

from plait_engine.errors import listed, suggest
from plait_engine.language import tr

if TYPE_CHECKING:
    from plait_resources.builtin.tool import BuiltIn

GROUPS = ("json", "text", "date", "file")


def built_ins(tool: str) -> "list[type[BuiltIn]]":
    """The one with this name, or for `group.*` each of that group."""
    from plait_resources.builtin import BUILT_INS

    return [found for name, found in BUILT_INS.items() if tool in (name, f"{name.partition('.')[0]}.*")]


def built_in_problem(tool: str) -> str | None:
    """For a name in one of the `GROUPS`."""
    if built_ins(tool):
        return None
    names = [found.name for found in built_ins(f"{tool.partition('.')[0]}.*")]
    mend = suggest(tool, names, tr("There are {names}.", names=listed(names)))
    return tr("There is no built-in tool '{tool}'. {mend}", tool=tool, mend=mend)
