"""A workflow as a Mermaid flowchart."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import NamedTuple

from plait_engine.node import Node, routes_of
from plait_engine.planning import Link, Plan, PlannedNode, Scope
from plait_engine.planning.plan import OUTPUTS, TRIGGER
from plait_engine.values import excerpt

_STYLES = {
    "added": "fill:#dafbe1,stroke:#1a7f37,color:#1f2328",
    "changed": "fill:#fff8c5,stroke:#9a6700,color:#1f2328",
    "risk": "fill:#ffebe9,stroke:#cf222e,stroke-width:3px,color:#1f2328",
    "removed": "fill:#eaeef2,stroke:#6e7781,stroke-dasharray:4 4,color:#57606a",
}
_ARROW_STYLES = {"added": "stroke:#2da44e,stroke-width:3px", "removed": "stroke:#cf222e,stroke-dasharray:4 4"}
_MOST_ARROWS = 300


class Highlights(NamedTuple):
    """For a graph of changes. `looks` are added, changed, risk or removed. A lost link has its old source."""

    shown: Collection[str]
    looks: Mapping[str, str]
    ghosts: Mapping[str, PlannedNode]
    added: Collection[Link]
    lost: Sequence[tuple[Link, PlannedNode | None]]


def mermaid(plan: Plan, highlights: Highlights | None = None) -> str:
    """Routes and order are solid arrows, data is dotted, and a body is a subgraph."""
    shown, looks, ghosts, added, lost = highlights or Highlights(plan.nodes, {}, {}, (), ())
    frames = {frame.id for name in shown if name in plan.nodes for frame in plan.nodes[name].containers()}
    drawn = [name for name in (*plan.nodes, *ghosts) if name in shown or name in frames]
    # An id may be a word of Mermaid's own, such as `end`.
    names = {node_id: f"n{number}" for number, node_id in enumerate(drawn, 1)}
    names |= {TRIGGER: "inputs", OUTPUTS: "outputs"}
    links = [(link, plan.nodes.get(link.source), "added" * (link in added)) for link in plan.links]
    haunts: dict[str | None, list[PlannedNode]] = defaultdict(list)
    for ghost in (ghost for name, ghost in ghosts.items() if name in names):
        around = (one.id for one in ghost.containers() if one.id in names and one.id in plan.nodes)
        haunts[next((name for name in around if plan.nodes[name].body), None)].append(ghost)
    arrows: dict[str, str] = {}
    wired = set[str]()
    for link, source, look in (*links, *((link, source, "removed") for link, source in lost)):
        # Mermaid cannot draw an arrow from a node to the subgraph around it.
        if link.kind != "result" and link.source in names and link.target in names:
            arrow = f"{names[link.source]} {_arrow(link, source)} {names[link.target]}"
            arrows[arrow] = look if arrows.get(arrow, look) == look else ""
            wired.update(link[:2])
    if highlights:
        arrows = dict(sorted(arrows.items(), key=lambda entry: not entry[1])[:_MOST_ARROWS])
    lines = [f'{names[end]}(["{names[end]}"])' for end in (TRIGGER, OUTPUTS) if end in wired]
    lines += _boxes(plan.top, names, looks, haunts)

    lines += arrows
    for look, style in _STYLES.items():
        if members := ",".join(names[name] for name in drawn if looks.get(name) == look):
            lines += [f"classDef {look} {style}", f"class {members} {look}"]
    for look, style in _ARROW_STYLES.items():
        if numbers := ",".join(str(number) for number, own in enumerate(arrows.values()) if own == look):
            lines.append(f"linkStyle {numbers} {style}")
    return "flowchart LR\n" + "".join(f"  {line}\n" for line in lines)


def _label(node: PlannedNode, look: str | None, joint: str = "<br>") -> str:
    """The look is spelt out, since colour alone does not tell everyone."""
    return f"{_text(node.id)}{joint}{_text(excerpt(node.data.get('type', '')))}" + f" · {look}" * bool(look)


def _boxes(
    scope: Scope,
    names: dict[str, str],
    looks: Mapping[str, str],
    ghosts: Mapping[str | None, list[PlannedNode]],
) -> Iterator[str]:
    for ghost in ghosts.get(scope.owner.id if scope.owner else None, ()):
        yield f'{names[ghost.id]}["{_label(ghost, "removed")}"]'
    for node in (node for node in scope.nodes if node.id in names):
        routes, look = routes_of(node.reading.node_type or Node, node.data), looks.get(node.id)
        if node.body:
            yield f'subgraph {names[node.id]}["{_label(node, look, " · ")}"]'
            yield from (f"  {line}" for line in _boxes(node.body, names, looks, ghosts))
            yield "end"
        elif any(route.status == "succeeded" for route in routes.values()):
            yield f'{names[node.id]}{{{{"{_label(node, look)}"}}}}'
        else:
            yield f'{names[node.id]}["{_label(node, look)}"]'


def _arrow(link: Link, source: PlannedNode | None) -> str:
    if link.kind == "route" and source:
        route = routes_of(source.reading.node_type or Node, source.data).get(link.field)
        return f'-->|"{_text(route.label if route else link.field)}"|'
    if link.kind == "order":
        return "-->"
    name = link.field if link.target == OUTPUTS else link.part
    return f'-.->|"{_text(name)}"|' if name and name.strip() else "-.->"


def _text(words: str) -> str:
    """Anything that Mermaid, Markdown or HTML might read as syntax becomes an entity code."""

    def is_plain(index: int, letter: str) -> bool:
        if letter == "_":
            return 0 < index < len(words) - 1 and (words[index - 1] + words[index + 1]).isalnum()
        # Mermaid takes any line that holds "direction LR" for that statement, quotes or not.
        return letter.isalnum() or (letter == " " and not words.endswith("direction", 0, index))

    return "".join(c if is_plain(index, c) else f"#{ord(c)};" for index, c in enumerate(words))
