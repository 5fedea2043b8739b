from collections.abc import Mapping
from typing import Annotated, ClassVar

from pydantic import Field

from plait_engine.expressions.templates import fallbacks_in
from plait_engine.fields import Receives, Template
from plait_engine.language import tr
from plait_engine.node import Context, Node
from plait_engine.values import Json, excerpt, shape_of


class Set(Node):
    """Gives a value built from other values.

    Its value is `value`, with references filled in at any depth.
    """

    type_name = "set"
    title = "Set"
    icon = "variable"
    starter: ClassVar = {"value": ""}
    value_field = "value"

    value: Annotated[Json, Template(), Receives()] = Field(description="Any value, with references in it.")

    async def run(self, context: Context) -> Json:
        return self.value

    @classmethod
    def summary(cls, fields: Mapping[str, Json]) -> list[str]:
        value = fields.get("value", "")
        if isinstance(value, dict):
            return [excerpt(", ".join(value))]
        if (count := fallbacks_in(value)) > 1:
            return [tr("first of {count}", count=count)]
        return [f"“{excerpt(value)}”" if isinstance(value, str) and "${" not in value else excerpt(value)]

    @classmethod
    def value_schema(cls, fields: Mapping[str, Json]) -> Json:
        return shape_of(fields.get("value"))
