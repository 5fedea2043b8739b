"""The short forms that a skill's file may use, each turned into its full one. All raise `ValueError`."""

import re
from collections.abc import Callable
from functools import lru_cache

from plait_engine.document.tree import Keys
from plait_engine.errors import listed, suggest
from plait_engine.expressions import BadExpression, Formula, compile_expression, compile_template
from plait_engine.language import sayable, tr
from plait_engine.schemas import TYPES, fault_in_schema, fault_in_value, spelled_out
from plait_engine.skills import LEVELS, Check, Rung
from plait_engine.values import Json

MOST_RETRIES = 10
_ALIASES = {"str": "string", "int": "integer", "float": "number", "bool": "boolean"}
_ALIASES |= {"list": "array", "dict": "object", "text": "string"}
_KEYWORDS = {"type", "properties", "required", "items", "enum", "description", "title", "default", "format"}
_KEYWORDS |= {"additionalProperties", "pattern", "minimum", "maximum", "minLength", "maxLength", "minItems"}
_COMBINERS = {"$schema", "$ref", "$defs", "anyOf", "oneOf", "allOf"}
_PRIORITIES = {"low": -1, "normal": 0, "medium": 0, "high": 1}
_FIELD = r"(?P<field>[^\W\d]\w*(?:\.\w+)*)"
_EXISTS = re.compile(rf"{_FIELD}\s+(?:exists|is present|is not empty|存在|非空)")
_COMPARES = re.compile(rf"{_FIELD}\s*(?P<rest>(?:[=!<>]=|[<>]|(?<=\s)(?:not )?in\s).+)")
_LADDER = sayable("Write a list of `retry: 2`, `skill: NAME`, `default: VALUE` and `human`.")


def schema(given: Json) -> dict[str, Json]:
    """From a JSON Schema, a type's name, `{name: type}`, or a list of `{name, type, required}`."""
    if isinstance(given, dict) and isinstance(given.get("params"), list):
        given = given["params"]
    if isinstance(given, list):
        return _from_parameters(given)
    if isinstance(given, str):
        return _part(given)
    if not isinstance(given, dict):
        raise ValueError(tr("Write a JSON Schema, or a type for each field, such as {order_id: string}."))
    if _is_full(given):
        return _sound(given)
    fields = {name.removesuffix("?"): _part(part) for name, part in given.items()}
    required = [name for name in given if name in fields and "default" not in fields[name]]
    return {"type": "object", "properties": fields, "required": required}


def _type(name: str) -> str:
    return _ALIASES.get(name.lower(), name.lower())


def _is_type(value: Json) -> bool:
    return isinstance(value, str) and _type(value.removesuffix("[]")) in TYPES


def _is_full(given: dict[str, Json]) -> bool:
    """`{type: string, amount: number}` has a field called type, and `{type: string}` is a schema."""
    if given.keys() & _COMBINERS or (isinstance(given.get("properties"), dict) and given.keys() <= _KEYWORDS):
        return True
    if not isinstance(given.get("type"), str | list):
        return False
    return given["type"] == "object" or not any(_is_type(v) for key, v in given.items() if key != "type")


def _part(given: Json) -> dict[str, Json]:
    if isinstance(given, str) and given.endswith("[]"):
        return {"type": "array", "items": _part(given[:-2])}
    part = spelled_out(given)
    if not isinstance(part, dict):
        raise ValueError(tr("Give each field a type, such as string, or a JSON Schema."))
    return _sound(part | {"type": _type(part["type"])} if isinstance(part.get("type"), str) else part)


def _sound(given: dict[str, Json]) -> dict[str, Json]:
    if not _is_plain(given) and (fault := fault_in_schema(given)):
        raise ValueError(fault)
    if given.get("default") is not None and (fault := fault_in_value(given["default"], given)):
        raise ValueError(
            tr("A default does not fit its own schema: {fault}. Change one of them.", fault=fault)
        )
    return given


def _is_plain(given: Json) -> bool:
    """Whether it is surely a schema. The metaschema takes a millisecond for each, which slows a listing."""
    return isinstance(given, dict) and all(
        key in _PLAIN and _PLAIN[key](value) for key, value in given.items()
    )


_PLAIN: dict[str, Callable[[Json], bool]] = {
    **dict.fromkeys(("description", "title", "format"), TYPES["string"]),
    **dict.fromkeys(("enum", "examples"), TYPES["array"]),
    **dict.fromkeys(("minimum", "maximum"), TYPES["number"]),
    **dict.fromkeys(("minLength", "maxLength", "minItems", "maxItems"), lambda n: type(n) is int and n >= 0),
    "type": lambda name: isinstance(name, str) and name in TYPES,
    "default": lambda _: True,
    "additionalProperties": TYPES["boolean"],
    "items": _is_plain,
    "properties": lambda fields: isinstance(fields, dict) and all(map(_is_plain, fields.values())),
    "required": lambda names: isinstance(names, list) and names == list(dict.fromkeys(map(str, names))),
}


def _from_parameters(parameters: list[Json]) -> dict[str, Json]:
    if not all(isinstance(one, dict) and isinstance(one.get("name"), str) for one in parameters):
        raise ValueError(tr("Write each parameter as {name: order_id, type: string, required: true}."))
    fields = {
        one["name"]: _part({key: value for key, value in one.items() if key not in ("name", "required")})
        for one in parameters
    }
    required = [one["name"] for one in parameters if one.get("required", "default" not in one)]
    return {"type": "object", "properties": fields, "required": required}


def check(given: Json, subject: str) -> Check | None:
    """`subject` is what a bare field's name belongs to: trigger or output. None for prose."""
    written, message = (given.get("if"), given.get("message")) if isinstance(given, dict) else (given, None)
    if not isinstance(written, str) or not isinstance(message, str | None):
        raise ValueError(
            tr(
                "Write a test, such as ${{{subject}.amount}} > 0, or {{if: TEST, message: TEXT}}.",
                subject=subject,
            )
        )
    test = written = written.strip()
    if short := _EXISTS.fullmatch(written):
        test = f'${{{_field(short, subject)} ?? ""}} != ""'
    elif short := _COMPARES.fullmatch(written):
        test = f"${{{_field(short, subject)}}} {short['rest']}"
    elif "${" not in written:
        return None
    _compile(test, subject)
    return Check(test, message or written)


@lru_cache(maxsize=1024)
def _compile(test: str, subject: str) -> None:
    _reads_only(compile_expression(test, _refuse), subject)


def _field(short: re.Match[str], subject: str) -> str:
    name = short["field"]
    return name if name.partition(".")[0] in ("trigger", "output") else f"{subject}.{name}"


def template(given: Json, subject: str) -> None:
    _reads_only(compile_template(given, _refuse), subject)


def _refuse(_: Keys, problem: BadExpression) -> None:
    raise ValueError(str(problem))


def _reads_only(formula: Formula | None, subject: str) -> None:
    known = dict.fromkeys(("trigger", subject))
    for _, mention in formula.mentions if formula else ():
        if mention.name not in known:
            raise ValueError(
                tr(
                    "A skill cannot read '{name}' here, only {names}. Its inputs are ${{trigger.NAME}}, "
                    "and text goes in quotes.",
                    name=mention.name,
                    names=listed(known),
                )
            )


def ladder(given: Json) -> tuple[Rung, ...]:
    if isinstance(given, dict):
        given = [{kind: value} for kind, value in given.items() if (kind, value) != ("human", False)]
    return tuple(map(_rung, given if isinstance(given, list) else [given]))


def _rung(given: Json) -> Rung:
    if isinstance(given, str):
        given = {"retry": {"retry": 1}, "human": {"human": True}}.get(given, {"skill": given})
    if not isinstance(given, dict) or len(given) != 1:
        raise ValueError(tr(_LADDER))
    ((kind, value),) = given.items()
    if kind == "retry":
        if type(value) is not int or not 0 <= value <= MOST_RETRIES:
            raise ValueError(
                tr(
                    "'retry' is the number of further attempts, from 0 to {most_retries}.",
                    most_retries=MOST_RETRIES,
                )
            )
        return Rung("retry", times=value)
    if kind == "skill" and isinstance(value, str) and value:
        return Rung("skill", skill=value)
    if kind == "default":
        return Rung("default", value=value)
    if kind == "human" and value in (True, None):
        return Rung("human")
    raise ValueError(tr("'{kind}' cannot be used so. {ladder}", kind=kind, ladder=tr(_LADDER)))


def level(given: Json) -> int:
    word = str(given).lower()
    if word in LEVELS:
        return LEVELS.index(word)
    if re.fullmatch(r"p?[0-9]", word):
        return int(word[-1])
    raise ValueError(
        suggest(word, LEVELS, tr("The levels are {names}, or p0 to p9 in that order.", names=listed(LEVELS)))
    )


def priority(given: Json) -> int:
    if type(given) is int and abs(given) <= 100:
        return given
    if str(given).lower() not in _PRIORITIES:
        raise ValueError(tr("Write low, normal or high, or a whole number from -100 to 100."))
    return _PRIORITIES[given.lower()]


def text(given: Json) -> str:
    if not isinstance(given, str):
        raise ValueError(tr("This must be text. Put it in quotes."))
    return given.strip()


def texts(given: Json) -> tuple[str, ...]:
    items = given if isinstance(given, list) else [given]
    if not all(isinstance(item, str | int | float) for item in items):
        raise ValueError(tr("This must be a list of texts. Put any that holds ': ' in quotes."))
    return tuple(filter(None, (str(item).strip() for item in items)))


def weight(given: Json) -> float:
    if type(given) not in (int, float) or not 0 <= given <= 100:
        raise ValueError(tr("Write a number from 0 to 100, without quotes. 1 is neutral."))
    return float(given)


def steps(given: Json) -> int:
    if type(given) is not int or not 1 <= given <= 1000:
        raise ValueError(tr("Write a whole number from 1 to 1000, without quotes."))
    return given


def effect(given: Json) -> str:
    if str(given).lower() not in ("readonly", "write", "destructive"):
        raise ValueError(tr("Write readonly, write or destructive."))
    return str(given).lower()


def arguments(given: Json) -> Json:
    if not isinstance(given, dict):
        raise ValueError(tr("Write a mapping of the tool's arguments, such as {id: '${trigger.order_id}'}."))
    template(given, "trigger")
    return given


def brief(given: Json) -> str:
    template(text(given), "output")
    return text(given)


def inputs(given: Json) -> dict[str, Json]:
    full = schema(given)
    if full.get("type", "object") != "object":
        raise ValueError(tr("Inputs have names. Write a type for each, such as {order_id: string}."))
    return {"type": "object"} | full
