"""Moves the end of a wire, and puts a node in the middle of one."""

from plait.editing.draft import Change, Draft, node_in
from plait.editing.guards import noticed
from plait.editing.kinds import main_route, order_key, refusal
from plait.editing.nodes import start_node
from plait.editing.unwiring import check_link, cut, path_read, redirect
from plait.editing.wires import Port, attach, check_wire, port_of
from plait_engine.language import tr
from plait_engine.planning import Link, Plan
from plait_engine.planning.plan import OUTPUTS


def rewire(plan: Plan, link: Link, port: Port, target: str) -> Change:
    draft = Draft(plan)
    check_link(draft, link)
    same_port, same_target = port == port_of(link), target == link.target
    if same_port and same_target:
        return Change(plan.document, tr("Rewire {node} to {target}", node=port.node, target=target))
    check_wire(plan, port, target, link)
    from_body = port.node in plan.nodes and getattr(plan.nodes[port.node].scope.owner, "id", None) == target
    if link.kind == "route" and same_port:
        draft.swap_name(link.source, link.field, link.target, target)
    elif (
        link.kind == "order"
        and same_target
        and port.name is None
        and port.node in plan.nodes
        and not from_body
    ):
        draft.swap_name(target, link.field, link.source, port.node)
    elif link.kind == ("result" if from_body else "data") and same_target and not port.is_route:
        redirect(draft, link, port.expression)
    else:
        path = path_read(draft, link) if same_port and link.kind in ("data", "result") else None
        cut(draft, link)
        attach(draft, port, target, path)
    return noticed(
        plan,
        Change(draft.write(), tr("Rewire {node} to {target}", node=port.node, target=target)),
        [link.target, target],
    )


def insert_on_wire(plan: Plan, node_id: str, link: Link) -> Change:
    draft, node = Draft(plan), node_in(plan, node_id)
    check_link(draft, link)
    if node_id in link[:2]:
        raise refusal(tr("'{node_id}' is at an end of this wire already.", node_id=node_id))
    if node.scope.owner is not None and node.scope.owner.id == link.target and link.kind != "result":
        raise refusal(
            tr(
                "'{node_id}' is inside '{target}', so it cannot come before it.",
                node_id=node_id,
                target=link.target,
            )
        )
    wired = {(port_of(other), other.target) for other in plan.links}
    for port, target in (
        (port_of(link), node_id),
        (Port(node_id, main_route(draft.kind(node_id))), link.target),
    ):
        if (port, target) not in wired:
            check_wire(plan, port, target)
    _thread(draft, node_id, link, is_fed=(port_of(link), node_id) in wired)
    return noticed(
        plan, Change(draft.write(), tr("Insert {node_id}", node_id=node_id)), [link.target, node_id]
    )


def add_on_wire(plan: Plan, type_name: str, link: Link) -> Change:
    draft = Draft(plan)
    check_link(draft, link)
    neighbour = plan.nodes.get(link.source if link.kind == "result" else link.target)
    node_id = start_node(draft, type_name, neighbour.scope if neighbour else plan.top)
    _thread(draft, node_id, link, is_fed=False)
    return noticed(
        plan, Change(draft.write(), tr("Add {node_id}", node_id=node_id), [node_id]), [link.target]
    )


def _thread(draft: Draft, node_id: str, link: Link, *, is_fed: bool) -> None:
    route = main_route(draft.kind(node_id))
    if link.kind == "route":
        _thread_route(draft, node_id, link, route)
        return
    path = None if link.kind == "order" else path_read(draft, link)
    if link.kind == "order" and not is_fed and route is None:
        draft.list_name(node_id, order_key(), link.source)
    elif not is_fed:
        attach(draft, port_of(link), node_id, path)
    if route is None and link.kind == "order":
        draft.swap_name(link.target, link.field, link.source, node_id)
    elif route is None:
        redirect(draft, link, node_id, whole_path=path is not None and not is_fed)
    else:
        # A deciding node passes on no data, so the target goes on reading its source.
        _add_gate(draft, node_id, route, link)


def _thread_route(draft: Draft, node_id: str, link: Link, route: str | None) -> None:
    target = draft.plan.nodes[link.target]
    if route is None and len(target.routes_in) > 1 and target.data.get("join") != "all":
        raise refusal(
            tr(
                "Several routes lead to '{id}', so only a node with a route fits on one of them.",
                id=target.id,
            )
        )
    draft.swap_name(link.source, link.field, target.id, node_id)
    draft.list_name(*((node_id, route, target.id) if route else (target.id, order_key(), node_id)))


def _add_gate(draft: Draft, node_id: str, route: str, link: Link) -> None:
    if link.target == OUTPUTS or link.kind == "result":
        raise refusal(
            tr("'{node_id}' chooses which nodes run, so it cannot stand before an output.", node_id=node_id)
        )
    target = draft.plan.nodes[link.target]
    others = [each for each in target.routes_in if each != (node_id, route)]
    if link.field == order_key(any_one=True) or (len(others) > 1 and target.data.get("join") != "all"):
        raise refusal(
            tr(
                "'{id}' can be reached in several ways. Wire '{node_id}' to it by hand.",
                id=target.id,
                node_id=node_id,
            )
        )
    if link.kind == "order":
        cut(draft, link)
    draft.list_name(node_id, route, target.id)
    if others:
        draft.put(target.id, "join", "all")
