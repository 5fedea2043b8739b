"""Checks a run's inputs against what its workflow declares."""

from collections.abc import Mapping

from plait_engine.errors import Diagnostic, Failure, Invalid, mend_for_input
from plait_engine.language import tr
from plait_engine.planning import Plan
from plait_engine.schemas import fault_in_value
from plait_engine.values import Json, adopt, from_json


def read_typed(text: str, schema: Mapping[str, Json] | None) -> Json:
    """Text that a person typed, as its input's declared type. What does not parse stays text."""
    declared = (schema or {}).get("type")
    choices = (schema or {}).get("enum", ())
    types = declared if isinstance(declared, list) else [declared] if declared else []
    if "string" in types or text in choices or not (types or choices):
        return text
    try:
        return from_json(text.lower() if "boolean" in types and text.isalpha() else text)
    except ValueError:
        return text


def check_inputs(plan: Plan, given: Mapping[str, Json], *, partial: bool = False) -> dict[str, Json]:
    """The inputs with their defaults added. Raises `Invalid` with every fault."""
    problems: list[Diagnostic] = []

    def report(name: str, message: str, code: str = "bad-input") -> None:
        problems.append(plan.document.diagnostic(("workflow", "inputs", name), code, message))

    try:
        inputs: dict[str, Json] = adopt(dict(given))
    except Failure as problem:
        code, _, cause = str(problem).partition(": ")
        report(
            "",
            tr("The inputs cannot be used: {cause}", cause=cause),
            code if code == "too-large" else "bad-input",
        )
        raise Invalid(problems) from None
    if plan.inputs is None:
        return inputs
    for name in [name for name in inputs if name not in plan.inputs]:
        mend = mend_for_input(name, plan.inputs)
        report(name, tr("The workflow has no input '{name}'. {mend}", name=name, mend=mend))
    for name, schema in plan.inputs.items():
        if name not in inputs and "default" in schema:
            inputs[name] = schema["default"]
        elif name not in inputs:
            if not partial:
                report(name, tr("The input '{name}' is required. Give it a value.", name=name))
        elif inputs[name] is None and schema.get("default", 0) is None:
            continue
        elif fault := fault_in_value(inputs[name], schema):
            report(
                name,
                tr("The input '{name}' is wrong: {fault}. Give a value that fits.", name=name, fault=fault),
            )
        elif schema.get("type") == "integer":
            inputs[name] = int(inputs[name])
    if problems:
        raise Invalid(problems)
    return inputs
