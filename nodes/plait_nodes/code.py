import ast
import warnings
from collections.abc import Mapping
from typing import Annotated, ClassVar, Self

from pydantic import Field, model_validator
from pydantic_core import PydanticCustomError

from plait_engine.errors import Failure
from plait_engine.fields import Arguments, Effect, OutputSchema, Receives, Shown, SideEffect, Template
from plait_engine.language import tr
from plait_engine.node import Context, Node
from plait_engine.tool_ports import CodeRequest
from plait_engine.values import Json, excerpt
from plait_nodes import structured

SECONDS = 60


class Code(Node):
    """Runs Python in a process of its own. It is no sandbox: the code can do whatever you can.

    Its value is what the function `main` returns. Unless `timeout` says otherwise, it has 60 seconds.
    """

    type_name = "code"
    title = "Code"
    icon = "language-python"
    hue = "blue"
    starter: ClassVar = {"code": "def main(**args):\n    return args\n"}

    # Neither takes references, so that data can never become code.
    code: Annotated[str | None, Shown("code")] = Field(
        None, description="Python that defines `main`, with a parameter for each of `args`."
    )
    file: str | None = Field(None, description="In place of `code`: a Python file, from the project's root.")
    args: Annotated[Arguments, Template(), Shown("arguments"), Receives(any_name=True)] = Field(
        None, description="The keyword arguments for `main`."
    )
    side_effect: Annotated[SideEffect | None, Effect()] = Field(
        None, description="`write` unless stated. Only `readonly` code is run again unasked after a crash."
    )
    output_schema: OutputSchema = Field(None, description="A JSON Schema that the result must fit.")
    python: Annotated[str | None, Shown(group="Interpreter")] = Field(
        None, description="Another interpreter than Plait's, such as .venv/bin/python, for its packages."
    )

    @model_validator(mode="after")
    def _has_one_source(self) -> Self:
        if self.code is None and self.file is None:
            raise PydanticCustomError(
                "missing-field", tr("Add the field 'code', or 'file' to name a Python file.")
            )
        if self.code is not None and self.file is not None:
            raise ValueError(tr("This has both 'code' and 'file'. Remove one of them."))
        if self.code is not None and self.python is None:  # Another interpreter may know newer syntax.
            _check_syntax(self.code)
        return self

    def request(self) -> CodeRequest:
        request: CodeRequest = {"args": self.args or {}, "seconds": self.timeout or SECONDS}
        for key in ("code", "file", "python"):
            if (value := getattr(self, key)) is not None:
                request[key] = value
        return request

    async def run(self, context: Context) -> Json:
        result = await context.step("code", self.request(), self.side_effect)
        try:
            return structured.conform(result, self.output_schema)
        except Failure as fault:
            raise Failure(f"The code ran, but its result fails 'output_schema', as {fault}") from None

    @classmethod
    def summary(cls, fields: Mapping[str, Json]) -> list[str]:
        parts = (fields.get("file") or fields.get("code") or tr("no code yet"), fields.get("side_effect"))
        return [" · ".join(excerpt(part, 60) for part in parts if part)]

    @classmethod
    def action(cls, fields: Mapping[str, Json]) -> tuple[str, Json] | None:
        if fields.get("side_effect") == "readonly":
            return None
        return fields.get("file") or f"the code of {fields['id']}", fields.get("args") or {}

    @classmethod
    def value_schema(cls, fields: Mapping[str, Json]) -> Json:
        return structured.schema_of(fields)


def _check_syntax(code: str) -> None:
    try:
        with warnings.catch_warnings(action="ignore"):
            ast.parse(code)
    except SyntaxError as problem:
        mend = (
            " " + tr("Pass values in 'args': ${…} is not filled in here.")
            if "${" in (problem.text or "")
            else ""
        )
        raise ValueError(
            tr(
                "Line {lineno} of 'code' is not Python: {msg}.{mend}",
                lineno=problem.lineno,
                msg=problem.msg,
                mend=mend,
            )
        ) from None
    except (ValueError, RecursionError, MemoryError):
        raise ValueError(tr("'code' cannot be read as Python. Look for a stray character.")) from None
