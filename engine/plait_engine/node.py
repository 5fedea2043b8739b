"""The base of every node type, and what a running node can ask of the engine."""

from collections.abc import Iterable, Mapping
from functools import cache
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Literal, Protocol, TypeAlias, TypeVar

from msgspec import Struct
from pydantic import BeforeValidator, Field, TypeAdapter
from pydantic.fields import FieldInfo

from plait_engine.document.tree import Keys
from plait_engine.events import Answer
from plait_engine.expressions.parts import Part
from plait_engine.fields import (
    Ending,
    Ids,
    Labelled,
    Order,
    Receives,
    Route,
    Shown,
    SideEffect,
    Template,
    empty,
    id_list,
)
from plait_engine.validation import Section
from plait_engine.values import Json, as_text

if TYPE_CHECKING:
    from plait_engine.scheduling.uses import SkillUses

MarkerT = TypeVar("MarkerT")

ERROR_ROUTE = "on_error"
_ORDER = Shown(group="Order and joins")
_FAILURE = Shown(group="When it fails")


class Outcome(Struct, frozen=True, gc=False):
    """What `run` returns when a bare value does not say it all. `route` is a key from `routes_of`."""

    value: Json
    route: str | None = None
    status: Ending = "succeeded"
    note: str | None = None


class Pass(Struct, frozen=True, gc=False):
    """One run of a body.

    `outputs` holds the body's output, or nothing if that was skipped. For a body that runs only once
    and names no output, it holds the values of the leaves.
    """

    # A tuple of plain values costs the collector nothing, and a large map keeps many.
    outputs: tuple[Json, ...]
    exit: bool
    rejected: bool


class Context(Protocol):
    """A node reaches the world only through this, so that every call is journaled and never repeated."""

    async def step(self, kind: str, request: Json, effect: SideEffect | None = None) -> Json:
        """Calls a model or a tool. Without `effect`, whatever answers says whether it only reads."""

    async def ask(self, message: str, data: Json, *, editable: bool) -> Answer:
        """Waits for a person's approval."""

    async def question(self, message: str, schema: Json) -> Answer:
        """Waits for a value that fits the schema: the `data` of the choice "answer". "reject" declines."""

    def parts(self, key: str) -> dict[Keys, list[Part]]:
        """The parts of each text in a Template field that holds a `${`, by its place inside the field."""

    async def run_body(self, index: int | None, variables: dict[str, Json]) -> Pass:
        """Runs the node's body once. `index` is None for a body that does not repeat."""

    async def run_bodies(self, each: Iterable[dict[str, Json]], concurrency: int) -> list[Pass]:
        """Runs the body for each set of variables, and gives the passes in the same order."""

    async def call(self, inputs: dict[str, Json]) -> Outcome:
        """Runs the workflow that the node's Callee field names."""

    def skills(self) -> "SkillUses":
        """The skills that the node's Skills field names. Take this once in each `run`."""

    @property
    def exit_reads_approval(self) -> bool:
        """Whether the node's BodyExit field reads an approval."""


def error_route(value: Json) -> Json:
    return None if value is None else [] if value == "continue" else id_list(value)


class Node(Section):
    """A node type is one subclass of this, with documented fields and `run`."""

    type_name: ClassVar[str]
    title: ClassVar[str]
    # A Material Design Icons name, and a hue from the editor's theme.
    icon: ClassVar[str] = "cube-outline"
    hue: ClassVar[str] = "grey"
    # The fields that a node gets when it is dropped on the canvas.
    starter: ClassVar[Mapping[str, Json]] = {}
    # Such a node succeeds only if a person approves, and its `timeout` is how long they have.
    is_approval: ClassVar[bool] = False
    # For a node that does nothing but give the value of one field: that field's key.
    value_field: ClassVar[str | None] = None

    id: str = Field(description="The node's name, unique in its file.")
    type: str = Field(description="The kind of node.")
    description: Annotated[str | None, Shown("prose", "Notes")] = Field(
        None, description="A note for whoever reads the workflow."
    )
    on_error: Annotated[
        list[str] | None, BeforeValidator(error_route), Route("error", "failed"), _FAILURE
    ] = Field(None, description="Nodes to run if this one fails, or `continue` to go on without it.")
    retry: Annotated[int, Field(ge=0, le=100), Template(), _FAILURE] = Field(
        0, description="Extra attempts after a failure."
    )
    timeout: Annotated[Annotated[float, Field(gt=0, le=1e9)] | None, Template(), _FAILURE] = Field(
        None, description="Seconds allowed for each attempt. On an approval, the time to decide."
    )
    after: Annotated[Ids, Order(), _ORDER] = Field(
        default_factory=empty, description="Nodes that must all succeed first."
    )
    after_any: Annotated[Ids, Order(any_one=True), _ORDER] = Field(
        default_factory=empty, description="Nodes to wait for, of which one must succeed."
    )
    join: Annotated[Literal["all", "any"] | None, _ORDER] = Field(
        None, description="When several routes lead here: whether all must be taken, or any one."
    )

    async def run(self, context: Context) -> Json | Outcome:
        """Gives the node's value, or raises `Failure`. `self` has its templates filled in."""
        raise TypeError(f"{type(self).__name__} must define run()")

    # The rest read a node as it is written, valid or not, because the editor shows unfinished nodes.

    @classmethod
    def summary(cls, fields: Mapping[str, Json]) -> list[str]:
        """A line or two for the node's card."""
        return []

    @classmethod
    def body_names(cls, fields: Mapping[str, Json]) -> tuple[str, ...]:
        """The variables that each pass of the body gets. A body that gets none runs only once."""
        return ()

    @classmethod
    def gives_last_output(cls, fields: Mapping[str, Json]) -> bool:
        """Whether the node's value is what its body's last pass gave."""
        return False

    @classmethod
    def receiving_field(cls, fields: Mapping[str, Json]) -> str | None:
        """The Receives field that a data wire should fill."""
        return next(iter(marked(cls, Receives)), None)

    @classmethod
    def action(cls, fields: Mapping[str, Json]) -> tuple[str, Json] | None:
        """The name and arguments of what this node would do, for an approver to see."""
        return None

    @classmethod
    def label_taken(cls, value: Json) -> str | None:
        """The label of the route that goes with a value, which a pinned node then takes."""
        return None if isinstance(value, str) else as_text(value)

    @classmethod
    def value_schema(cls, fields: Mapping[str, Json]) -> Json:
        """A JSON Schema of the node's value, as far as it is known. It feeds completion."""
        return {}


NodeTypes: TypeAlias = Mapping[str, type[Node]]


class NodeField:
    """One field of a node type. `key` is its name in YAML, where `if` is allowed."""

    def __init__(self, attribute: str, info: FieldInfo) -> None:
        self.attribute = attribute
        self.key = info.alias or attribute
        self.info = info
        self._markers = {type(marker): marker for marker in info.metadata}
        self._adapter: TypeAdapter[Any] | None = None

    def marker(self, kind: type[MarkerT]) -> MarkerT | None:
        return self._markers.get(kind)

    def check(self, value: Json) -> Json:
        """Validates a value that a template gave."""
        if self._adapter is None:
            annotation: Any = Annotated[self.info.annotation, *self.info.metadata]
            self._adapter = TypeAdapter(annotation)
        return self._adapter.validator.validate_python(value, strict=True)


@cache
def fields_of(section: type[Section]) -> dict[str, NodeField]:
    fields = (NodeField(name, info) for name, info in section.model_fields.items())
    return {field.key: field for field in fields}


@cache
def marked(node_type: type[Node], kind: type[MarkerT]) -> dict[str, MarkerT]:
    """The fields that carry one kind of marker, by their YAML keys."""
    found = ((key, field.marker(kind)) for key, field in fields_of(node_type).items())
    return {key: marker for key, marker in found if marker is not None}


@cache
def _fixed_routes(node_type: type[Node]) -> tuple[dict[str, Route], bool]:
    """With the error route last, and whether every node of the type has exactly these."""
    routes: dict[str, Route] = marked(node_type, Route)
    varies = marked(node_type, Labelled) or any(route.only_with for route in routes.values())
    return dict(sorted(routes.items(), key=lambda entry: entry[0] == ERROR_ROUTE)), not varies


def routes_of(node_type: type[Node], fields: Mapping[str, Json]) -> dict[str, Route]:
    """The routes of a node as it is written, by key. A labelled one has a key such as `routes.billing`."""
    fixed, is_all = _fixed_routes(node_type)
    if is_all:
        return fixed
    sections = ((key, fields.get(key)) for key in marked(node_type, Labelled))
    labelled = {
        f"{key}.{label}": Route(label)
        for key, labels in sections
        if isinstance(labels, dict)
        for label in labels
    }
    return labelled | {
        key: route
        for key, route in fixed.items()
        if route.only_with is None or key in fields or fields.get(route.only_with)
    }


def route_place(key: str) -> Keys:
    """Where in its node a route's ids stand. Any other field's key is its own place."""
    field, dot, label = key.partition(".")
    return (field, label, "then") if dot else (key,)
