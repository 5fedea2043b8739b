"""What a node can do to the world, as far as its files tell."""

from collections.abc import Iterable
from typing import Literal, TypeAlias

from plait.diffing.fields import kind_of
from plait_engine.fields import Effect as EffectMarker
from plait_engine.language import tr
from plait_engine.node import marked
from plait_engine.planning import Plan, PlannedNode
from plait_engine.planning.offering import offers_at, plans_under
from plait_resources.settings import Settings
from plait_resources.tools.names import GROUPS, built_ins

# A tool that states nothing writes, unless its server says otherwise when it is first called.
Effect: TypeAlias = Literal["readonly", "unstated", "write", "destructive"]
RANKS: dict[str | None, int] = {"readonly": 0, None: 1, "unstated": 1, "write": 2, "destructive": 3}


def what_it_does(effect: str | None) -> str:
    """To follow a name, for one that may do more than read."""
    does = {"write": tr("writes"), "destructive": tr("is destructive")}
    return does.get(effect or "", tr("may write"))


def effect_of_tool(tool: str, settings: Settings) -> Effect:
    group = tool.partition(".")[0]
    if settings.bases_for(tool):
        return "readonly"
    if group in GROUPS and group not in settings.mcp.servers:
        return "readonly" if all(found.read_only for found in built_ins(tool)) else "write"
    return "unstated"


def loops_around(planned: PlannedNode) -> list[str]:
    """The frames around a node whose bodies repeat."""
    return [frame.id for frame in planned.containers() if frame.body and frame.body.variables]


class Effects:
    """For the nodes of these plans, and of those that they call."""

    def __init__(self, settings: Settings, *plans: Plan) -> None:
        self.settings = settings
        users = ((plan, node) for root in plans for plan in plans_under(root) for node in plan.nodes.values())
        self._offers = {node: offers_at(plan, node) for plan, node in users if node.skills}
        self._of_plans: dict[Plan, Effect] = {}

    def of(self, planned: PlannedNode) -> Effect:
        """A frame has none of its own. A call has the strongest of what it calls."""
        kind, data = kind_of(planned), planned.data
        if planned.callee:
            return self._of_plan(planned.callee)
        if planned.skills and kind.type_name != "agent":
            return _strongest(self.writing_skills(planned).values())
        for key in marked(kind, EffectMarker):
            if data.get(key) in ("readonly", "write", "destructive"):
                stated: Effect = data[key]
                return stated
        if planned.reading.node is None or kind.action(data) is None:
            return "readonly"
        return effect_of_tool(data["tool"], self.settings) if kind.type_name == "tool" else "write"

    def writes(self, planned: PlannedNode) -> bool:
        return self.of(planned) != "readonly"

    def _of_plan(self, plan: Plan) -> Effect:
        if plan not in self._of_plans:
            self._of_plans[plan] = _strongest(map(self.of, plan.nodes.values()))
        return self._of_plans[plan]

    def writing_skills(self, planned: PlannedNode) -> dict[str, Effect]:
        if planned.data.get("only_choose"):
            return {}
        offers = (offer for offer in self._offers.get(planned, ()) if not offer.only_reads)
        return {offer.skill.name: offer.skill.side_effect or "unstated" for offer in offers}


def _strongest(effects: Iterable[Effect]) -> Effect:
    least: Effect = "readonly"
    return max((least, *effects), key=RANKS.__getitem__)
