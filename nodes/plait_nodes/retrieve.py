from collections.abc import Mapping
from typing import Annotated, ClassVar

from pydantic import Field

from plait_engine.fields import Arguments, Receives, Shown, Template
from plait_engine.language import tr
from plait_engine.node import Context, Node, Outcome
from plait_engine.tool_ports import RetrieveRequest
from plait_engine.values import Json, excerpt


class Retrieve(Node):
    """Searches a knowledge base for the passages that best answer a query.

    Its value has `text`, the passages numbered for citing, and `chunks`, each with its `source` and `score`.
    """

    type_name = "retrieve"
    title = "Retrieve"
    icon = "book-search-outline"
    hue = "green"
    starter: ClassVar = {"knowledge": "", "query": ""}

    # No template: data must never choose which documents are read.
    knowledge: Annotated[str, Shown("knowledge")] = Field(
        description="A name under `knowledge` in plait.yaml."
    )
    query: Annotated[str, Template(), Shown("prose"), Receives()] = Field(
        description="What to look for. It is only ever text: no word or sign in it is an operator."
    )
    top_k: Annotated[int, Field(ge=1, le=1000), Template()] = Field(5, description="The most chunks to give.")
    filter: Annotated[Arguments, Template()] = Field(
        None, description="The `source`, `type`, `page`, `heading` or metadata that a chunk must have."
    )

    async def run(self, context: Context) -> Outcome:
        request = RetrieveRequest(knowledge=self.knowledge, query=self.query, top_k=self.top_k)
        if self.filter:
            request["filter"] = self.filter
        found = await context.step("retrieve", request, "readonly")
        return Outcome(
            {"text": found["text"], "chunks": found["chunks"]}, note=" ".join(found["notes"]) or None
        )

    @classmethod
    def summary(cls, fields: Mapping[str, Json]) -> list[str]:
        parts = (fields.get("knowledge") or tr("no base yet"), fields.get("query") or tr("no query yet"))
        return [" · ".join(excerpt(part) for part in parts)]

    @classmethod
    def value_schema(cls, fields: Mapping[str, Json]) -> Json:
        kinds = {
            "text": "string",
            "source": "string",
            "heading": "string",
            "score": "number",
            "metadata": "object",
        }
        known = {name: {"type": kind} for name, kind in kinds.items()}
        chunk = {"type": "object", "properties": known | {"page": {}, "line": {}}}
        return {
            "type": "object",
            "properties": {"text": known["text"], "chunks": {"type": "array", "items": chunk}},
        }
