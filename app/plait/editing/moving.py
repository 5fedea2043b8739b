"""Moves nodes into and out of bodies."""

from collections.abc import Iterable

from plait.editing.draft import Change, Draft, outermost, replan, scope_in, subject, with_bodies
from plait.editing.guards import freed, joined, refuse_freed
from plait.editing.kinds import order_key, refusal
from plait_engine.document.edits import Move
from plait_engine.errors import listed
from plait_engine.language import tr
from plait_engine.planning import Link, Plan, PlannedNode, Scope


def move_nodes(plan: Plan, ids: Iterable[str], container: str | None) -> Change:
    chosen, scope, draft = outermost(plan, ids), scope_in(plan, container), Draft(plan)
    if container in with_bodies(chosen):
        raise refusal(tr("'{container}' cannot be moved into itself.", container=container))
    label = (
        tr("Move {chosen} into {container}", chosen=subject(chosen), container=container)
        if container
        else tr("Move {chosen} to the top level", chosen=subject(chosen))
    )
    moving = {node.id: node for node in chosen if node.scope is not scope}
    if not moving:
        return Change(plan.document, label)
    for link in plan.links:
        if link.kind == "route" and (link.source in moving) != (link.target in moving):
            _carry_route(draft, link, moving, scope)
    _wait_for_frame(draft, moving, scope)
    moves = [Move(node.keys, scope.keys) for node in moving.values()]
    after = replan(draft.write(*moves), plan)
    held = _hold_freed(draft, moving, after)
    if held:
        after = replan(draft.write(*moves), plan)
    if _cycles(after) > _cycles(plan):
        raise refusal(
            tr(
                "Moving {chosen} there would make a cycle. Delete the wires between them first.",
                chosen=subject(chosen),
            )
        )
    refuse_freed(freed(plan, after), tr("Move them together."))
    notice = (
        tr("{held} got an 'after', so as to still wait for approval.", held=listed(held)) if held else None
    )
    if after.document.text.count("#") < plan.document.text.count("#"):
        notice = joined(
            notice, tr("Comments were left out, as those nodes are written between brackets there.")
        )
    return Change(after.document, label, notice=notice)


def _cycles(plan: Plan) -> int:
    return sum(problem.code == "cycle" for problem in plan.problems)


def _carry_route(draft: Draft, link: Link, moving: dict[str, PlannedNode], scope: Scope) -> None:
    """A route to a node may lead to its new container instead, if that holds back nothing more."""
    owner, node = scope.owner, moving.get(link.target)
    if owner is not None and node is not None and owner.scope is node.scope and owner.id != link.source:
        routes = set(node.routes_in)
        alike = len(routes) == 1 and all(
            set(other.routes_in) == routes or _follows(other, moving) for other in moving.values()
        )
        if alike and set(owner.routes_in) == routes:
            return draft.swap_name(link.source, link.field, node.id, None)
        if alike and not owner.routes_in and not scope.nodes:
            return draft.swap_name(link.source, link.field, node.id, owner.id)
    raise refusal(
        tr(
            "The route from {source}.{field} to '{target}' would cross the border of a frame. Move both "
            "nodes, or delete that wire first.",
            source=link.source,
            field=link.field,
            target=link.target,
        )
    )


def _follows(node: PlannedNode, moving: dict[str, PlannedNode]) -> bool:
    """Whether a node runs only after another of those that move."""
    if node.routes_in:
        return all(source in moving for source, _ in node.routes_in)
    return any(all(not operand.isdisjoint(moving) for operand in need) for need in node.needs)


def _wait_for_frame(draft: Draft, moving: dict[str, PlannedNode], scope: Scope) -> None:
    """What waited for a node now waits for the frame that hides it."""
    inside = with_bodies(moving.values())
    for link in draft.plan.links:
        if link.kind == "order" and link.source in moving and link.target not in inside and scope.owner:
            waiter = draft.plan.nodes[link.target]
            if scope not in waiter.scope.outward():
                frames = (scope.owner, *scope.owner.containers())
                frame = next(each for each in frames if each.scope in waiter.scope.outward())
                new = None if frame is waiter else frame.id
                draft.swap_name(waiter.id, link.field, link.source, new)


def _hold_freed(draft: Draft, moving: dict[str, PlannedNode], after: Plan) -> list[str]:
    """A node that leaves a guarded frame takes the frame's guards along."""
    held = []
    for node_id, approvals in freed(draft.plan, after).items():
        visible = list(after.nodes[node_id].scope.outward())
        if node_id in moving and len(approvals) == 1 and after.nodes[approvals[0]].scope in visible:
            draft.list_name(node_id, order_key(), approvals[0])
            held.append(node_id)
    return held
