"""Where the nodes and wires stand that a revision had, and the workflow no longer has."""

from collections.abc import Collection
from itertools import islice
from typing import NamedTuple

from PySide6.QtCore import QRectF

from plait.editor.canvas.boxes import CARD_HEIGHT, CARD_WIDTH, PADDING, Box
from plait.editor.canvas.diagram import Diagram
from plait.editor.canvas.wires import Wire
from plait.editor.state.overlays import Review
from plait_engine.node import Node
from plait_engine.planning import PlannedNode

# The list of changes has the rest.
_MOST_GHOSTS, _MOST_WIRES = 100, 1000
_MOST_STEPS = 12


class Ghosts(NamedTuple):
    boxes: list[Box]
    wires: list[Wire]

    def within(self, area: QRectF, without: Collection[Box]) -> "Ghosts":
        area = area.adjusted(-2, -2, 2, 2)
        wires = (wire for wire in self.wires if wire.source not in without and wire.target not in without)
        seen = [
            w for w in wires if area.intersects(QRectF(w.left, w.top, w.right - w.left, w.bottom - w.top))
        ]
        return Ghosts(Diagram.within(self.boxes, area), seen)


def summary_of(box: Box) -> str:
    kind = (box.planned and box.planned.reading.node_type) or Node
    return " · ".join(kind.summary(box.planned.data)) if box.planned else ""


def _wish(planned: PlannedNode, review: Review, boxes: dict[str, Box]) -> tuple[float, float]:
    """Where it stood, or else beside something that it was wired to."""
    owner = planned.scope.owner
    frame = boxes.get(owner.id) if owner else None
    if (place := review.places.get(planned.id)) and (frame or not owner):
        left, top = frame.origin if frame else (0, 0)
        return left + place.x, top + place.y
    for source, target, *_ in review.removed_links:
        if target == planned.id and source in boxes and boxes[source].planned:
            return boxes[source].x + boxes[source].w + 2 * PADDING, boxes[source].y
    for source, target, *_ in review.removed_links:
        if source == planned.id and target in boxes:
            return boxes[target].x - CARD_WIDTH - 2 * PADDING, boxes[target].y
    return (frame.x, frame.y) if frame else (0, 0)


def ghosts_of(diagram: Diagram, review: Review | None) -> Ghosts:
    if review is None:
        return Ghosts([], [])
    boxes, ghosts = dict(diagram.boxes), list[Box]()
    for planned in islice((node for name, node in review.removed.items() if name not in boxes), _MOST_GHOSTS):
        box = Box(planned.id, "card", (), planned)
        (box.x, box.y), box.w, box.h = _wish(planned, review, boxes), CARD_WIDTH, CARD_HEIGHT
        owners = {frame.id for frame in planned.containers()}
        column = QRectF(box.x, box.y, box.w, _MOST_STEPS * 2 * CARD_HEIGHT)
        others = [*diagram.cards, *(frame for frame in diagram.frames if frame.key not in owners)]
        near = [*diagram.within(others, column), *ghosts]
        for _ in range(_MOST_STEPS):
            if not (covered := diagram.within(near, box.rect)):
                break
            box.y = max(other.y + other.h for other in covered) + PADDING
        box.origin = box.x, box.y
        boxes[box.key] = box
        ghosts.append(box)
    wires = []
    for link in islice(review.removed_links, _MOST_WIRES):
        if (
            link.source in boxes
            and link.target in boxes
            and (diagram.data_wires or link.kind in ("route", "order"))
        ):
            source, target = boxes[link.source].stand_in(), boxes[link.target].stand_in()
            wires += [Wire(link, source, target)] if source is not target else []
    return Ghosts(ghosts, wires)
