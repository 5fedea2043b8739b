"""What an edit makes stale, and what comes after a span."""

from collections import defaultdict
from collections.abc import Iterable

from plait_engine.fields import Body
from plait_engine.node import Node, marked
from plait_engine.paths import segments
from plait_engine.planning import Plan, PlannedNode
from plait_engine.planning.offering import offers_at
from plait_engine.planning.offers import as_kept
from plait_engine.planning.plan import TRIGGER
from plait_engine.values import equal

_PREVIOUS = "previous"


def stale_nodes(plan_as_it_ran: Plan, plan_now: Plan) -> set[str]:
    """The ids of new and edited nodes, and of all that is downstream of them."""
    then, now = plan_as_it_ran, plan_now
    edited = [
        name
        for name, planned in now.nodes.items()
        if _differs(then.nodes.get(name), planned) or _skills_differ(then, now, name)
    ]
    # Such a container gives another value, while some of its body may stand.
    touched = [
        owner.id for name, gone in then.nodes.items() if name not in now.nodes and (owner := gone.scope.owner)
    ]
    readers = defaultdict(list)
    for link in now.links:
        if link.source != TRIGGER:
            readers[link.source].append(link)
        elif not equal((then.inputs or {}).get(link.part or ""), (now.inputs or {}).get(link.part or "")):
            edited.append(link.target)
    stale: set[str] = set()
    wholly: set[str] = set()
    while edited or touched:
        is_whole = bool(edited)
        planned = now.nodes.get((edited or touched).pop())
        if planned is None or planned.id in (wholly if is_whole else stale):
            continue
        body = planned.body.nodes if planned.body else []
        if is_whole:
            wholly.add(planned.id)
            edited += (inner.id for inner in body)
        elif planned.body and _PREVIOUS in planned.body.variables:
            edited += _readers_of_previous(body)
        if planned.id not in stale:
            stale.add(planned.id)
            touched += [planned.scope.owner.id] if planned.scope.owner else []
            edited += (link.target for link in readers[planned.id] if link.kind != "result")
    return stale


def _differs(then: PlannedNode | None, now: PlannedNode) -> bool:
    if then is None or sorted(then.routes_in) != sorted(now.routes_in) or _owner(then) != _owner(now):
        return True
    if now.callee and then.callee and _callee_differs(then.callee, now.callee):
        return True
    if then.data is now.data:
        return False
    ignored = {"description", *marked(now.reading.node_type or Node, Body)}
    keys = (then.data.keys() | now.data.keys()) - ignored
    return not all(
        key in then.data and key in now.data and equal(then.data[key], now.data[key]) for key in keys
    )


def _skills_differ(then: Plan, now: Plan, name: str) -> bool:
    """A plan that was made without its skills, as the editor's quick ones are, cannot tell."""
    if not (then.nodes[name].skills and now.nodes[name].skills):
        return False
    old, new = offers_at(then, then.nodes[name]), offers_at(now, now.nodes[name])
    return len(old) != len(new) or any(
        as_kept(was.skill) != as_kept(one.skill)
        or (was.plan and one.plan and _callee_differs(was.plan, one.plan))
        for was, one in zip(old, new, strict=True)
    )


def _callee_differs(then: Plan, now: Plan) -> bool:
    pairs, seen = [(then, now)], {now}
    for old, new in pairs:
        if old.document.text != new.document.text and not equal(old.document.data, new.document.data):
            return True
        for name, planned in new.nodes.items():
            if planned.callee and planned.callee not in seen and (earlier := old.nodes[name].callee):
                seen.add(planned.callee)
                pairs.append((earlier, planned.callee))
    return False


def _owner(planned: PlannedNode) -> str | None:
    return planned.scope.owner.id if planned.scope.owner else None


def _readers_of_previous(body: Iterable[PlannedNode]) -> Iterable[str]:
    for planned in body:
        if any(_PREVIOUS in operand for need in planned.needs for operand in need):
            yield planned.id
        elif planned.body and _PREVIOUS not in planned.body.variables:
            yield from _readers_of_previous(planned.body.nodes)


class Onward:
    """Says which paths are at, inside or after `start`. Where that names no pass, it means every pass."""

    def __init__(self, plan: Plan, start: str) -> None:
        # For each segment: its node's id and pass, the nodes after it, and whether passes follow each other.
        wanted = segments(start)
        self._levels = [
            (name, index, _after(planned), planned.body is not None and _PREVIOUS in planned.body.variables)
            for (name, index), planned in zip(wanted, plan.along(name for name, _ in wanted), strict=False)
        ]
        self.exists = len(self._levels) == len(wanted)

    def __contains__(self, path: str) -> bool:
        for (name, index), (wanted, wanted_index, after, in_turn) in zip(
            segments(path), self._levels, strict=False
        ):
            if name != wanted:
                return name in after
            if index is not None and wanted_index is not None and index != wanted_index:
                return in_turn and index > wanted_index
        return True


def _after(planned: PlannedNode) -> set[str]:
    found, waiting = set(), [planned]
    while waiting:
        for dependant in waiting.pop().dependants:
            if dependant.id not in found:
                found.add(dependant.id)
                waiting.append(dependant)
    return found
