from collections.abc import Mapping
from typing import Annotated, ClassVar

from pydantic import AfterValidator, Field

from plait_engine.fields import Arguments, Receives, Shown
from plait_engine.fields import Template as Filled
from plait_engine.language import tr
from plait_engine.node import Context, Node
from plait_engine.values import Json, excerpt


def _compiles(source: str) -> str:
    from plait_nodes.jinja import compiled

    compiled(source)
    return source


class Template(Node):
    """Writes text from a Jinja template, in a sandbox.

    Its value is the text.
    """

    type_name = "template"
    title = "Template"
    icon = "code-braces"
    hue = "green"
    starter: ClassVar = {"template": ""}

    # It takes no references, so that data can never become part of the template.
    template: Annotated[str, AfterValidator(_compiles), Shown("code")] = Field(
        description="Jinja. It reads `args` by name, as in {{ name }}."
    )
    args: Annotated[Arguments, Filled(), Shown("arguments"), Receives(any_name=True)] = Field(
        None, description="The template's variables."
    )

    async def run(self, context: Context) -> Json:
        from plait_nodes.jinja import render

        return render(self.template, self.args or {}, self.timeout)

    @classmethod
    def summary(cls, fields: Mapping[str, Json]) -> list[str]:
        return [excerpt(fields.get("template") or tr("no template yet"))]

    @classmethod
    def value_schema(cls, fields: Mapping[str, Json]) -> Json:
        return {"type": "string"}
