from collections.abc import Mapping
from typing import Annotated, ClassVar

from pydantic import Field

from plait_engine.errors import Failure
from plait_engine.fields import Arguments, Effect, OutputSchema, Receives, Shown, SideEffect, Template
from plait_engine.language import tr
from plait_engine.node import Context, Node
from plait_engine.ports import ToolRequest
from plait_engine.values import Json, excerpt
from plait_nodes import structured


class Tool(Node):
    """Calls a tool of an MCP server, or a registered Python function.

    Its value is the structured result, or else the text, which `output_schema` parses.
    """

    type_name = "tool"
    title = "Tool"
    icon = "wrench"
    hue = "cyan"
    starter: ClassVar = {"tool": ""}

    # No template: data must never choose which tool runs.
    tool: Annotated[str, Shown("tool")] = Field(description="`server.name`, or a Python function's name.")
    args: Annotated[Arguments, Template(), Shown("arguments"), Receives()] = Field(
        None, description="The tool's arguments."
    )
    side_effect: Annotated[SideEffect | None, Effect()] = Field(
        None, description="Unless stated, `readonly` if the tool says so, and otherwise `write`."
    )
    output_schema: OutputSchema = Field(
        None, description="`json`, or a JSON Schema that the result must fit."
    )

    async def run(self, context: Context) -> Json:
        request: ToolRequest = {"tool": self.tool, "args": self.args or {}}
        result = await context.step("tool", request, self.side_effect)
        if self.output_schema is None:
            return result
        try:
            parsed = structured.parse(result) if isinstance(result, str) else result
            return structured.conform(parsed, self.output_schema)
        except Failure as fault:
            raise Failure(f"{self.tool} answered, but its result fails 'output_schema', as {fault}") from None

    @classmethod
    def summary(cls, fields: Mapping[str, Json]) -> list[str]:
        parts = (fields.get("tool") or tr("no tool yet"), fields.get("side_effect"))
        return [" · ".join(excerpt(part) for part in parts if part)]

    @classmethod
    def action(cls, fields: Mapping[str, Json]) -> tuple[str, Json] | None:
        return None if fields.get("side_effect") == "readonly" else (fields["tool"], fields.get("args") or {})

    @classmethod
    def value_schema(cls, fields: Mapping[str, Json]) -> Json:
        return structured.schema_of(fields)
