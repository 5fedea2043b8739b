from collections.abc import Mapping
from typing import Annotated, ClassVar

from pydantic import Field

from plait_engine.fields import Expression, Ids, Receives, Route, Test, empty
from plait_engine.node import Context, Node, Outcome
from plait_engine.values import Json, excerpt


class Condition(Node):
    """Takes one of two routes.

    Its value is true or false.
    """

    type_name = "condition"
    title = "Condition"
    icon = "source-branch"
    hue = "orange"
    starter: ClassVar = {"if": True}

    test: Annotated[Test, Expression(), Receives()] = Field(
        alias="if", description="An expression that gives true or false, such as ${parse.count} > 0."
    )
    then: Annotated[Ids, Route("true")] = Field(
        default_factory=empty, description="Nodes to run if it is true."
    )
    otherwise: Annotated[Ids, Route("false")] = Field(
        default_factory=empty, alias="else", description="Nodes to run if it is false."
    )

    async def run(self, context: Context) -> Outcome:
        return Outcome(self.test, "then" if self.test else "else")

    @classmethod
    def summary(cls, fields: Mapping[str, Json]) -> list[str]:
        return [excerpt(fields.get("if", ""))]
