"""The changes in a workflow as a Mermaid flowchart."""

from plait.diffing.changes import Concern
from plait.diffing.workflows import Comparison
from plait.exporting.diagram import Highlights, mermaid

# Past this, only the changed nodes and their neighbours are drawn. GitHub draws no graph of 500 arrows.
_MOST_NODES = 40


def graph_of(found: Comparison, concerns: list[Concern]) -> str:
    risky = {concern.node: "risk" for concern in concerns if concern.level == "risk" and concern.node}
    looks: dict[str, str] = {
        **risky,
        **{name: change.status for name, change in found.nodes.items()},
        **risky,
    }
    rewired = [end for link in (*found.added_links, *found.removed_links) for end in link[:2]]
    near = [end for link in found.new.links if looks.keys() & link[:2] for end in link[:2]]
    every = [*found.new.nodes, *found.removed]
    wanted = every if len(every) <= _MOST_NODES else [*looks, *sorted(rewired), *near]
    shown = set(list(dict.fromkeys(wanted))[:_MOST_NODES])
    sources = {**found.before, **found.removed}
    gone = [(link, sources.get(link.source)) for link in found.removed_links]
    added = found.added_links if found.old.nodes else set()
    return mermaid(found.new, Highlights(shown, looks, found.removed, added, gone))
