"""The format of evals.yaml."""

from typing import Annotated, Literal

from pydantic import BeforeValidator, Field

from plait_engine.budget import BudgetField
from plait_engine.document.tree import Document
from plait_engine.errors import Invalid
from plait_engine.language import tr
from plait_engine.validation import Section
from plait_engine.values import Json, is_number

FORMAT = 1
MOST_RUNS = 100_000


def _version(value: Json) -> Json:
    return str(value) if type(value) is int else value


class Variation(Section):
    of: str | None = Field(None, description="Another workflow file, from this one's folder.")
    model: str | None = Field(None, description="A name under `models`, which answers in place of any other.")
    version: Annotated[str | None, BeforeValidator(_version)] = Field(None, description="That of the skill.")
    changes: dict[str, Json] = Field({}, alias="set", description="New values for NODE.FIELD.")


def _variants(value: Json) -> Json:
    """A list names models, and a variant with nothing in it is the workflow as it is."""
    if isinstance(value, list) and all(isinstance(name, str) for name in value):
        return {name: {"model": name} for name in value}
    return (
        {name: {} if one is None else one for name, one in value.items()}
        if isinstance(value, dict)
        else value
    )


def _scorers(value: Json) -> Json:
    some = value if isinstance(value, list) else [value]
    return [{"type": one} if isinstance(one, str) else one for one in some]


class EvalSection(Section):
    description: str | None = None
    kind: Literal["unit", "intent", "end_to_end"] | None = Field(None, description="For a skill.")
    of: str | None = Field(None, description="The workflow file, if it is not the one beside this.")
    data: Json = Field(description="A file's name, a list of rows, or {rated: up}.")
    inputs: dict[str, Json] | None = Field(None, description="Inputs that no column is named after.")
    changes: dict[str, Json] = Field(
        {}, alias="set", description="New values for NODE.FIELD, in every variant."
    )
    scorers: Annotated[list[dict[str, Json]], BeforeValidator(_scorers)] = Field([])
    variants: Annotated[dict[str, Variation], BeforeValidator(_variants)] = Field({})
    repeats: Annotated[int, Field(ge=1, le=100)] = 1
    concurrency: Annotated[int, Field(ge=1, le=200)] = 8
    budget: BudgetField = None
    answers: dict[str, Json] = Field({}, description="What stands in for writes and for people.")
    approve: bool | None = Field(None, description="Decides each approval that has no answer.")
    write_result: Json = Field(None, description="Stands in for each write that has no answer.")
    min_score: Annotated[float, Field(ge=0, le=100)] | None = Field(None, description="The least to pass.")
    tolerance: Annotated[float, Field(ge=0, le=100)] = Field(0, description="Points that may be lost.")


def eval_names(document: Document) -> list[str]:
    """Raises `Invalid` if the file as a whole is wrong."""
    data, problems = document.data, list(document.problems)
    if not isinstance(data, dict) or not isinstance(data.get("evals"), dict) or not data["evals"]:
        message = tr("Put each eval under 'evals:' by its name, with its 'data' and its 'scorers'.")
        raise Invalid([document.diagnostic(("evals",), "missing-field", message)])
    if (version := data.get("version", FORMAT)) != FORMAT:
        mend = (
            tr("Upgrade Plait.")
            if is_number(version) and version > FORMAT
            else tr("Write {format}.", format=FORMAT)
        )
        problems.append(
            document.diagnostic(
                ("version",),
                "bad-value",
                tr("This Plait reads version {format}. {mend}", format=FORMAT, mend=mend),
            )
        )
    for key in (key for key in data if key not in ("version", "evals") and not key.startswith("x-")):
        message = tr("There is no section '{key}'. Put it inside an eval, under 'evals'.", key=key)
        problems.append(document.diagnostic((key,), "unknown-field", message))
    if problems:
        raise Invalid(problems)
    return list(data["evals"])
