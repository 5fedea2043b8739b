"""Finds the values that one node needs in order to run alone."""

from collections.abc import Iterator, Mapping

from plait import wording
from plait_engine.errors import Failure, Invalid, suggest
from plait_engine.expressions import Formula, Need, Variables
from plait_engine.language import tr
from plait_engine.paths import hidden_name, is_path, prefix_inside, segments
from plait_engine.planning import Plan, PlannedNode, Reader
from plait_engine.planning.plan import TRIGGER
from plait_engine.trace import Trace
from plait_engine.values import Json, adopt

_ENDINGS = ("succeeded", "rejected", "failed", "skipped")


def node_at(plan: Plan, path: str) -> PlannedNode:
    name = segments(path)[-1][0] if is_path(path) else path
    if name not in plan.nodes:
        mend = suggest(name, plan.nodes, tr("For a node of a called workflow, name that file."))
        raise Invalid.because(
            "unknown-reference", tr("There is no node '{name}'. {mend}", name=name, mend=mend), plan.file
        )
    return plan.nodes[name]


def upstream_values(
    plan: Plan, path: str, source: Trace | None, pins: Mapping[str, Json], typed: Mapping[str, Json]
) -> dict[str, Json]:
    """Every name that the node can see and that has a value: as typed, or else pinned, or else as it ran."""
    planned = node_at(plan, path)
    names = {
        name for scope in planned.scope.outward() for name in (*scope.variables, *(n.id for n in scope.nodes))
    }
    values = _as_it_ran(planned, path, source) if source else {}
    try:
        given = adopt({**pins, **typed})
    except Failure as fault:
        raise Invalid.because("bad-input", tr("The values cannot be used. {fault}", fault=fault)) from None
    for name in names & given.keys():
        for ending in _ENDINGS:
            values.pop(hidden_name(name, ending), None)
        values[name] = given[name]
    return {key: value for key, value in values.items() if key.partition(" ")[0] in names - {planned.id}}


def _as_it_ran(planned: PlannedNode, path: str, source: Trace) -> dict[str, Json]:
    values = dict(source.origin.values) if source.origin else {}
    prefixes, passes = [""], dict(segments(path))
    for container in reversed(list(planned.containers())):
        span = source.spans.get(prefixes[-1] + container.id)
        began = span.passes or {} if span else {}
        index = passes.get(container.id)
        if index is not None and index not in began:
            message = tr(
                "Run {run_id} has no pass {index} of '{id}'. Name one that it has.",
                run_id=source.run_id,
                index=index,
                id=container.id,
            )
            raise Invalid.because("unknown-path", message)
        if not (span and began):
            break
        index = next(reversed(began)) if index is None else index
        values |= began[index]
        prefixes.append(prefix_inside(span.path, index))
    for prefix, scope in zip(prefixes, reversed(list(planned.scope.outward())), strict=False):
        values |= source.values_in(prefix, (node.id for node in scope.nodes))
    if source.origin and source.origin.alone:
        values |= source.values_in("", [source.origin.alone])
    return values


def check_complete(
    plan: Plan, planned: PlannedNode, values: dict[str, Json], inputs: dict[str, Json]
) -> None:
    """Raises `Invalid` with a diagnostic for each value that is missing."""
    inside = list(_with_inner(planned))
    given = {TRIGGER, *(node.id for node in inside[1:])}
    given.update(name for node in inside if node.body for name in node.body.variables)
    variables = Variables()
    variables.update(values)
    missing: dict[str, str] = {}
    for node in inside:
        for reader, needs in _readers(node, is_alone=node is planned):
            visible = reader.view(variables)
            for need in needs:
                lacking = [
                    sorted(name for name in operand - given if not visible.has(name)) for operand in need
                ]
                # Inside a body, what reads a skipped node is skipped in its turn, as in a whole run.
                unknown = [
                    name for names in lacking for name in names if node is planned or not _fate(name, values)
                ]
                for name in unknown if all(lacking) else ():
                    can_pin = name in plan.nodes and not plan.nodes[name].is_approval
                    missing[name] = _lack(planned.id, name, _fate(name, values), can_pin=can_pin)
        for name in _inputs_read(node):
            if name not in inputs:
                missing[f"{TRIGGER}.{name}"] = tr(
                    "'{id}' reads the input '{name}'. Give it a value.", id=planned.id, name=name
                )
    if missing:
        locate = plan.document.diagnostic
        raise Invalid(
            locate(planned.keys, "missing-value", words, node=name) for name, words in missing.items()
        )


def _lack(reader: str, name: str, fate: str | None, *, can_pin: bool) -> str:
    fault = (
        tr(
            "'{reader}' reads '{name}', which ended as {fate} in that run.",
            reader=reader,
            name=name,
            fate=wording.status(fate),
        )
        if fate
        else tr("'{reader}' reads '{name}', which has no value.", reader=reader, name=name)
    )
    mend = (
        tr("Pin it, or run the workflow that far.")
        if can_pin
        else tr("Give it one, or run the workflow that far.")
    )
    return f"{fault} {mend}"


def _with_inner(planned: PlannedNode) -> Iterator[PlannedNode]:
    yield planned
    for inner in planned.body.nodes if planned.body else ():
        yield from _with_inner(inner)


def _readers(planned: PlannedNode, *, is_alone: bool) -> Iterator[tuple[Reader, list[Need]]]:
    """The node that runs alone waits for nothing, so its `after` does not count."""
    own = [need for _, formula in planned.reading.filled for need in formula.needs]
    yield planned, own if is_alone else planned.needs
    for result in filter(None, (planned.body.output, planned.body.exit) if planned.body else ()):
        yield result, result.needs


def _inputs_read(planned: PlannedNode) -> Iterator[str]:
    formulas: list[Formula] = [formula for _, formula in planned.reading.filled]
    for formula in formulas:
        if all(len(need) == 1 for need in formula.needs):
            yield from (one.key for _, one in formula.mentions if one.name == TRIGGER and one.key)


def _fate(name: str, values: dict[str, Json]) -> str | None:
    return next((ending for ending in _ENDINGS[1:] if hidden_name(name, ending) in values), None)
