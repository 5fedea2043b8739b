"""Follows what sensitive skills give through nodes, bodies, calls and other skills, to where it can get.

Whatever a node reads may be in its value. Deciding on a secret, as a condition does, passes none of it on.
"""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple, TypeAlias

from plait_engine.expressions import Formula
from plait_engine.fields import CalleeInputs
from plait_engine.language import tr
from plait_engine.planning.offering import offers_at, skill_field
from plait_engine.planning.offers import Offer
from plait_engine.planning.plan import TRIGGER, Plan, PlannedNode, Reader, Scope
from plait_engine.skills import Skill

# Each skill whose data a value may hold, with the key of the value that holds it, or None for any.
Marks: TypeAlias = frozenset[tuple[str | None, Offer]]
# Data from the first skill gets to the second.
Meeting: TypeAlias = tuple[Offer, Offer]

# In a conversation, what one turn remembers is the next one's input, and may be in any later reply.
MEMORY, HISTORY = "memory", "history"
_CLEAN: Marks = frozenset()
# Stands for whatever an agent may come to know, to learn where a skill's inputs can go.
_PROBE = Offer(Skill(name="", description="", file=""))


def _anywhere(sources: Iterable[Offer]) -> Marks:
    return frozenset((None, source) for source in sources)


def _sources(marks: Marks) -> frozenset[Offer]:
    return frozenset(source for _, source in marks)


class _Effect(NamedTuple):
    """The marks of a node's value, those that only its error message may have, and the meetings in it."""

    value: Marks
    errors: Marks
    meetings: list[Meeting]


@dataclass
class _Visit:
    """One workflow with one set of marked inputs. All that its nodes give is marked with its `owner`."""

    plan: Plan
    inputs: Marks
    owner: Marks
    values: defaultdict[str, Marks] = field(default_factory=lambda: defaultdict(frozenset))
    errors: defaultdict[str, Marks] = field(default_factory=lambda: defaultdict(frozenset))
    meetings: dict[Meeting, PlannedNode] = field(default_factory=dict)
    outputs: Marks = _CLEAN

    @property
    def size(self) -> int:
        return sum(map(len, (*self.values.values(), *self.errors.values(), self.meetings, self.outputs)))

    @property
    def any_error(self) -> Marks:
        return _CLEAN.union(*self.errors.values())

    def read(self, reader: Reader, formula: Formula, variables: dict[str, Marks]) -> Marks:
        """By the key of the field under which each is read."""

        def marks_of(name: str) -> Marks:
            if name in variables:
                return variables[name]
            return self.errors[name] if (name, "failed") in reader.sees else self.values[name]

        return frozenset(
            (keys[0] if keys and isinstance(keys[0], str) else None, source)
            for keys, mention in formula.mentions
            for part, source in marks_of(mention.name)
            if None in (part, mention.key) or part == mention.key
        )


class Flows:
    """Visits are made again until none learns more, which also settles loops and rings of skills."""

    def __init__(self, root: Plan) -> None:
        self.root, self.offers = root, root.skills
        self.visits: dict[tuple[Plan, Marks, Marks], _Visit] = {}

    def check(self) -> None:
        if not any(offer.skill.sensitivity for offer in self.offers.every()):
            return
        top, known = self.visit(self.root, _CLEAN, _CLEAN), None
        while known != (known := (len(self.visits), sum(visit.size for visit in self.visits.values()))):
            for visit in list(self.visits.values()):
                self.follow(visit)
            if MEMORY in (self.root.inputs or ()):
                kept = (source for part, source in top.outputs if part == MEMORY)
                top.inputs |= {(name, source) for source in kept for name in (MEMORY, HISTORY)}
            for offer in self.offers.every():
                marks, errors, meetings = self.use(self.offers.with_fallbacks([offer]), _anywhere([_PROBE]))
                offer.yields = _sources(marks | errors) - {_PROBE}
                offer.reaches = frozenset(sink for source, sink in meetings if source is _PROBE)
        reported = set()
        for (source, sink), planned in top.meetings.items():
            giver, taker = pair = source.skill.name, sink.skill.name
            if (leak := self.offers.leak(source, sink)) and pair not in reported:
                reported.add(pair)
                message = tr(
                    "{leak}, yet that data can reach it through '{node}'. Keep it out, or add {{from: "
                    "{giver}, to: {taker}}} to 'skills.allow_flows' in plait.yaml.",
                    leak=leak,
                    node=planned.id,
                    giver=giver,
                    taker=taker,
                )
                self.root.report(planned.keys, "sensitive-flow", message, planned.id)
        self.root.problems.sort(key=lambda problem: (problem.line, problem.column, problem.message))

    def visit(self, plan: Plan, inputs: Marks, owner: Marks) -> _Visit:
        if (plan, inputs, owner) not in self.visits:
            self.visits[plan, inputs, owner] = _Visit(plan, inputs, owner)
        return self.visits[plan, inputs, owner]

    def follow(self, visit: _Visit) -> None:
        plan, given = visit.plan, {TRIGGER: visit.inputs}
        self.follow_scope(visit, plan.top, given)
        if plan.outputs is None:
            parts = {leaf.id: visit.values[leaf.id] for leaf in plan.top.leaves}
        else:
            parts = {name: visit.read(one, one.formula, given) for name, one in plan.outputs.items()}
        visit.outputs |= {(name, source) for name, marks in parts.items() for _, source in marks}

    def follow_scope(self, visit: _Visit, scope: Scope, variables: dict[str, Marks]) -> None:
        for planned in scope.order:
            read, given = _CLEAN, _CLEAN
            for node_field, formula in planned.reading.filled:
                marks = visit.read(planned, formula, variables)
                read |= _anywhere(_sources(marks))
                given |= marks if node_field.marker(CalleeInputs) else _CLEAN
            value, errors, meetings = self.effect(visit, planned, read, given)
            if body := planned.body:
                inner = variables | {name: read for name in body.variables if name != "index"}
                if "previous" in body.variables:
                    inner["previous"] |= visit.values[planned.id]
                self.follow_scope(visit, body, inner)
                outputs = (
                    [visit.read(body.output, body.output.formula, inner)]
                    if body.output
                    else [visit.values[leaf.id] for leaf in body.leaves]
                )
                value |= _anywhere(source for marks in outputs for _, source in marks)
                errors = errors.union(*(visit.errors[one.id] for one in body.nodes))
                errors |= visit.read(body.exit, body.exit.formula, inner) if body.exit else _CLEAN
            visit.values[planned.id] |= value | visit.owner
            visit.errors[planned.id] |= _anywhere(_sources(visit.values[planned.id])) | read
            visit.errors[planned.id] |= _anywhere(_sources(errors))
            for meeting in meetings:
                visit.meetings.setdefault(meeting, planned)

    def effect(self, visit: _Visit, planned: PlannedNode, read: Marks, given: Marks) -> _Effect:
        if planned.callee:
            inner = self.visit(planned.callee, given, visit.owner)
            return _Effect(inner.outputs, inner.any_error, list(inner.meetings))
        if not (planned.skills and (field := skill_field(planned))):
            return _Effect(read, _CLEAN, [])
        offers = offers_at(visit.plan, planned)
        if not field[1].screens:
            value, errors, meetings = self.use(offers, given if field[1].version else read)
            return _Effect(value | read, errors, meetings)
        planned.knows |= _sources(read | visit.owner) - {_PROBE}
        value, errors, meetings = self.use(offers, frozenset(mark for mark in read if mark[1] is _PROBE))
        # A model is told of failures too.
        return _Effect(value | errors | read, _CLEAN, meetings)

    def use(self, offers: list[Offer], given: Marks) -> _Effect:
        sources, errors, meetings = set(_sources(given)), _CLEAN, list[Meeting]()
        for offer in offers:
            taken = frozenset((part, source) for part, source in given if part is None or offer.takes(part))
            meetings += [(source, offer) for source in _sources(taken)]
            own = [offer] * bool(offer.skill.sensitivity)
            sources.update(own)
            if offer.plan:
                inner = self.visit(offer.plan, taken, _anywhere(own))
                sources |= _sources(inner.outputs)
                errors |= inner.any_error
                meetings += inner.meetings
        return _Effect(_anywhere(sources), errors, meetings)
