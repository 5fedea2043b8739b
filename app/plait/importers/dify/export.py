"""Reads a Dify export into nodes and edges, in the order in which Dify would start them."""

import heapq
import re
from collections.abc import Iterator
from dataclasses import dataclass, field

import msgspec
from msgspec import Struct

from plait_engine.document.layout import NOTE, Layout, Place
from plait_engine.language import tr
from plait_engine.values import Json, from_json

REFERENCE = re.compile(r"\{\{#(\w{1,50}(?:\.[A-Za-z_]\w{0,49}){1,10}|context|histories)#\}\}", re.ASCII)
BODY_STARTS = ("iteration-start", "loop-start")
CONTAINERS = ("iteration", "loop")
# Roughly how long each type takes. It decides only between branches that run side by side.
_SLOW = dict.fromkeys(("llm", "agent", "question-classifier", "parameter-extractor", *CONTAINERS), 100)
_SLOW |= dict.fromkeys(("tool", "http-request", "knowledge-retrieval"), 30) | {
    "code": 5,
    "human-input": 10_000,
}
# Dify's cards are wider and taller than Plait's.
_SCALE = 0.85


class _Point(Struct):
    x: float = 0
    y: float = 0


class _Node(Struct, rename="camel"):
    id: str | int
    data: dict[str, Json]
    type: str | None = None
    parent_id: str | int | None = None
    position: _Point | None = None


class _Edge(Struct, rename="camel"):
    source: str | int
    target: str | int
    source_handle: str | bool | int | None = None


class _Graph(Struct):
    nodes: list[_Node]
    edges: list[_Edge] = []


class Variable(Struct):
    name: str
    value_type: str = "string"
    value: Json = None


class _Workflow(Struct):
    graph: _Graph
    environment_variables: list[Variable] | None = None
    conversation_variables: list[Variable] | None = None
    features: dict[str, Json] | None = None


class _App(Struct):
    name: str | int | None = None
    mode: str = "workflow"
    description: str | None = None


class _File(Struct):
    workflow: _Workflow
    app: _App = msgspec.field(default_factory=_App)
    version: str | float = "0.1.0"


@dataclass(eq=False)
class Source:
    """A node of the export. `edges` has the node and the handle that each edge into it comes from."""

    id: str
    type: str
    data: dict[str, Json]
    edges: list[tuple["Source", str]] = field(default_factory=list)
    handles: set[str] = field(default_factory=set)
    body: list["Source"] = field(default_factory=list)
    parent: "Source | None" = None
    # The outputs that some node reads, each with the types of its readers.
    read: dict[str, set[str]] = field(default_factory=dict)


class Export:
    """Raises ValueError, with words for the user."""

    def __init__(self, data: Json) -> None:
        try:
            file = msgspec.convert(data, _File, strict=False)
        except msgspec.ValidationError as fault:
            raise ValueError(f"{str(fault).replace('`$.', '`')}.") from None
        self.app, self.features = file.app, file.workflow.features or {}
        self.version = tuple(int(part) for part in re.findall(r"\d+", str(file.version))[:3])
        self.environment = {one.name: one for one in file.workflow.environment_variables or ()}
        self.conversation = {one.name: one for one in file.workflow.conversation_variables or ()}
        self.nodes: dict[str, Source] = {}
        self.places: Layout = {}
        graph = file.workflow.graph
        self._read_nodes(graph.nodes)
        for edge in graph.edges:
            source, target = self.nodes.get(str(edge.source)), self.nodes.get(str(edge.target))
            if source and target and source.parent is target.parent:
                handle = str(edge.source_handle).lower() if isinstance(edge.source_handle, bool) else None
                target.edges.append((source, handle := handle or str(edge.source_handle or "source")))
                source.handles.add(handle)
        for node in self.nodes.values():
            node.body = _in_order(node.body, self.places)
            settings = {
                key: value for key, value in node.data.items() if (node.type, key) != ("llm", "context")
            }
            for name, key, *_ in selectors_in(settings):
                if name in self.nodes:
                    self.nodes[name].read.setdefault(key, set()).add(node.type)
        self.top = _in_order([node for node in self.nodes.values() if not node.parent], self.places)

    def _read_nodes(self, nodes: list[_Node]) -> None:
        notes = 0
        for node in nodes:
            key, text = str(node.id), None
            if node.type == "custom-note":
                key, text = f"{NOTE}{(notes := notes + 1)}", _words_of(node.data.get("text"))
            elif key in self.nodes:
                raise ValueError(tr("Two nodes have the id {key}.", key=key))
            else:
                self.nodes[key] = Source(key, str(node.data.get("type")), node.data)
            if node.position and abs(node.position.x) + abs(node.position.y) < 1e7:
                self.places[key] = Place(node.position.x * _SCALE, node.position.y * _SCALE, text=text)
        for node in nodes:
            inner = self.nodes.get(str(node.id))
            parent = self.nodes.get(
                str(node.parent_id or node.data.get("iteration_id") or node.data.get("loop_id"))
            )
            if inner and parent and parent.type in CONTAINERS and inner not in around(parent):
                inner.parent = parent
                parent.body.append(inner)


def around(node: Source | None) -> Iterator[Source]:
    """The node, and the containers that it is in."""
    while node:
        yield node
        node = node.parent


def selectors_in(value: Json) -> Iterator[list[str]]:
    """Whatever may name a variable, in a list of its own or inside a text."""
    if isinstance(value, str):
        yield from (found.split(".") for found in REFERENCE.findall(value) if "." in found)
    elif isinstance(value, list) and len(value) > 1 and all(type(part) in (str, int) for part in value):
        yield [str(part) for part in value]
    elif isinstance(value, dict | list):
        for member in value.values() if isinstance(value, dict) else value:
            yield from selectors_in(member)


def _in_order(nodes: list[Source], places: Layout) -> list[Source]:
    numbers = {node: number for number, node in enumerate(nodes)}
    waiting = {node: len(node.edges) for node in nodes}
    starts = dict.fromkeys(nodes, 0)
    followers: dict[Source, list[Source]] = {node: [] for node in nodes}
    for node in nodes:
        for source, _ in node.edges:
            followers[source].append(node)

    def turn(node: Source) -> tuple[int, float, int]:
        return starts[node], places[node.id].y if node.id in places else 0, numbers[node]

    ready, order = sorted(turn(node) for node in nodes if not node.edges), []
    while ready:
        order.append(node := nodes[heapq.heappop(ready)[-1]])
        for follower in followers[node]:
            starts[follower] = max(starts[follower], starts[node] + _SLOW.get(node.type, 1))
            waiting[follower] -= 1
            if not waiting[follower]:
                heapq.heappush(ready, turn(follower))
    if stuck := next((node for node in nodes if waiting[node]), None):
        raise ValueError(
            tr("Its edges form a circle at or before '{title}'.", title=stuck.data.get("title") or stuck.id)
        )
    return order


def _words_of(note: Json) -> str:
    """A note is a Lexical editor's state, as JSON."""

    def words(part: Json) -> str:
        inner = str(part.get("text", "")) + "".join(map(words, part.get("children", ())))
        kind = part.get("type")
        ending = "\n" if kind in ("paragraph", "listitem", "linebreak") else ""
        return f"- {inner}{ending}" if kind == "listitem" else inner + ending

    try:
        return words(from_json(note)["root"]).strip()
    except (ValueError, LookupError, TypeError, AttributeError):
        return str(note or "")
