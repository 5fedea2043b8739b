"""Copies nodes as YAML, and pastes them under names that are free."""

from collections.abc import Iterable

from plait.editing.draft import Change, Draft, outermost, scope_in
from plait.editing.guards import lost_approvals, noticed
from plait.editing.kinds import body_key, kind_of_node, names_in, refusal, route_keys, with_list
from plait.editing.naming import free_name, renamed_nodes, rewordings, taken_names
from plait.editing.references import nodes_under
from plait_engine.document.edits import InsertText, edit, item_text
from plait_engine.document.tree import Document, Keys
from plait_engine.errors import Invalid, listed
from plait_engine.language import tr
from plait_engine.planning import Plan
from plait_engine.planning.outline import fault_in_name
from plait_engine.values import Json


def copy(plan: Plan, ids: Iterable[str]) -> str:
    return list_text(plan.document, [node.keys for node in outermost(plan, ids)])


def list_text(document: Document, places: list[Keys]) -> str:
    """Items as one block list, with a blank line between them where the file has one."""
    texts: list[str] = []
    for keys in places:
        start = document.find(keys)[1].start
        above = document.text[max(0, start - 2000) : start].splitlines()[:-1]
        spaced = next((not line.strip() for line in reversed(above) if line.strip()[:1] != "#"), False)
        keeps_blanks = bool(texts) and any(mark in texts[-1] for mark in ("|+", ">+"))
        texts.append("\n" * (spaced and bool(texts) and not keeps_blanks) + item_text(document, keys))
    return "".join(texts)


def paste(plan: Plan, text: str, container: str | None = None) -> Change:
    scope, clip = scope_in(plan, container), read_nodes(text)
    old = clip.data if isinstance(clip.data, list) else [clip.data]
    names = _new_names(plan, old)
    new = renamed_nodes(old, names)
    copies = {name for wish, name in names.items() if wish in plan.nodes}
    dropped = _drop_routes(new, {node.id for node in scope.nodes}, copies)
    taken = taken_names(plan) | lost_approvals(plan) | {*names.values()}
    for data in nodes_under(new):
        if not isinstance(data.get("id"), str):
            node_id, rest = free_name(str(data.pop("id", data["type"])), taken), data.copy()
            taken.add(node_id)
            data.clear()
            data |= {"id": node_id, **rest}
    clip = edit(clip, *rewordings(clip, (), clip.data, new if isinstance(clip.data, list) else new[0]))
    document = Draft(plan).write(InsertText(scope.keys, clip.text))
    routed = [name for data in new for key in route_keys(data) for name in names_in(data, key)]
    notice = tr(
        "The routes to {dropped} were left out, as those nodes were not copied.", dropped=listed(dropped)
    )
    added = [data["id"] for data in nodes_under(new)]
    label = tr("Paste {name}", name=added[0]) if len(new) == 1 else tr("Paste {count} nodes", count=len(new))
    return noticed(plan, Change(document, label, added, names, notice if dropped else None), routed)


def read_nodes(text: str) -> Document:
    """A list of nodes or one node, from that or from a whole workflow."""
    try:
        clip = Document(text)
        if clip.problems:
            raise Invalid(clip.problems)
    except Invalid as invalid:
        fault = invalid.diagnostics[0]
        raise refusal(
            tr(
                "Line {line} of the new nodes cannot be read. {message}",
                line=fault.line or 1,
                message=fault.message,
            )
        ) from None
    workflow = clip.data.get("workflow") if isinstance(clip.data, dict) else None
    if isinstance(workflow, dict) and isinstance(workflow.get("nodes"), list):
        clip = Document(list_text(clip, [("workflow", "nodes", i) for i in range(len(workflow["nodes"]))]))
    nodes = clip.data if isinstance(clip.data, list) else [clip.data]
    if not nodes or not all(isinstance(data, dict) for data in nodes):
        raise refusal(
            tr("This text holds no node. A node is YAML such as {id: greet, type: set, value: hello}.")
        )
    if not all("type" in data for data in nodes_under(nodes)):
        raise refusal(tr("Each node needs a 'type', as in {id: greet, type: set, value: hello}."))
    return clip


def _new_names(plan: Plan, nodes: list[Json]) -> dict[str, str]:
    named = [data for data in nodes_under(nodes) if isinstance(data.get("id"), str)]
    own, taken, awaited = {data["id"] for data in named}, taken_names(plan), lost_approvals(plan)
    if len(own) < len(named):
        raise refusal(tr("Two of the new nodes have the same id. Rename one of them."))
    numbers: dict[str, int] = {}
    names, spoken_for = {}, taken | own | awaited
    for data in named:
        wish = data["id"]
        is_free = wish not in taken and (wish not in awaited or kind_of_node(data).is_approval)
        names[wish] = wish if is_free and not fault_in_name(wish) else free_name(wish, spoken_for, numbers)
        spoken_for.add(names[wish])
    return names


def _drop_routes(nodes: list[Json], neighbours: set[str], copies: set[str]) -> list[str]:
    """Takes out the routes that lead nowhere in their own list, and gives their targets.

    A copy that stands beside its original also loses those to `neighbours`, which would be further ways in.
    """
    nodes = [data for data in nodes if isinstance(data, dict)]
    own = {data["id"] for data in nodes if isinstance(data.get("id"), str)}
    dropped: list[str] = []
    for data in nodes:
        near = own if str(data.get("id")) in copies else own | neighbours
        for key in route_keys(data):
            names = names_in(data, key)
            kept = [name for name in names if isinstance(name, str) and name in near]
            dropped += [str(name) for name in names if name not in kept]
            if kept != names:
                changed = with_list(data, key, kept)
                data.clear()
                data |= changed
        if body := body_key(data):
            dropped += _drop_routes(data[body], set(), copies)
    return list(dict.fromkeys(dropped))
