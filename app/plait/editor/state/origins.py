"""Which span made a value that another span read."""

from collections.abc import Iterator

from plait.editing.references import holes_in, texts_in
from plait_engine.paths import container_of, segments
from plait_engine.planning import Plan, PlannedNode
from plait_engine.planning.plan import TRIGGER
from plait_engine.trace import Span, Trace
from plait_engine.values import Json


def planned_at(plan: Plan, path: str) -> PlannedNode | None:
    """The node that a path ends in, which may be in a called workflow or a skill."""
    names = [name for name, _ in segments(path)]
    # A node that runs alone has a path of its own name only, wherever it stands.
    for owner in plan.nodes[names[0]].containers() if names[0] in plan.nodes else ():
        names.insert(0, owner.id)
    along = plan.along(names)
    return along[-1] if len(along) == len(names) else None


def _prefix_of(path: str) -> str:
    return path[: path.rfind("/") + 1]


def _maker(trace: Trace, plan: Plan, prefix: str, name: str) -> str | None:
    """Looks outward from one pass, as a reference does. A variable's maker is its container."""
    while prefix + name not in trace.spans:
        outer = container_of(prefix + name)
        planned = planned_at(plan, outer) if outer else None
        if planned is None or planned.body is None:
            return outer if name == TRIGGER else None
        if name in planned.body.variables:
            return outer
        prefix = _prefix_of(outer)
    return prefix + name


def makers(trace: Trace, plan: Plan, prefix: str, written: Json) -> dict[str, str]:
    """The path of each span that a field's references read, by its name there. The run's own path is ""."""
    names = (
        mention.name for text in texts_in(written) for hole in holes_in(text) for mention in hole.mentions
    )
    found = ((name, _maker(trace, plan, prefix, name)) for name in dict.fromkeys(names))
    return {name: path for name, path in found if path is not None and _ran(trace, path)}


def _ran(trace: Trace, path: str) -> bool:
    span = trace.spans.get(path)
    return span is not None and not (span.end and span.end.status == "skipped")


def makers_of_input(trace: Trace, plan: Plan, span: Span, key: str) -> dict[str, str]:
    """A key that is no field is one of a test's own references."""
    planned = planned_at(plan, span.path)
    return makers(trace, plan, _prefix_of(span.path), planned.data.get(key, key)) if planned else {}


def makers_of_output(
    trace: Trace, plan: Plan, span: Span, prefix: str, name: str | None = None
) -> dict[str, str]:
    """For the run or a container, whose inner paths start with `prefix`: the spans that gave its value."""
    planned = planned_at(plan, span.path) if span.path else None
    inner = planned.callee if planned else plan
    if planned and planned.body:
        output = planned.reading.output
        written, leaves = planned.data[output[0]] if output else None, planned.body.leaves
    elif inner:
        outputs = inner.document.data["workflow"].get("outputs")
        written = outputs and (outputs.get(name) if name else outputs)
        leaves = [leaf for leaf in inner.top.leaves if name in (None, leaf.id)]
    else:
        return {}
    return makers(trace, plan, prefix, written) if written else dict(_existing(trace, prefix, leaves))


def _existing(trace: Trace, prefix: str, nodes: list[PlannedNode]) -> Iterator[tuple[str, str]]:
    return ((node.id, prefix + node.id) for node in nodes if _ran(trace, prefix + node.id))
