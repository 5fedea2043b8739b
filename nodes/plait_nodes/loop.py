from collections.abc import Mapping
from itertools import repeat
from typing import Annotated, ClassVar, Self

from pydantic import Field, model_validator
from pydantic_core import PydanticCustomError

from plait_engine import limits
from plait_engine.errors import Failure
from plait_engine.fields import BodyExit, Template, Test
from plait_engine.language import tr
from plait_engine.node import Context
from plait_engine.values import Json
from plait_nodes.container import Container


class Loop(Container):
    """Runs its body for each item in turn, or until a test holds.

    With `over`, its value is the list of outputs; with only `until`, the last output.
    """

    type_name = "loop"
    title = "Loop"
    icon = "repeat"
    hue = "green"
    starter: ClassVar = {"over": [], "max_iterations": 10, "nodes": []}

    until: Annotated[Test, BodyExit()] = Field(
        None, description="An expression, checked inside the body after each pass, that ends the loop."
    )
    max_iterations: Annotated[int, Field(gt=0, le=limits.ITEMS), Template()] = Field(
        description="The most passes allowed. Needing more fails the loop."
    )
    initial: Annotated[Json, Template()] = Field(None, description="What ${previous} is before any output.")

    @model_validator(mode="after")
    def _has_an_end(self) -> Self:
        if self.over is None and self.until is None:
            raise PydanticCustomError(
                "missing-field", tr("Add the field 'over' (a list) or 'until' (a test), or both.")
            )
        return self

    async def run(self, context: Context) -> Json:
        items, most = self.items(), self.max_iterations
        if items is not None and len(items) > most:
            raise Failure(
                f"'over' has {len(items)} items, but max_iterations is {most}. Raise it.", final=True
            )
        outputs: list[Json] = []
        previous = self.initial
        for index, item in enumerate(repeat(None, most) if items is None else items):
            variables = {"index": index, "previous": previous}
            if items is not None:
                variables[self.item_name] = item
            done = await context.run_body(index, variables)
            if done.outputs:
                previous = done.outputs[0]
                outputs += done.outputs if items is not None else ()
            if done.exit:
                return previous if items is None else outputs
        if items is None:
            raise Failure(f"'until' was still false after max_iterations ({most}) passes.", final=True)
        if context.exit_reads_approval:
            raise Failure("The list ended before the approval in 'until' let the loop end.", final=True)
        return outputs

    @classmethod
    def body_names(cls, fields: Mapping[str, Json]) -> tuple[str, ...]:
        return (*(super().body_names(fields) or ["index"]), "previous")

    @classmethod
    def gives_last_output(cls, fields: Mapping[str, Json]) -> bool:
        return "over" not in fields
