"""A workflow in the making. Nodes are added in order, each entered by any one of some earlier exits."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import reduce
from operator import or_
from typing import NamedTuple

from plait.editing.naming import free_name
from plait.importers.cases import ALWAYS, Cases, When
from plait.importers.connections import Connections
from plait.importers.expressions import Value, reference
from plait.importers.report import Left, Remark
from plait.importers.secrets import MARK, Secrets
from plait_engine.document.layout import Layout
from plait_engine.expressions import Need, compile_expression, compile_template
from plait_engine.language import tr
from plait_engine.node import ERROR_ROUTE
from plait_engine.values import Json

_NOT_FILLED = ("code", "template", "original", "reason", "description", "output_schema", "if", "nodes")
_IN_BODY = ("output", "until")


class Exit(NamedTuple):
    """`route` is the place of a list of ids in the node's fields. Without one, the node just succeeded."""

    node: "Step | None"
    when: When
    route: tuple[str, ...] = ()


START = Exit(None, ALWAYS)


@dataclass(eq=False)
class Step:
    """One Plait node. `origin` is the id, in the export, of the node whose work it does or shares."""

    id: str
    fields: dict[str, Json]
    origin: str
    entry: list[Exit]
    runs: When
    succeeds: When
    body: list["Step"] = field(default_factory=list)
    # The nodes of its own list that it waits for.
    waits_for: list["Step"] = field(default_factory=list)

    @property
    def done(self) -> Exit:
        return Exit(self, self.succeeds)

    def value(self, type: str = "") -> Value:
        return Value.of(self.id, self.succeeds, type)


class Draft:
    def __init__(self, name: str, connections: Connections, secrets: Secrets) -> None:
        self.name, self.connections, self.secrets = slug(name, "imported"), connections, secrets
        self.description = self.source = ""
        self.cases = Cases()
        self.inputs: dict[str, Json] = {}
        self.outputs: dict[str, Json] = {}
        self.steps: list[Step] = []
        self.files: dict[str, str] = {}
        # Where the export had each of its nodes, and its sticky notes.
        self.places: Layout = {}
        self.count = self.timeout = 0
        self.left: list[Left] = []
        self.remarks: list[Remark] = []
        self.taken = {"continue"}
        self._numbers: dict[str, int] = {}

    def claim(self, wish: str, otherwise: str = "node") -> str:
        self.taken.add(name := free_name(slug(wish, otherwise), self.taken, self._numbers))
        return name

    def remark(self, name: str | None, text: str) -> None:
        if (remark := Remark(name, text)) not in self.remarks:
            self.remarks.append(remark)

    def leave(self, name: str, reason: str) -> None:
        """Counts a node as left, and forgets what its conversion had asked for."""
        self.left.append(Left(name, reason))
        self.remarks = [remark for remark in self.remarks if remark.id != name]
        self.connections.forget(name)

    def remark_on_secrets(self) -> None:
        for step in self.all_steps():
            if step.fields["type"] not in ("code", "unconverted") and MARK.search(str(step.fields)):
                self.remark(step.id, tr("A secret was written in its text. It has been taken out."))
        if MARK.search(str(self.inputs)):
            self.remark(None, tr("A secret was written in the default of an input. It has been taken out."))

    def runs_of(self, entry: Sequence[Exit]) -> When:
        return self.cases.any_of(way.when for way in entry)

    def read(self, value: Value, runs: When, fallback: str = "null") -> str:
        return reference(self.cases, value, runs, fallback)

    def add(
        self, steps: list[Step], name: str, fields: dict[str, Json], origin: str, entry: Sequence[Exit]
    ) -> Step:
        entry, runs = list(dict.fromkeys(entry)), self.runs_of(entry)
        for node in {way.node for way in entry if way.node and way.route}:
            own = [way for way in entry if way.node is node]
            if self.runs_of(own) == node.succeeds and not any(map(_is_delicate, own)):
                entry = [*(way for way in entry if way not in own), node.done]
        if self.runs_of(others := [way for way in entry if way.node]) == runs:
            entry = others
        # Routes and plain waits cannot be alternatives to each other, so routes then lead to a marker.
        if len(entry) > 1 and any(not way.route or _is_delicate(way) for way in entry):
            apart = [[way] for way in entry if way.node is None or _is_delicate(way)]
            together = [way for way in entry if way.route and not _is_delicate(way)]
            entry = [way for way in entry if way.node and not way.route]
            for ways in filter(None, (together, *apart)):
                marker = {"type": "set", "value": True}
                entry.append(self.add(steps, self.claim(f"to_{name}"), marker, "", ways).done)
        steps.append(step := Step(name, fields, origin, entry, runs, runs))
        return step

    def all_steps(self, steps: list[Step] | None = None) -> Iterator[Step]:
        for step in self.steps if steps is None else steps:
            yield step
            yield from self.all_steps(step.body)

    def wire(self, steps: list[Step]) -> None:
        """Writes each entry as routes, `after` or `after_any`, unless the node's references say as much."""
        by_id = {step.id: step for step in steps}
        bits = {step: 1 << number for number, step in enumerate(steps)}
        before: dict[Step, int] = {}
        for step in steps:
            self.wire(step.body)
            needs = list(_needs(step))
            read = [
                by_id[name] for need in needs for names in need for name in sorted(names) if name in by_id
            ]
            sources = [way.node for way in step.entry if way.node]
            step.waits_for = list(dict.fromkeys([*sources, *read]))
            before[step] = reduce(or_, (bits[other] | before[other] for other in step.waits_for), 0)
            if step.entry[0].route:
                for way in step.entry:
                    _lead(way, step.id)
                if not self.cases.exclusive(way.when for way in step.entry):
                    step.fields["join"] = "any"
                continue
            # A body's references hold the container back too, but it is plainer to name them again.
            musts = [by_id[n] for need in _own_needs(step) if len(need) == 1 for n in need[0] if n in by_id]
            if all(source.succeeds == step.runs for source in sources):
                others = [*musts, *sources]
                ids = [
                    source.id
                    for source in sources
                    if source not in musts
                    and not any(
                        bits[source] & before[other] and other.succeeds == step.runs for other in others
                    )
                ]
                step.fields |= {"after": ids} if ids else {}
            elif not any(set(need) == {frozenset([s.id]) for s in sources} for need in _own_needs(step)):
                step.fields["after_any"] = [source.id for source in sources]


def slug(title: str, otherwise: str) -> str:
    words = re.sub(r"(?<=[a-z]{2})(?=[A-Z][a-z])", "_", unicodedata.normalize("NFKC", title))
    return re.sub(r"[\W_]+", "_", words.lower())[:40].strip("_") or otherwise


def _is_delicate(way: Exit) -> bool:
    """Whoever is on such a route sees the node's failure, or counts as approved."""
    return bool(way.node and way.route) and (
        way.route == (ERROR_ROUTE,) or (way.node is not None and way.node.fields["type"] == "approval")
    )


def _lead(way: Exit, name: str) -> None:
    assert way.node is not None
    holder = way.node.fields
    for key in way.route[:-1]:
        holder = holder[key]
    if not isinstance(holder.get(way.route[-1]), list):
        holder[way.route[-1]] = []
    holder[way.route[-1]].append(name)


def _own_needs(step: Step, left_out: Sequence[str] = (*_NOT_FILLED, *_IN_BODY)) -> list[Need]:
    filled = {key: value for key, value in step.fields.items() if key not in left_out}
    formulas = [compile_template(filled, lambda *_: None)]
    if "if" in step.fields:
        formulas.append(compile_expression(step.fields["if"], lambda *_: None))
    return [need for formula in formulas if formula for need in formula.needs]


def _needs(step: Step) -> Iterator[Need]:
    yield from _own_needs(step, _NOT_FILLED)
    for inner in step.body:
        yield from _needs(inner)
