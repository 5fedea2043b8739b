"""Checks part of a document against a pydantic class, and says what is wrong in the user's terms."""

from collections.abc import Iterable
from typing import Any, TypeVar, get_args

from pydantic import BaseModel, ConfigDict, ValidationError
from pydantic_core import ErrorDetails

from plait_engine.document.tree import Document, Keys
from plait_engine.errors import Diagnostic, no_such_field
from plait_engine.language import sayable, tr
from plait_engine.values import Json, kind_of

SectionT = TypeVar("SectionT", bound="Section")

_WANTED = {
    "string_type": sayable("text; put it in quotes"),
    "int_type": sayable("a whole number"),
    "float_type": sayable("a number"),
    "bool_type": sayable("true or false"),
    "list_type": sayable("a list"),
    "dict_type": sayable("a mapping of names to values"),
    "model_type": sayable("a mapping of fields"),
}
# Pydantic's commonest messages, word for word, so that they can be translated.
_BOUNDS = {
    "greater_than": sayable("{subject} should be greater than {bound}."),
    "greater_than_equal": sayable("{subject} should be greater than or equal to {bound}."),
    "less_than_equal": sayable("{subject} should be less than or equal to {bound}."),
    "literal_error": sayable("{subject} should be {bound}."),
}


class Section(BaseModel):
    """Part of a YAML file. Unknown fields are errors, and no value is converted to another type."""

    model_config = ConfigDict(frozen=True, extra="forbid", strict=True, defer_build=True)


def read_section(
    section: type[SectionT],
    data: Json,
    document: Document,
    keys: Keys,
    problems: list[Diagnostic],
    node: str | None = None,
) -> SectionT | None:
    """`data`, which stands at `keys`, as a `section`; or None, with the reasons added to `problems`."""
    try:
        return section.model_validate(data, context="loading")
    except ValidationError as failure:
        for error in failure.errors(include_url=False):
            place = _existing_keys(data, error["loc"])
            code, message = explain(error, section, place)
            problems.append(document.diagnostic((*keys, *place), code, message, node=node))
        return None


def explain(error: ErrorDetails, section: type[BaseModel], place: Keys) -> tuple[str, str]:
    """A code and a message. It never quotes the value, which may be a secret."""
    name = str(error["loc"][-1]) if error["loc"] else ""
    if error["type"] == "missing":
        field = _fields_at(section, error["loc"][:-1]).get(name)
        return "missing-field", missing_field(name, field and field.description)
    if error["type"] == "extra_forbidden":
        return "unknown-field", no_such_field(name, _fields_at(section, error["loc"][:-1]))
    subject = f"'{'.'.join(map(str, place))}'" if place else tr("This")
    if error["type"] in _WANTED:
        found = tr("empty") if error["input"] is None else kind_of(error["input"])
        wanted = tr(_WANTED[error["type"]])
        return "bad-value", tr(
            "{subject} is {found}, but must be {wanted}.", subject=subject, found=found, wanted=wanted
        )
    if error["type"] == "value_error":
        return "bad-value", error["msg"].removeprefix("Value error, ")
    if "-" in error["type"]:  # one of Plait's own codes, raised as a PydanticCustomError
        return error["type"], error["msg"]
    if error["type"] in _BOUNDS:
        others, _, bound = (error["ctx"].get("expected") or error["msg"].split()[-1]).rpartition(" or ")
        bound = tr("{others} or {last}", others=others, last=bound) if others else bound
        return "bad-value", tr(_BOUNDS[error["type"]], subject=subject, bound=bound)
    return "bad-value", f"{subject} {error['msg'].partition(' ')[2]}."


def missing_field(name: str, meaning: str | None) -> str:
    return tr("Add the field '{name}'. {meaning}", name=name, meaning=tr(meaning or "")).rstrip()


def _existing_keys(data: Json, location: Iterable[str | int]) -> Keys:
    """Pydantic's location, without the names of union members and of fields that are absent."""
    keys: list[str | int] = []
    for key in location:
        if key in (data if type(data) is dict else range(len(data)) if type(data) is list else ()):
            keys.append(key)
            data = data[key]
    return tuple(keys)


def _fields_at(section: type[BaseModel], location: Iterable[str | int]) -> dict[str, Any]:
    fields = {field.alias or name: field for name, field in section.model_fields.items()}
    for key in location:
        if key in fields and (inner := sections_in(fields[key].annotation)):
            fields = {field.alias or name: field for cls in inner for name, field in cls.model_fields.items()}
    return fields


def sections_in(annotation: Any) -> list[type[BaseModel]]:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        return [annotation]
    return [section for argument in get_args(annotation) for section in sections_in(argument)]
