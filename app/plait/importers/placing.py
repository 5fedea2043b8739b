"""Turns the export's positions into a layout in which nothing overlaps."""

from dataclasses import dataclass
from statistics import fmean

from plait.importers.drafting import Draft, Step
from plait_engine.document.layout import NOTE, Layout, Place
from plait_engine.planning.plan import OUTPUTS, TRIGGER

# The canvas's sizes, rounded up, and the room to leave between things.
_WIDTH, _HEIGHT, _END_WIDTH, _ROW, _HEADER, _PADDING = 200, 80, 160, 20, 50, 30
_GAP_X, _GAP_Y, _GRID = 60, 30, 10
_COLUMN = _WIDTH + _GAP_X


@dataclass
class _Box:
    x: float
    y: float
    width: float
    height: float


def layout_of(draft: Draft) -> Layout:
    """Empty if the export has no positions, and the editor then finds its own."""
    if not draft.places:
        return {}
    layout: Layout = {}
    boxes = _arrange(draft.steps, draft.places, layout)
    taken = list(boxes.values())
    first = min(taken, key=lambda box: box.x, default=_Box(0, 0, 0, 0))
    leaves = set(boxes).difference(*(step.waits_for for step in draft.steps))
    level = fmean([box.y for step, box in boxes.items() if step in leaves] or [0])
    right = max((box.x + box.width for box in taken), default=0)
    for key, x, y, rows in (
        (TRIGGER, first.x - _END_WIDTH - _GAP_X, first.y, draft.inputs),
        (OUTPUTS, right + _GAP_X, level, draft.outputs),
    ):
        box = _settle(_Box(x, y, _END_WIDTH, _HEADER + _ROW * max(1, len(rows))), taken)
        layout[key] = Place(box.x, box.y)
    for key, note in draft.places.items():
        if key.startswith(NOTE) and note.text:
            lines = sum(1 + (len(line) + len(line.encode())) // 52 for line in note.text.split("\n"))
            # A note keeps its distance from the node that it was nearest to.
            placed = [step for step in draft.steps if step.origin in draft.places]
            near = min(placed, key=lambda step: _distance(draft.places[step.origin], note), default=None)
            was, now = (draft.places[near.origin], boxes[near]) if near else (note, note)
            wish = _Box(now.x + note.x - was.x, now.y + note.y - was.y, _WIDTH, max(120, 24 + 18 * lines))
            box = _settle(wish, taken, upwards=note.y < was.y)
            layout[key] = Place(box.x, box.y, text=note.text)
    return layout


def _distance(first: Place, second: Place) -> float:
    return abs(first.x - second.x) + abs(first.y - second.y)


def _arrange(steps: list[Step], places: Layout, layout: Layout) -> dict[Step, _Box]:
    """Heights and folds are the author's. Columns make room for the nodes that the conversion added."""
    boxes: dict[Step, _Box] = {}
    taken: list[_Box] = []
    for step in _by_column(steps, places):
        width, height = _size(step, places, layout)
        sources = [way.node for way in step.entry if way.node] or step.waits_for
        x = max((boxes[other].x + boxes[other].width + _GAP_X for other in sources), default=0)
        source = next((way.node for way in step.entry if way.node), None)
        y = places[step.origin].y if step.origin in places else 0
        if step.origin not in places:
            y = min((boxes[other].y for other in sources), default=0)
        elif source and _is_next_case(step):
            y = boxes[source].y + _HEIGHT + _GAP_Y
        elif source and len(step.entry) == 1 and source.origin in places:
            # It moves with the node before it, and lines up with that if it nearly did.
            rise = y - places[source.origin].y
            y = boxes[source].y + (rise if abs(rise) > _GAP_Y and not _is_next_case(source) else 0)
            # Where the author folded a long chain, it stays folded.
            if (onward := places[step.origin].x - places[source.origin].x) < _WIDTH / 2 and rise:
                x = max(0, boxes[source].x + round(onward / _COLUMN) * _COLUMN)
        boxes[step] = box = _settle(_Box(x, y, width, height), taken)
        layout[step.id] = Place(box.x, box.y)
    return boxes


def _is_next_case(step: Step) -> bool:
    """It goes below the branch of the case before it, so that the two wires do not cross."""
    way = step.entry[0]
    return way.route == ("else",) and way.node is not None and way.node.origin == step.origin


def _by_column(steps: list[Step], places: Layout) -> list[Step]:
    depths: dict[Step, int] = {}
    for step in steps:
        depths[step] = 1 + max((depths[other] for other in step.waits_for), default=0)
    return sorted(
        steps, key=lambda step: (depths[step], _is_next_case(step), places.get(step.origin, Place(0, 0)).y)
    )


def _size(step: Step, places: Layout, layout: Layout) -> tuple[float, float]:
    fields = step.fields
    routes = (
        len(fields["routes"]) + 1 if "routes" in fields else 2 * (fields["type"] in ("condition", "approval"))
    )
    rows = _ROW * (routes + ("on_error" in fields))
    if not step.body:
        return _WIDTH, _HEIGHT + rows
    inner = _arrange(step.body, places, layout)
    top = min(box.y for box in inner.values())
    for child, box in inner.items():
        layout[child.id] = Place(box.x + 24, box.y - top + _HEADER)
    width = max(box.x + box.width for box in inner.values()) + 2 * _PADDING
    return max(width, 290), max(
        box.y + box.height for box in inner.values()
    ) - top + _HEADER + _PADDING + rows


def _settle(box: _Box, taken: list[_Box], *, upwards: bool = False) -> _Box:
    box.x, box.y = round(box.x / _GRID) * _GRID, round(box.y / _GRID) * _GRID
    beside = [
        other
        for other in taken
        if other.x < box.x + box.width + _GRID and box.x < other.x + other.width + _GRID
    ]
    for other in sorted(beside, key=lambda other: -other.y - other.height if upwards else other.y):
        if other.y < box.y + box.height + _GAP_Y and box.y < other.y + other.height + _GAP_Y:
            box.y = other.y - box.height - _GAP_Y if upwards else other.y + other.height + _GAP_Y
    taken.append(box)
    return box
