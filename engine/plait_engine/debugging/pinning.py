"""Which nodes may be pinned, and how a pinned node ends."""

from msgspec import UNSET

from plait_engine.errors import listed
from plait_engine.language import tr
from plait_engine.node import Node, Outcome, routes_of
from plait_engine.planning import PlannedNode, Scope
from plait_engine.values import Json


def why_not_pinnable(planned: PlannedNode, value: Json = UNSET) -> str | None:
    if planned.is_approval:
        return tr(
            "'{node}' is an approval, which only a person can decide. Pin a node after it.", node=planned.id
        )
    if approval := _approval_inside(planned, set()):
        return tr(
            "'{node}' holds the approval '{approval}'. Pin the other nodes inside it.",
            node=planned.id,
            approval=approval,
        )
    routes = _routes(planned)
    if value is not UNSET and routes and _label(planned, value) not in routes:
        return tr(
            "The value of '{node}' chooses its route. Pin one of: {names}.",
            node=planned.id,
            names=listed(routes),
        )
    return None


def pinned_outcome(planned: PlannedNode, value: Json) -> Outcome:
    routes = _routes(planned)
    return Outcome(value, routes[_label(planned, value)] if routes else None)


def _label(planned: PlannedNode, value: Json) -> str:
    return (planned.reading.node_type or Node).label_taken(value) or ""


def _routes(planned: PlannedNode) -> dict[str, str]:
    routes = routes_of(planned.reading.node_type or Node, planned.data)
    return {route.label: key for key, route in routes.items() if route.status == "succeeded"}


def _approval_inside(planned: PlannedNode, seen: set[Scope]) -> str | None:
    scope = planned.callee.top if planned.callee else planned.body
    if scope is None or scope in seen:
        return None
    seen.add(scope)
    found = (inner.id if inner.is_approval else _approval_inside(inner, seen) for inner in scope.nodes)
    return next(filter(None, found), None)
