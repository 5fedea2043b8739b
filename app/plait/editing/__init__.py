"""What the editor does to a workflow, without any window.

Each operation takes a plan, which may be full of errors, and gives a `Change` or raises `Invalid`.
"""

from plait.editing.clipboard import copy, paste
from plait.editing.completion import Suggestion, completions
from plait.editing.draft import Change
from plait.editing.extraction import extract
from plait.editing.moving import move_nodes
from plait.editing.naming import rename, rename_input
from plait.editing.nodes import add_node, rename_key, set_field, unset_field
from plait.editing.removal import remove_nodes
from plait.editing.rewiring import add_on_wire, insert_on_wire, rewire
from plait.editing.wires import Port, add_connected, connect, disconnect, port_of, why_not
from plait.editing.wrapping import wrap
from plait.editing.yaml_completion import yaml_completions
from plait_engine.planning.plan import OUTPUTS, TRIGGER

__all__ = [
    "OUTPUTS",
    "TRIGGER",
    "Change",
    "Port",
    "Suggestion",
    "add_connected",
    "add_node",
    "add_on_wire",
    "completions",
    "connect",
    "copy",
    "disconnect",
    "extract",
    "insert_on_wire",
    "move_nodes",
    "paste",
    "port_of",
    "remove_nodes",
    "rename",
    "rename_input",
    "rename_key",
    "rewire",
    "set_field",
    "unset_field",
    "why_not",
    "wrap",
    "yaml_completions",
]
