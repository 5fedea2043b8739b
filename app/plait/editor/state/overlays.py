"""What other parts of the editor say of a workflow's nodes and routes, for the canvas to draw."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from plait_engine.document.layout import Layout
from plait_engine.planning import Link, PlannedNode
from plait_engine.planning.plan import OUTPUTS, TRIGGER

# The card that stands for a change's subject, where that is no node.
ENDS = {"input": TRIGGER, "output": OUTPUTS}


class Mark(NamedTuple):
    """`words` stand above a card or beside a port, in the theme's colour `tone`. `tip` joins the tooltip."""

    words: str
    tone: str
    tip: str = ""


@dataclass(frozen=True)
class Overlay:
    """`routes` go by the node that decides and its route, as in `("review", "else")`."""

    nodes: Mapping[str, Mark] = field(default_factory=dict)
    routes: Mapping[tuple[str, str], Mark] = field(default_factory=dict)


@dataclass(frozen=True)
class Review:
    """How a workflow differs from the revision `base`, whose layout is `places`.

    It is `drawn` in full, with what was removed, only while the user looks at the changes.
    """

    base: str
    marks: Mapping[str, Mark]
    changes: int
    risks: Sequence[str]
    removed: Mapping[str, PlannedNode]
    added_links: Collection[Link]
    removed_links: Sequence[Link]
    places: Layout
    drawn: bool = False
