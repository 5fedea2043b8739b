"""The tools that an agent is told of in a test, where no server can be asked."""

from collections.abc import Iterable, Sequence

from plait.testing.answers import Entry, Offer
from plait_engine.scheduling import StepOrder
from plait_engine.tool_ports import Described
from plait_resources.settings import Settings
from plait_resources.tools.names import GROUPS, built_ins


def offers(
    order: StepOrder, entry: Entry | None, script: Iterable[tuple[str, Sequence[Entry]]], settings: Settings
) -> list[Described]:
    """Those that the agent names, and for `server.*` those that the script does. An unknown one may write."""
    wanted, stated = order.request["tools"], (entry and entry.tools) or {}
    found = {name: Offer(effect="write") for name in wanted if not name.endswith("*")}
    called = (call.tool for _, entries in script for one in entries for call in one.calls)
    for name in stated if entry else called:
        if f"{name.partition('.')[0]}.*" in wanted:
            found[name] = Offer(effect="write")
    for name in [*wanted, *found]:
        group = name.partition(".")[0]
        if settings.bases_for(name) and name in found:
            found[name] = Offer(effect="readonly")
        elif group in GROUPS and group not in settings.mcp.servers:
            for tool in built_ins(name):
                effect = "readonly" if tool.read_only else "write"
                found[tool.name] = Offer.model_validate(
                    {"effect": effect, "parameters": tool.info().input_schema}
                )
    found |= {name: offer for name, offer in stated.items() if name in found}
    return [
        Described(name=name, description="", parameters=offer.parameters, effect=offer.effect)
        for name, offer in found.items()
    ]
