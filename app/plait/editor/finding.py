"""What Find and the palette offer."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtGui import QKeySequence

from plait.editor.actions import MENUS
from plait.editor.kit.catalog import kind_named
from plait.editor.kit.lists import Row

if TYPE_CHECKING:
    from plait.editor.window import Window


def node_rows(window: "Window") -> list[Row]:
    rows, sheet = [], window.workspace.current
    for node in sheet.plan.nodes.values() if sheet else ():
        kind = kind_named(node.data.get("type"))
        summary = " · ".join(kind.summary(node.data))
        rows.append(Row(node.id, summary, kind.icon, kind.hue, partial(window.find_node, node.id)))
    return rows


def palette_rows(window: "Window") -> list[Row]:
    rows, workspace = node_rows(window), window.workspace
    for entry in (entry for entries in MENUS.values() for entry in entries if entry):
        action = window.commands[entry.title]
        keys = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
        rows.append(Row(entry.title, keys, entry.glyph or "chevron-right", choose=action.trigger))
    return rows + [
        Row(name, "open", "sitemap", "pink", partial(workspace.open, name)) for name in workspace.files
    ]
