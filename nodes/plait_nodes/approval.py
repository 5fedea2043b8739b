from collections.abc import Mapping
from typing import Annotated, ClassVar

from pydantic import Field

from plait_engine.fields import Ids, Receives, Route, Shown, Template, empty
from plait_engine.node import Context, Node, Outcome
from plait_engine.questions import approval_value
from plait_engine.values import Json, excerpt, shape_of


class Approval(Node):
    """Waits for a person to approve or reject.

    Its value is `{approved, data, comment}`, with `data` as the approver left it.
    """

    type_name = "approval"
    title = "Approval"
    icon = "account-check"
    hue = "amber"
    starter: ClassVar = {"message": "Go ahead?"}
    is_approval = True

    message: Annotated[str, Template(), Shown("prose")] = Field(description="The question for the approver.")
    data: Annotated[Json, Template(), Receives()] = Field(
        None, description="What they are shown and decide on."
    )
    editable: Annotated[bool, Template()] = Field(False, description="Whether they may change the data.")
    then: Annotated[Ids, Route("approved")] = Field(
        default_factory=empty, description="Nodes to run if approved."
    )
    otherwise: Annotated[Ids, Route("rejected", "rejected")] = Field(
        default_factory=empty, alias="else", description="Nodes to run if rejected, or not decided in time."
    )

    async def run(self, context: Context) -> Outcome:
        value = approval_value(self.data, await context.ask(self.message, self.data, editable=self.editable))
        return Outcome(value, "then") if value["approved"] else Outcome(value, "else", "rejected")

    @classmethod
    def summary(cls, fields: Mapping[str, Json]) -> list[str]:
        return [excerpt(fields.get("message", ""))]

    @classmethod
    def value_schema(cls, fields: Mapping[str, Json]) -> Json:
        parts = {
            "approved": {"type": "boolean"},
            "data": shape_of(fields.get("data")),
            "comment": {"type": "string"},
        }
        return {"properties": parts}
