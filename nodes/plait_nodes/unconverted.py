from collections.abc import Mapping
from typing import Annotated, ClassVar

from pydantic import Field

from plait_engine.errors import Failure
from plait_engine.fields import Arguments, Shown, Template
from plait_engine.language import tr
from plait_engine.node import Context, Node
from plait_engine.values import Json, excerpt


class Unconverted(Node):
    """Stands for a node that `plait import` could not convert, and fails when it is reached.

    It has no value. Put a node that does its work in its place, under the same id.
    """

    type_name = "unconverted"
    title = "Not converted"
    icon = "puzzle-remove-outline"
    hue = "amber"
    starter: ClassVar = {"reason": ""}

    reason: Annotated[str, Shown("prose")] = Field(description="Why it was not converted.")
    reads: Annotated[Arguments, Template(), Shown("arguments")] = Field(
        None, description="What each variable that `original` names has become."
    )
    original: Json = Field(None, description="Its settings in the file that it came from, without secrets.")

    @property
    def complaint(self) -> str:
        return tr(
            "'{node}' was not converted. {reason} Replace it with nodes that do its work.",
            node=self.id,
            reason=self.reason,
        )

    async def run(self, context: Context) -> Json:
        raise Failure(self.complaint, final=True)

    @classmethod
    def summary(cls, fields: Mapping[str, Json]) -> list[str]:
        return [excerpt(fields.get("reason") or tr("not converted"))]
