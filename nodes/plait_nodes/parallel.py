import math
from collections import Counter
from collections.abc import Mapping
from typing import Annotated, ClassVar, Literal

from pydantic import Discriminator, Field, Tag

from plait_engine.errors import Failure
from plait_engine.fields import Template
from plait_engine.language import tr
from plait_engine.node import Context, Outcome
from plait_engine.validation import Section
from plait_engine.values import Json, excerpt, identity, is_number
from plait_nodes.container import Container
from plait_nodes.llm import Prompt


class ByModel(Section):
    llm: Prompt = Field(description="A model that merges the outputs, which are sent after its prompt.")


Aggregate = Annotated[
    Annotated[Literal["list", "vote", "average"], Tag("by name")] | Annotated[ByModel, Tag("by model")],
    Discriminator(lambda value: "by model" if isinstance(value, dict | ByModel) else "by name"),
]


class Parallel(Container):
    """Runs its body for many items at once, or its branches side by side.

    Its value is the outputs in input order, aggregated. Without `over` the body runs once, and the
    outputs are its leaves in file order, or else what `output` gives.
    """

    type_name = "parallel"
    title = "Parallel"
    icon = "call-split"
    hue = "blue"
    starter: ClassVar = {"nodes": []}

    concurrency: Annotated[int, Field(gt=0), Template()] = Field(8, description="The most items at once.")
    aggregate: Annotated[Aggregate, Template()] = Field(
        "list", description="How the outputs become one value: `list`, `vote`, `average` or `{llm: …}`."
    )

    async def run(self, context: Context) -> Json:
        if (items := self.items()) is not None:
            each = ({self.item_name: item, "index": index} for index, item in enumerate(items))
            passes = await context.run_bodies(each, self.concurrency)
            return await self._combine([output for done in passes for output in done.outputs], context)
        done = await context.run_body(None, {})
        outputs: Json = [*done.outputs] if self.output is None else next(iter(done.outputs), None)
        if done.rejected or self.aggregate == "list":
            return Outcome(outputs, status="rejected" if done.rejected else "succeeded")
        return await self._combine(outputs if isinstance(outputs, list) else [*done.outputs], context)

    async def _combine(self, outputs: list[Json], context: Context) -> Json:
        if isinstance(self.aggregate, ByModel):
            return await self.aggregate.llm.answer(context, outputs)
        if self.aggregate == "list":
            return outputs
        if not outputs:
            raise Failure(
                f"There are no outputs to {self.aggregate} on. Put a condition before it.", final=True
            )
        if self.aggregate == "vote":
            ballots = [identity(output) for output in outputs]
            return outputs[ballots.index(Counter(ballots).most_common(1)[0][0])]
        for output in outputs:
            if not is_number(output):
                raise Failure(f"'average' needs numbers, and got {excerpt(output)}. Use float().", final=True)
        return math.fsum(outputs) / len(outputs)

    @classmethod
    def summary(cls, fields: Mapping[str, Json]) -> list[str]:
        aggregate = fields.get("aggregate", "list")
        merged = tr("merged by a model") if isinstance(aggregate, dict) else excerpt(aggregate)
        parts = (*super().summary(fields), merged if aggregate != "list" else "")
        return [" · ".join(filter(None, parts)) or tr("side by side")]
