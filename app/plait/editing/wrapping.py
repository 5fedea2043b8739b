"""Puts a new container around some nodes."""

from collections.abc import Iterable

from plait.editing.borders import Border, minus
from plait.editing.draft import Change, subject
from plait.editing.kinds import key_of, kind_named, order_key, refusal
from plait.editing.nodes import new_node
from plait.editing.references import reference
from plait_engine.document.edits import Insert, Move, edit
from plait_engine.document.tree import Document
from plait_engine.fields import Body, BodyOutput
from plait_engine.language import tr
from plait_engine.planning import Plan
from plait_engine.values import Json


def wrap(plan: Plan, ids: Iterable[str], type_name: str) -> Change:
    kind = kind_named(type_name)
    body, output = key_of(kind, Body), key_of(kind, BodyOutput)
    if body is None or output is None:
        raise refusal(
            tr("A node of the type '{type_name}' has no body, so it cannot hold nodes.", type_name=type_name)
        )
    border, data = Border(plan, ids), new_node(plan, type_name)
    node_id, repeats = data["id"], bool(kind.body_names(data))
    data.pop(body, None)
    data |= border.take_routes(node_id) | _waits(border)
    border.serve_readers(node_id, unwrap_one=True)
    leaves = [node.id for node in border.nodes if all(n.id not in border.inside for n in node.dependants)]
    values = border.exports
    if not values and len(leaves) > 1 and repeats:
        certain = not any(minus(border.ways, border.ways_of((frozenset([leaf]),))) for leaf in leaves)
        values = {n: reference(n) for n in leaves} if certain else {"": reference(" ?? ".join(leaves))}
    elif not values and len(leaves) == 1 and not repeats:
        values = {"": reference(leaves[0])}
    is_implied = repeats and len(leaves) == 1 and list(values.values()) == [reference(leaves[0])]
    if values and not is_implied:
        data[output] = values if len(values) > 1 else next(iter(values.values()))
    document = _gather(border, data, body)
    border.check_guards(document)
    notice = tr(
        "'{node_id}' gives a list, with an output for each item. Check the nodes that read it.",
        node_id=node_id,
    )
    label = tr("Wrap {nodes} in {node_id}", nodes=subject(border.nodes), node_id=node_id)
    return Change(document, label, [node_id], notice=notice if repeats and border.exports else None)


def _waits(border: Border) -> dict[str, Json]:
    """What skipped all of the nodes must now skip the container, or its readers would run."""
    names = []
    for node in border.nodes:
        for name in (name for need in node.needs if len(need) == 1 for name in sorted(need[0])):
            need = (frozenset([name]),)
            ways = border.ways_of(need, node)
            if name not in border.inside and minus(border.ways, ways) and border.holds_for_all(ways):
                border.require(need, node)
                names.append(name)
    return {order_key(): names} if names else {}


def _gather(border: Border, data: dict[str, Json], body: str) -> Document:
    keys, places = border.scope.keys, [int(node.keys[-1]) for node in border.nodes]
    first = places[0]
    document = border.draft.write(Insert(keys, {**data, body: []}, first))
    return edit(document, *(Move((*keys, place + 1), (*keys, first, body)) for place in places))
