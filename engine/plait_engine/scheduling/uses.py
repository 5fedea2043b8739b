"""Runs a skill for a node. Each use is a span of its own, inside the node's, and sees nothing around it."""

from collections import Counter
from collections.abc import Callable, Hashable
from hashlib import sha256

from msgspec import Struct, structs

from plait_engine import limits
from plait_engine.errors import Failure
from plait_engine.events import NodeEnded, NodeStarted, PassStarted
from plait_engine.expressions import Variables
from plait_engine.node import ERROR_ROUTE, Node
from plait_engine.paths import prefix_inside
from plait_engine.planning.offers import Offer
from plait_engine.planning.plan import SKILL, use_of
from plait_engine.scheduling.instance import Instance
from plait_engine.scheduling.regions import Stopped
from plait_engine.trace import Question, Span, Step
from plait_engine.values import Json, identity


class Unmet(Failure):
    """A precondition does not hold, so the skill did not run."""


class Used(Struct, frozen=True):
    """How a use ended. It was `refused` if a person said no to anything in it."""

    end: NodeEnded
    wrote: bool
    refused: bool


def _wrote(span: Span) -> bool:
    entries = (entry for one in (span, *span.walk()) for entry in one.activity)
    return any(type(entry) is Step and entry.wrote for entry in entries)


def _refused(span: Span) -> bool:
    entries = (entry for one in (span, *span.walk()) for entry in one.activity)
    return any(type(one) is Question and one.answer and one.answer.choice == "reject" for one in entries)


class _Use(Instance):
    __slots__ = ("failure", "shown")
    shown: dict[str, Json]
    failure: Failure

    def start(self, visible: Variables) -> None:
        self.visible, self.failure = visible, Failure("", final=True)
        self.host.emit(NodeStarted(self.path, self.host.now(), SKILL, self.shown))

    @property
    def is_spent(self) -> bool:
        """Only a workflow can try again after a write, since it goes on from the node that failed."""
        span = self.host.trace.spans[self.path]
        return self.failure.final or _refused(span) or (self.planned.callee is None and _wrote(span))

    def may_retry(self, failure: Failure) -> bool:
        self.failure = failure
        return super().may_retry(failure) and not self.is_spent


class SkillUses:
    """The skills of one attempt of one node. `keys` has those that it may name, by name."""

    def __init__(self, instance: Instance) -> None:
        self._instance, self._host = instance, instance.host
        self._span = self._host.trace.spans[instance.path]
        self._turns: Counter[Hashable] = Counter()
        self.offers = instance.outer.scheduler.offers
        self.keys = instance.planned.skills
        # Those that only another's `can_trigger` leads to, and those whose data the node has been given.
        self.followers, self.knows = instance.planned.followers, instance.planned.knows

    def offer(self, key: str) -> Offer:
        """A conversation, or a run with its re-runs, keeps the version that it draws."""
        trace, family = self._host.trace, self.offers.families.get(key)
        if not (family and family.shares):
            return self.offers.current(key)
        drawn = sha256(f"{trace.session or trace.family} {key}".encode()).digest()
        return self.offers.drawn(key, int.from_bytes(drawn[:4]) / 2**32 * 100)

    def is_running(self, name: str) -> bool:
        """Whether this node is inside a use of that skill, or so deep in others that none may be added."""
        around = [span.input["skill"] for span in self._host.trace.lineage(self._span.path) if is_use(span)]
        return name in around or len(around) >= limits.CALL_DEPTH

    def reader(self) -> str:
        """A skill that this is, or is inside, and that says that it only reads."""
        uses = (span.input for span in self._host.trace.lineage(self._span.path) if is_use(span))
        skills = (self.offers.versions[f"{use['skill']}@{use['version']}"].skill for use in uses)
        return next((skill.name for skill in skills if skill.side_effect == "readonly"), "")

    @property
    def has_begun(self) -> bool:
        return None in (self._span.passes or ())

    def begin(self, choice: dict[str, Json]) -> dict[str, Json]:
        """For a node that uses one skill. An earlier attempt's choice stands, since it may have written."""
        if not self.has_begun:
            self._enter(None, choice)
        return (self._span.passes or {})[None]

    def begin_another(self, choice: dict[str, Json]) -> int:
        """For a node that uses many. A call that an earlier attempt made too takes up where that left off."""
        self._turns[key := identity(choice)] += 1
        choice, passes = choice | {"turn": self._turns[key]}, self._span.passes or {}
        for index, earlier in passes.items():
            if index is not None and earlier == choice:
                return index
        self._enter(index := len(passes), choice)
        return index

    def _enter(self, index: int | None, choice: dict[str, Json]) -> None:
        if self._instance.region.cause is not None:
            raise Stopped
        self._host.emit(PassStarted(self._span.path, self._host.now(), index, choice))

    async def use(
        self,
        index: int | None,
        offer: Offer,
        args: dict[str, Json],
        procedure: Node,
        fallback: Callable[[bool], str | None],
    ) -> Used:
        """Runs `procedure` as the skill. `fallback` says what follows a failure, given whether it wrote."""
        instance, skill, spans = self._instance, offer.skill, self._host.trace.spans
        prefix = prefix_inside(instance.path, index)
        span = spans.get(path := prefix + skill.name)
        if not (span and span.settled and (end := span.end)):
            # One that began before a stop may hold a write, which has to be settled.
            if instance.region.cause is not None and (span is None or span.end):
                raise Stopped
            planned, outer = use_of(offer), instance.outer
            scope = outer.scheduler.open_scope(
                planned.scope, outer.file, prefix, Variables(), outer.boundary, instance.region
            )
            use = _Use(scope, planned, path)
            use.node, use.guards = (
                procedure.model_copy(update={"timeout": instance.node.timeout}),
                instance.guards,
            )
            use.shown = {"skill": skill.name, "version": skill.version, "args": args}
            end = await use.run(scope.variables)
            if end.status == "failed":
                end = _failed(
                    use, end, None if _refused(spans[path]) else fallback(_wrote(spans[path])), index
                )
            self._host.emit(end)
            if end.status == "cancelled":
                raise Stopped
        return Used(end, _wrote(spans[path]), _refused(spans[path]))


def _failed(use: _Use, end: NodeEnded, fallback: str | None, index: int | None) -> NodeEnded:
    """With the error route, a failure stands: no retry around it tries that skill again."""
    stands = fallback or index is not None or use.is_spent
    value = {"fallback": fallback, "unmet": isinstance(use.failure, Unmet)}
    return structs.replace(end, value=value, route=ERROR_ROUTE if stands else None)


def is_use(span: Span) -> bool:
    """Whether a span is a skill's own, and not that of the node around it."""
    return span.type == SKILL and isinstance(span.input, dict) and "version" in span.input
