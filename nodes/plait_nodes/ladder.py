"""Uses a skill, and after a failure climbs the ladder in its file: other skills, a default, a person.

It always ends, since no skill is tried twice. It stops at a rejection, and after a write it only reads.
"""

from collections.abc import Iterator
from functools import partial

from msgspec import Struct

from plait_engine.errors import Failure
from plait_engine.node import Context, Outcome
from plait_engine.planning.offers import Offer
from plait_engine.scheduling.uses import SkillUses
from plait_engine.schemas import fault_in_value
from plait_engine.skills import Rung
from plait_engine.values import Json, excerpt
from plait_nodes.procedure import Chooser, Procedure, brief_of, inputs_for

_RUNG_NAMES = {"skill": "skill", "default": "default", "human": "person"}


class Climbed(Struct, frozen=True):
    """`by` is the last skill, and `args` what it was given. A default or a person's answer is not its own."""

    outcome: Outcome
    by: Offer
    args: dict[str, Json]
    is_own: bool = True

    @property
    def brief(self) -> str:
        return brief_of(self.by.skill, self.args, self.outcome.value)


class Ladder:
    """`index` is the node's pass. An agent's `unasked` is for the first skill alone."""

    def __init__(
        self,
        context: Context,
        uses: SkillUses,
        chooser: Chooser,
        unasked: tuple[str, ...] = (),
        index: int | None = None,
    ) -> None:
        self._context, self._uses, self._index = context, uses, index
        self._unasked, self._chooser = unasked, chooser
        self._tried: set[str] = set()
        self._failures: list[str] = []
        self._wrote = False
        # The rungs still to come, the next one last, each with the skill whose file has it and its inputs.
        self._rungs: list[tuple[Rung, Offer, dict[str, Json]]] = []

    async def climb(self, first: Offer, args: dict[str, Json]) -> Climbed:
        """`args` are from `inputs_for`. Raises `Failure` if no rung gives an answer."""
        if self._uses.is_running(first.skill.name):
            message = f"The skill '{first.skill.name}' is not used inside itself, or so deep inside others."
            raise Failure(message, final=True)
        offer: Offer | None = first
        replaces = ""
        while offer is not None:
            self._tried.add(offer.skill.name)
            self._rungs += [
                (rung, offer, args) for rung in reversed(offer.skill.ladder) if rung.kind != "retry"
            ]
            unasked = () if self._chooser == "agent" and offer is not first else self._unasked
            procedure = Procedure.of(offer, args, unasked, self._chooser, replaces)
            replaces = offer.skill.name if offer.skill.side_effect == "destructive" else replaces
            used = await self._uses.use(self._index, offer, args, procedure, partial(self._foresee, first))
            end, self._wrote = used.end, self._wrote or used.wrote
            if end.status == "rejected":
                return Climbed(Outcome(end.value, "else", "rejected", self._note(end.note)), offer, args)
            if end.status == "failed":
                self._failures.append(f"The skill '{offer.skill.name}' failed. {end.note}")
            elif offer is not first and (misfit := _misfit(end.value, first)):
                self._failures.append(
                    f"The skill '{offer.skill.name}' gave a result that cannot stand in: {misfit}."
                )
            else:
                instead = None if offer is first else f"'{offer.skill.name}' answered in its place."
                return Climbed(Outcome(end.value, note=self._note(instead, end.note)), offer, args)
            found = None if used.refused else next(self._usable(first, self._wrote), None)
            if found is None:
                break
            place, rung, owner, args = found
            del self._rungs[place:]
            if rung.kind != "skill":
                return Climbed(await self._last_resort(rung, owner, first, args), owner, args, is_own=False)
            offer = self._uses.offer(rung.skill)
            args = inputs_for(offer, args)
        raise Failure(" ".join(self._failures), final=end.route is not None or end.status != "failed")

    def _usable(self, first: Offer, wrote: bool) -> Iterator[tuple[int, Rung, Offer, dict[str, Json]]]:
        for place in reversed(range(len(self._rungs))):
            rung, owner, args = self._rungs[place]
            if rung.kind == "skill":
                other = self._uses.offer(rung.skill)
                name = other.skill.name
                if name in self._tried or self._uses.is_running(name) or (wrote and not other.only_reads):
                    continue
                try:
                    inputs_for(other, args)
                except Failure:
                    continue
            elif rung.kind == "default" and owner is not first and _misfit(rung.value, first):
                continue
            yield place, rung, owner, args

    def _foresee(self, first: Offer, wrote: bool) -> str | None:
        return next(
            (_RUNG_NAMES[rung.kind] for _, rung, _, _ in self._usable(first, wrote or self._wrote)), None
        )

    async def _last_resort(self, rung: Rung, owner: Offer, first: Offer, args: dict[str, Json]) -> Outcome:
        if rung.kind == "default":
            return Outcome(rung.value, note=self._note("This is its default answer."))
        prompt = (
            owner.skill.human_fallback_prompt
            or f"Do what '{first.skill.name}' could not, and give the result."
        )
        written = "It has already written something. Check that before you repeat it." * self._wrote
        lines = [prompt, *self._failures, written, f"Its inputs: {excerpt(args, 2000)}"]
        schema = first.skill.output_schema or {"type": "string"}
        answer = await self._context.question("\n".join(filter(None, lines)), schema)
        if answer.choice != "answer":
            raise Failure(self._note("A person declined to take over.", answer.comment) or "", final=True)
        return Outcome(answer.data, note=self._note("A person gave this answer."))

    def _note(self, *more: str | None) -> str | None:
        return " ".join(filter(None, (*self._failures, *more))) or None


def _misfit(value: Json, wanted: Offer) -> str | None:
    schema = wanted.skill.output_schema
    return None if schema is None else fault_in_value(value, schema)
