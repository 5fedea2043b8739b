"""Skills as an agent's tools: a few from the start, and others once a search or a skill leads to them."""

from functools import partial

from plait_engine.errors import Failure
from plait_engine.node import Context
from plait_engine.planning.offers import Offer
from plait_engine.skills import RouteReply, RouteRequest
from plait_engine.values import Json, as_text, excerpt
from plait_nodes.agent_calls import Caller, NotMade
from plait_nodes.ladder import Ladder
from plait_nodes.procedure import EVERY, inputs_for

PREFIX = "skill."
SEARCH = "search_skills"
FOUND = 5
_QUERY = {"type": "string", "description": "The task, in the user's own words and language."}


class AgentSkills:
    """`named` are the entries of the agent's `skills`, and `unasked` those of its `auto_approve`."""

    def __init__(self, context: Context, caller: Caller, named: list[str], unasked: list[str]) -> None:
        self._context, self._caller, self._unasked = context, caller, unasked
        self._uses = uses = context.skills()
        # The sensitive skills whose data may be in the conversation, and so in any argument.
        self._known = set(uses.knows)
        resident = [name for entry in named if (name := entry.partition("@")[0]) in uses.keys]
        self._searchable = [name for name in uses.keys if name not in resident and name not in uses.followers]
        for name in resident:
            self._offer(name)
        if self._searchable:
            parameters = {"type": "object", "properties": {"query": _QUERY}, "required": ["query"]}
            purpose = (
                f"Searches {len(self._searchable)} more skills, and makes those that fit callable. "
                "Use it whenever none of your tools fits the task."
            )
            caller.add(SEARCH, purpose, parameters, self._search)

    def _offer(self, name: str) -> str:
        offer = self._uses.offer(self._uses.keys[name])
        skill = offer.skill
        hints = (("Use it for", skill.examples), ("Not for", skill.counter_examples))
        purpose = "\n".join(
            [skill.description, *(f"{lead}: {' | '.join(some[:3])}" for lead, some in hints if some)]
        )
        self._caller.add(PREFIX + name, purpose, offer.inputs, partial(self._use, offer), checked=False)
        return f"- {PREFIX}{name}: {excerpt(skill.description, 300)}"

    async def _search(self, args: dict[str, Json]) -> str:
        request = RouteRequest(text=args["query"], skills=self._searchable, top=FOUND)
        reply: RouteReply = await self._context.step("route", request, "readonly")
        found = [
            self._offer(match["name"]) for match in reply["matches"] if match["name"] in self._searchable
        ]
        return (
            "\n".join(["You can now call these. Use one only if it fits:", *found])
            if found
            else "No skill fits."
        )

    async def _use(self, offer: Offer, given: dict[str, Json]) -> str:
        uses, name = self._uses, offer.skill.name
        leaks = (uses.offers.leak(source, sink) for source in self._known for sink in offer.reaches)
        if leak := min(filter(None, leaks), default=None):
            self._caller.remark(f"'{name}' was not called: {leak}.")
            raise NotMade(f"This call was refused, and always will be in this conversation: {leak}.")
        try:
            args = inputs_for(offer, given)
            index = uses.begin_another({"skill": name, "args": args})
            # Even an error message may hold what it read.
            self._known |= offer.yields
            unasked = (EVERY,) * (PREFIX + name in self._unasked)
            climbed = await Ladder(self._context, uses, "agent", unasked, index).climb(offer, args)
        except Failure as failure:
            raise NotMade(str(failure)) from None
        outcome, skill = climbed.outcome, climbed.by.skill
        if outcome.status == "rejected":
            self._caller.rejected.append(PREFIX + name)
            raise NotMade(f"A person rejected this. Do not try it another way. {outcome.note or ''}".strip())
        lines = [as_text(outcome.value) if skill.brief is None else climbed.brief, outcome.note]
        names = (key.partition("@")[0] for key in skill.can_trigger) if climbed.is_own else ()
        if followers := [self._offer(follower) for follower in names if follower in uses.keys]:
            lines += ["These often come next, and you can now call them:", *followers]
        return "\n".join(filter(None, lines))
