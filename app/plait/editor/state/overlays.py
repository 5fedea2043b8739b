"""What other parts of the editor have to say about a workflow's nodes and routes, for the canvas to draw."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple


class Mark(NamedTuple):
    """`words` stand above a card, or beside a route's port, in the theme's colour `tone`. `tip` joins the tooltip."""

    words: str
    tone: str
    tip: str = ""


@dataclass(frozen=True)
class Overlay:
    """`routes` go by the node that decides and its route, as in `("review", "else")`."""

    nodes: Mapping[str, Mark] = field(default_factory=dict)
    routes: Mapping[tuple[str, str], Mark] = field(default_factory=dict)
