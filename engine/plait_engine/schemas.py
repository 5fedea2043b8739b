"""JSON Schema. Importing jsonschema takes a tenth of a second, so bare types are checked without it."""

from collections.abc import Callable
from functools import lru_cache
from typing import TYPE_CHECKING

from plait_engine.errors import suggest
from plait_engine.language import tr
from plait_engine.values import Json, excerpt, from_json, is_number, kind_of, to_json

if TYPE_CHECKING:
    from jsonschema.protocols import Validator

TYPES: dict[str, Callable[[Json], bool]] = {
    "string": lambda value: isinstance(value, str),
    "integer": lambda value: is_number(value) and value == int(value),
    "number": is_number,
    "boolean": lambda value: isinstance(value, bool),
    "array": lambda value: isinstance(value, list),
    "object": lambda value: isinstance(value, dict),
    "null": lambda value: value is None,
}
_NOTES = {"default", "description", "title"}


def spelled_out(given: Json) -> Json:
    """A type's bare name as a schema. Anything else stays as it is."""
    return {"type": given} if isinstance(given, str) else given


def definitions_in(schema: dict[str, Json]) -> dict[str, Json]:
    """What a part of the schema needs beside it, for its `$ref`s to hold when it stands alone."""
    return {key: schema[key] for key in ("$defs", "definitions") if key in schema}


def _is_bare(schema: dict[str, Json]) -> bool:
    return schema.keys() - _NOTES == {"type"} and isinstance(schema["type"], str)


def fault_in_schema(schema: dict[str, Json]) -> str | None:
    if _is_bare(schema):
        if (name := schema["type"]) in TYPES:
            return None
        mend = suggest(name, TYPES, tr("The types are {names}.", names=", ".join(TYPES)))
        return tr("There is no type '{name}'. {mend}", name=name, mend=mend)
    if found := _fault_in_text(to_json(schema)):
        place, fault = found
        return tr("This is not a JSON Schema. Mend {place}: {fault}.", place=place, fault=fault)
    return None


@lru_cache(maxsize=1024)
def _fault_in_text(text: str) -> tuple[str, str] | None:
    from jsonschema import SchemaError

    try:
        _validator(text).check_schema(from_json(text))
    except SchemaError as error:
        return error.json_path, excerpt(error.message, 200)
    return None


def fault_in_value(value: Json, schema: dict[str, Json]) -> str | None:
    """The first way in which a value breaks a schema."""
    if _is_bare(schema):
        fits = TYPES[schema["type"]](value)
        return (
            None
            if fits
            else tr(
                "expected {type}, got {kind} ({value})",
                type=schema["type"],
                kind=kind_of(value),
                value=excerpt(value, 40),
            )
        )
    from jsonschema.exceptions import relevance
    from referencing.exceptions import Unresolvable

    try:
        error = max(_validator(to_json(schema)).iter_errors(value), key=relevance, default=None)
    except Unresolvable as problem:
        return tr("the schema's $ref '{ref}' is not inside the schema; move it under $defs", ref=problem.ref)
    except RecursionError:
        return tr("the schema's $ref leads only to itself")
    if error is None:
        return None
    message = error.message if len(error.message) < 300 else f"{error.message[:100]} … {error.message[-150:]}"
    return (
        tr("at {json_path}, {message}", json_path=error.json_path, message=message)
        if error.path
        else str(message)
    )


@lru_cache(maxsize=1024)
def _validator(text: str) -> "Validator":
    from jsonschema.validators import Draft202012Validator, validator_for
    from referencing import Registry

    schema = from_json(text)
    named = schema if isinstance(schema.get("$schema"), str) else {}
    # An empty registry, because the default one fetches a remote $ref.
    return validator_for(named, Draft202012Validator)(schema, registry=Registry())
