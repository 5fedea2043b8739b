"""Changes in what stands between a run and its writes: approvals, and the conditions around them."""

from collections import defaultdict
from collections.abc import Hashable, Iterator
from functools import cached_property

from plait.diffing.changes import Concern, quoted
from plait.diffing.effects import Effects
from plait.diffing.fields import Fields, kind_of, own_fields, syntax_of, template_meaning
from plait.diffing.gates import Gate, Gates
from plait.diffing.workflows import Comparison
from plait_engine.node import ERROR_ROUTE
from plait_engine.planning import PlannedNode
from plait_engine.values import Json, as_text, identity


def _leaves(value: Json, place: str = "") -> Iterator[tuple[str, Json]]:
    if isinstance(value, dict | list) and value:
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _leaves(item, f"{place}.{key}" if place else str(key))
    else:
        yield place, value


def _holes(value: Json) -> list[tuple[Hashable, ...]]:
    parts = template_meaning(value) if isinstance(value, str) else ()
    return [part for part in parts if isinstance(part, tuple)]


def _is_path(hole: tuple[Hashable, ...]) -> bool:
    return all(isinstance(word, tuple) or word in ("[", "]") or str(word).isdigit() for word in hole[1:])


def _arguments(planned: PlannedNode, fields: Fields) -> dict[str, Json]:
    action = kind_of(planned).action({**fields, "id": planned.id}) if planned.reading.node else None
    return dict(_leaves(action[1])) if action and action[1] else {}


def _unseen(arguments: dict[str, Json], approvals: dict[str, Fields]) -> dict[Hashable, str]:
    """The arguments that neither come from an approval nor are shown by one."""
    shown = [leaf for one in approvals.values() for _, leaf in _leaves([one.get("message"), one.get("data")])]
    holes = {hole for leaf in shown for hole in _holes(leaf)} | {(name,) for name in approvals}

    def is_seen(value: Json) -> bool:
        if any(identity(value) == identity(leaf) for leaf in shown if leaf is not None):
            return True
        return bool(used := _holes(value)) and all(
            hole in holes or (_is_path(hole) and any(hole[:end] in holes for end in range(1, len(hole))))
            for hole in used
        )

    return {
        (place, template_meaning(value) if isinstance(value, str) else identity(value)): place
        for place, value in arguments.items()
        if not is_seen(value)
    }


class Approvals:
    def __init__(self, found: Comparison, effects: Effects) -> None:
        self.found, self.effects = found, effects
        self.was, self.now = Gates(found.old, found.name).by_node, Gates(found.new).by_node

    def concerns(self) -> Iterator[Concern]:
        found = self.found
        freed: dict[frozenset[str], list[str]] = defaultdict(list)
        for name in (name for name in found.before if name in self.was and name in self.now):
            planned, was, now = found.new.nodes[name], self.was[name], self.now[name]
            if self.effects.writes(planned):
                yield from self._of_write(planned, was, now)
            elif was.nearest and not now.nearest:
                freed[was.nearest].append(name)
        for approvals, names in freed.items():
            message = f"These only read, and no longer wait for {quoted(approvals)}: {quoted(names)}."
            yield Concern("note", "read-unguarded", message, names[0])
        for name, change in found.nodes.items():
            if change.status == "changed" and change.edits:
                edited = {edit.field.partition(".")[0].partition("[")[0] for edit in change.edits}
                planned = found.new.nodes[name]
                yield from (self._of_approval if planned.is_approval else self._of_test)(planned, edited)

    def _of_write(self, planned: PlannedNode, was: Gate, now: Gate) -> Iterator[Concern]:
        name = planned.id
        lost = list(self._lost_approvals(name, was, now))
        yield from lost
        if not lost and (gained := now.approvals - was.approvals or (not was.nearest and now.nearest)):
            yield Concern("safer", "approval-gained", f"'{name}' is now behind {quoted(gained)}.", name)
        if was.nearest and now.nearest:
            yield from self._passes_covered(planned, was, now)
            if not lost and any(each in self.found.nodes for each in (name, *now.nearest, *was.nearest)):
                yield from self._data_shown(planned, was, now)
        if not lost and (tests := self._tests_in(was.routes - now.routes)):
            flipped = tests & {decider for decider, _ in now.routes}
            message = f"'{name}' writes, and no longer depends on {quoted(tests)}."
            if flipped:
                message = f"'{name}' writes, and is now on another route of {quoted(flipped)}."
            yield Concern("note" if now.nearest else "risk", "condition-lost", message, name)

    def _tests_in(self, routes: frozenset[tuple[str, str]]) -> set[str]:
        old = self.found.before, self.found.removed
        deciders = (name for name, key in routes if key and key != ERROR_ROUTE)
        return {name for name in deciders if not (old[0].get(name) or old[1][name]).is_approval}

    @staticmethod
    def _lost_approvals(name: str, was: Gate, now: Gate) -> Iterator[Concern]:
        others = now.optional - was.nearest - was.approvals
        may_be_weaker = not was.is_exact and (not now.nearest or others)
        if not (now.lets_more_through(was) or may_be_weaker):
            return
        lost = was.approvals - now.approvals
        if not now.nearest:
            message = (
                f"'{name}' is no longer behind {quoted(was.nearest or lost)}. It can run with no approval."
            )
        elif not lost <= now.nearest:
            left = f"It now waits for {'one of ' * bool(now.optional)}{quoted(now.nearest)}."
            message = f"'{name}' is no longer behind {quoted(lost)}. {left}"
        elif others:
            message = f"'{name}' can now be approved by {quoted(others)}, in place of {quoted(was.nearest)}."
        elif lost:
            message = f"'{name}' needed {quoted(was.approvals)}. Now one of {quoted(now.nearest)} is enough."
        else:
            least = min((one for one in now.options if not any(o <= one for o in was.options)), key=sorted)
            message = f"'{name}' can now run with only the approval of {quoted(least)}, which was not enough."
        yield Concern("risk", "approval-lost", message, name)

    def _passes_covered(self, planned: PlannedNode, was: Gate, now: Gate) -> Iterator[Concern]:
        """An approval that has left a loop is given once, for all of the loop's writes."""
        found = self.found
        if not (loops := [frame.id for frame in planned.containers() if frame.body and frame.body.variables]):
            return
        approvals = (found.before.get(name) or found.removed[name] for name in was.nearest)
        around_old = [{found.name(frame.id) for frame in approval.containers()} for approval in approvals]
        around_new = [{frame.id for frame in found.new.nodes[name].containers()} for name in now.nearest]
        for loop in loops:
            if all(loop in frames for frames in around_old) and not any(loop in f for f in around_new):
                message = f"'{planned.id}' was approved for each pass of '{loop}'. One approval now covers them all."
                yield Concern("risk", "approval-once", message, planned.id)

    def _data_shown(self, planned: PlannedNode, was: Gate, now: Gate) -> Iterator[Concern]:
        found, name = self.found, planned.id
        old, new = (
            _arguments(found.before[name], found.old_fields(found.before[name])),
            _arguments(planned, own_fields(planned)),
        )
        asked, asking = self._read_by(old, was), self._read_by(new, now)
        before = _unseen(old, {a: found.old_fields(found.before.get(a) or found.removed[a]) for a in asked})
        after = _unseen(new, {approval: own_fields(found.new.nodes[approval]) for approval in asking})
        hidden = [place for key, place in after.items() if key not in before]
        for place in hidden:
            value = as_text(new[place])
            message = f"'{name}' uses '{value}' as '{place}', which the approver of {quoted(now.nearest)} is not shown."
            yield Concern("risk", "approval-shows-other-data", message, name)
        for approval in sorted(a for a in asking & asked if found.new.nodes[a].data.get("editable")):
            ignored = {
                p
                for p in new
                if p not in hidden and _reads(old.get(p), approval) and not _reads(new[p], approval)
            }
            if ignored:
                message = f"'{name}' no longer takes {quoted(ignored)} from '{approval}', so the approver's edits are ignored."
                yield Concern("risk", "approval-edits-ignored", message, name)

    @staticmethod
    def _read_by(arguments: dict[str, Json], gate: Gate) -> frozenset[str]:
        read = {word for value in arguments.values() for hole in _holes(value) for word in hole}
        return gate.nearest | gate.approvals.intersection(read)

    def _of_approval(self, planned: PlannedNode, edited: set[str]) -> Iterator[Concern]:
        name, editable = planned.id, planned.data.get("editable")
        if "editable" in edited and editable and self.found.before[name].data.get("editable") is not True:
            message = f"'{name}' is now editable, so its approver can change the data that it passes on."
            yield Concern("risk", "approval-editable", message, name)
        elif "editable" in edited and not editable:
            yield Concern("safer", "approval-editable", f"'{name}' is no longer editable.", name)
        if edited & {"message", "data"}:
            yield Concern("note", "approval-reworded", f"'{name}' shows its approver something else.", name)

    def _of_test(self, planned: PlannedNode, edited: set[str]) -> Iterator[Concern]:
        name = planned.id
        if not any(syntax_of(kind_of(planned)).get(key) == "test" for key in edited):
            return
        unasked, approvals = self._decided_by[name]
        if unasked and approvals:
            message = f"The test of '{name}' changed. It decides when {quoted(unasked)} can write without {quoted(approvals)}."
            yield Concern("risk", "threshold-changed", message, name)
        elif unasked:
            message = f"The test of '{name}' changed. It decides when {quoted(unasked)} can write."
            yield Concern("note", "condition-changed", message, name)

    @cached_property
    def _decided_by(self) -> dict[str, tuple[list[str], list[str]]]:
        """For each changed decider: the writes without an approval, and the approvals, that hang on it."""
        found: dict[str, tuple[list[str], list[str]]] = defaultdict(lambda: ([], []))
        nodes = self.found.new.nodes
        for name, gate in self.now.items():
            planned = nodes[name]
            if planned.is_approval or (not gate.nearest and self.effects.writes(planned)):
                # A write that both routes lead to, one of them through an approval, is not among its gate's.
                for decider, _ in {*gate.routes, *planned.routes_in}:
                    if decider in self.found.nodes and name not in found[decider][planned.is_approval][-1:]:
                        found[decider][planned.is_approval].append(name)
        return found


def _reads(value: Json, approval: str) -> bool:
    return any(approval in hole for hole in _holes(value))
