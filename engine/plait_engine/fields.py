"""Markers for `Annotated` fields. They tell the planner a node's edges, and the editor its widgets."""

from dataclasses import dataclass
from typing import Annotated, Any, Literal, TypeAlias

from pydantic import AfterValidator, BeforeValidator, GetCoreSchemaHandler
from pydantic_core import CoreSchema, core_schema

from plait_engine.language import tr
from plait_engine.schemas import fault_in_schema
from plait_engine.values import Json, as_text

Ending: TypeAlias = Literal["succeeded", "rejected", "failed"]
SideEffect: TypeAlias = Literal["readonly", "write", "destructive"]


def empty() -> list[Any]:
    """A default factory. Pydantic takes 3 ms to find the signature of `list` itself."""
    return []


@dataclass(frozen=True)
class Template:
    """`${…}` in this field is filled in before the node runs, and the result is checked against its type."""

    def __get_pydantic_core_schema__(self, source: Any, handler: GetCoreSchemaHandler) -> CoreSchema:
        is_text = source in (str, str | None)

        def validate(value: Json, check: Any, info: core_schema.ValidationInfo[Any]) -> Json:
            if info.context != "loading":
                return check(
                    as_text(value) if is_text and not (value is None and source is not str) else value
                )
            return value if isinstance(value, str) and "${" in value and not is_text else check(value)

        return core_schema.with_info_wrap_validator_function(validate, handler(source))


@dataclass(frozen=True)
class Secrets:
    """Beside `Template`: `${secrets.NAME}` may stand here. It stays as written, for `Context.parts`."""


@dataclass(frozen=True)
class Expression:
    """A test in which each `${…}` is an operand. The node sees its result, true or false."""


@dataclass(frozen=True)
class Route:
    """The nodes to run when this node takes this route, which means that it ended with `status`.

    With `only_with`, the node has this route only once it is written, or that other field is.
    """

    label: str
    status: Ending = "succeeded"
    only_with: str | None = None


@dataclass(frozen=True)
class Labelled:
    """Routes that the user names: a mapping from each label to a section, whose `then` lists its nodes."""


@dataclass(frozen=True)
class Skills:
    """The name of a skill that this node runs, or a list of names and patterns among which it chooses.

    `version` is the field that may pin one. With `screens`, the node itself keeps sensitive data from them.
    """

    version: str | None = None
    screens: bool = False


@dataclass(frozen=True)
class Order:
    """Nodes to wait for. All must succeed, or with `any_one`, one of them."""

    any_one: bool = False


@dataclass(frozen=True)
class Body:
    """The nodes of a scope inside this node."""


@dataclass(frozen=True)
class BodyOutput:
    """A template that is filled in inside the body, after each pass."""


@dataclass(frozen=True)
class BodyExit:
    """A test made inside the body after each pass. It can see a rejection."""


@dataclass(frozen=True)
class Callee:
    """The path of another workflow file, which this node runs."""


@dataclass(frozen=True)
class CalleeInputs:
    """The inputs for the called workflow."""


@dataclass(frozen=True)
class Effect:
    """What this node does to the world. `destructive` needs an approval before it."""


@dataclass(frozen=True)
class Shown:
    """How the inspector shows a field: with a special `widget`, and under a folded `group`."""

    widget: Literal[
        "",
        "prose",
        "code",
        "model",
        "provider",
        "tool",
        "tools",
        "knowledge",
        "skill",
        "skills",
        "arguments",
        "params",
        "schema",
    ] = ""
    group: str = ""


@dataclass(frozen=True)
class Receives:
    """A data wire that is drawn to this node puts its reference in this field.

    Arguments have names that a wire cannot know, so they take only an input, unless they take `any_name`.
    """

    any_name: bool = False


def id_list(value: Json) -> Json:
    """One bare id, or nothing at all, as a list."""
    return [] if value is None else [value] if isinstance(value, str) else value


def _check_schema(schema: Json) -> Json:
    if isinstance(schema, dict):
        if fault := fault_in_schema(schema):
            raise ValueError(fault)
    elif schema not in (None, "json"):
        raise ValueError(
            tr("'output_schema' must be the word json, or a JSON Schema such as {type: object}.")
        )
    return schema


def _check_test(test: Json) -> Json:
    if not isinstance(test, str | bool):
        raise ValueError(
            tr("This must be an expression that gives true or false, such as ${node.count} > 0.")
        )
    return test


Test: TypeAlias = Annotated[Json, AfterValidator(_check_test)]
Arguments: TypeAlias = dict[str, Json] | None
Ids: TypeAlias = Annotated[list[str], BeforeValidator(id_list)]
Nodes: TypeAlias = Annotated[list[Json] | None, Body()]
OutputSchema: TypeAlias = Annotated[Json, AfterValidator(_check_schema), Shown("schema")]
