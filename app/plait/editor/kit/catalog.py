"""The node types as rows, for the palette and for every search that adds a node."""

from collections.abc import Callable, Mapping
from functools import partial
from inspect import getdoc

from plait.editor.kit.lists import Row
from plait_engine.language import tr
from plait_engine.node import Node
from plait_engine.values import Json, to_json
from plait_nodes import NODE_TYPES
from plait_nodes.unconverted import Unconverted

NODE_MIME = "application/x-plait-node"


def kind_named(type_name: Json) -> type[Node]:
    """The base class stands for a type that is not installed."""
    return NODE_TYPES.get(type_name, Node) if isinstance(type_name, str) else Node


def dragged_node(type_name: str, fields: Mapping[str, Json] | None = None) -> tuple[str, str]:
    return NODE_MIME, to_json([type_name, fields or {}])


def type_rows(add: Callable[[str], object], *, for_palette: bool = False) -> list[Row]:
    rows = []
    for name, kind in NODE_TYPES.items():
        if kind is Unconverted:  # Only an import writes one.
            continue
        about = "\n\n".join(map(tr, (getdoc(kind) or "").split("\n\n")))
        entry = Row(
            tr(kind.title),
            about.partition("\n")[0],
            kind.icon,
            kind.hue,
            partial(add, name),
            about,
            key=name,
            english=kind.title,
        )
        if for_palette:
            entry.detail, entry.drag = "", dragged_node(name)
        rows.append(entry)
    return rows
