"""A Prompt flow graph as its file has it."""

import re
from contextlib import suppress

from msgspec import Struct

from plait_engine.values import Json, from_json

REFERENCE = re.compile(r"\$\{([^.{}]+)\.([^{}]+)\}")


class Node(Struct):
    name: str
    type: str = "python"
    source: dict[str, Json] = {}
    inputs: dict[str, Json] | None = None
    activate: dict[str, Json] | None = None
    skip: Json = None
    aggregation: bool = False
    provider: str | None = None
    api: str | None = None


class Flow(Struct):
    nodes: list[Node]
    inputs: dict[str, dict[str, Json]] | None = None
    outputs: dict[str, dict[str, Json]] | None = None
    name: str | None = None
    description: str | None = None


def chosen_variant(flow: Json, node: Json) -> Json:
    if not node.get("use_variants"):
        return node
    variants = flow["node_variants"][node["name"]]
    return variants["variants"][variants["default_variant_id"]]["node"] | {"name": node["name"]}


def nodes_in(values: list[Json], flow: Flow) -> list[str]:
    found = (REFERENCE.fullmatch(value) for value in values if isinstance(value, str))
    names = {node.name for node in flow.nodes}
    return list(dict.fromkeys(one[1] for one in found if one and one[1] in names))


def read_by(node: Node, flow: Flow) -> list[str]:
    return nodes_in([*(node.inputs or {}).values(), (node.activate or {}).get("when")], flow)


def parsed(value: Json, kind: str) -> Json:
    """Prompt flow's editor writes any constant as text, which a run reads by the type that it is for."""
    if kind == "string":
        return str(value)
    with suppress(ValueError):
        if isinstance(value, str):
            return from_json(value.lower() if value.lower() in ("true", "false") else value)
    return value
