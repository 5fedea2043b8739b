from collections.abc import Mapping
from typing import Annotated, ClassVar, Self

from pydantic import Field, model_validator
from pydantic_core import PydanticCustomError

from plait_engine.fields import Ids, Shown, SideEffect, Skills, Template, empty
from plait_engine.language import tr
from plait_engine.node import Context, Node, Outcome
from plait_engine.tool_ports import Described, ToolsRequest
from plait_engine.values import Json, excerpt
from plait_nodes import structured
from plait_nodes.agent_calls import Caller
from plait_nodes.agent_skills import PREFIX, AgentSkills
from plait_nodes.llm import Prompt

_SAFETY = Shown(group="Approvals")


class Agent(Prompt, Node):
    """Lets a model call tools until it can answer. Each call that is not read-only waits for approval.

    Its value is the last answer's text; with `output_schema`, the parsed and validated JSON.
    """

    type_name = "agent"
    title = "Agent"
    icon = "robot-outline"
    hue = "violet"
    starter: ClassVar = {"prompt": "", "tools": [], "max_steps": 10}

    # None of these four is a template: data must never choose what may run.
    tools: Annotated[Ids, Shown("tools")] = Field(
        default_factory=empty,
        description="What it may call: `server.name`, `server.*`, built-ins and Python functions.",
    )
    skills: Annotated[Ids, Skills(screens=True), Shown("skills")] = Field(
        default_factory=empty,
        description="Skills that it may use. It sees those that are named, and searches `DOMAIN.*` and `*`.",
    )
    max_steps: Annotated[int, Field(ge=1, le=1000), Template()] = Field(
        description="How often the model may be asked. If it still wants tools then, the node fails."
    )
    auto_approve: Annotated[Ids, Shown("tools", _SAFETY.group)] = Field(
        default_factory=empty,
        description="Tools, or `skill.NAME`, that may write unasked. It never covers a destructive one.",
    )
    side_effects: Annotated[dict[str, SideEffect] | None, _SAFETY] = Field(
        None, description="`readonly`, `write` or `destructive` by tool, for one that does not say."
    )

    @model_validator(mode="after")
    def _names_its_own_tools(self) -> Self:
        if not {"tools", "skills"} & self.model_fields_set:
            raise PydanticCustomError(
                "missing-field", tr("Add the field 'tools', or 'skills': what it may call.")
            )
        effects = self.side_effects or {}
        for key, names in (("auto_approve", self.auto_approve), ("side_effects", effects)):
            for name in names:
                if name.endswith("*"):
                    raise ValueError(
                        tr("'{key}' has '{name}', but must name each tool. List them.", key=key, name=name)
                    )
                if key == "auto_approve" and self._is_skill(name):
                    continue
                if name not in self.tools and f"{name.partition('.')[0]}.*" not in self.tools:
                    raise ValueError(
                        tr(
                            "'{key}' has '{name}', which is not among 'tools'. Add it there.",
                            key=key,
                            name=name,
                        )
                    )
        for name in self.auto_approve:
            if effects.get(name) == "destructive":
                raise ValueError(
                    tr(
                        "'{name}' is destructive, so it always waits. Remove it from 'auto_approve'.",
                        name=name,
                    )
                )
        return self

    async def run(self, context: Context) -> Outcome:
        tools: list[Described] = await context.step("tools", ToolsRequest(tools=self.tools))
        unasked = [name for name in self.auto_approve if not self._is_skill(name)]
        caller = Caller(context, tools, unasked, self.side_effects or {})
        if self.skills:
            AgentSkills(context, caller, self.skills, self.auto_approve)
        return await caller.converse(await self.request(context), self.max_steps)

    def _is_skill(self, name: str) -> bool:
        return bool(self.skills) and name.startswith(PREFIX)

    @classmethod
    def summary(cls, fields: Mapping[str, Json]) -> list[str]:
        tools = fields.get("tools") or fields.get("skills") or tr("no tools yet")
        model = excerpt(fields.get("model") or "default")
        prompt = excerpt(fields.get("prompt") or tr("no prompt yet"))
        return [
            f"{model} · {prompt}",
            excerpt(", ".join(map(str, tools)) if isinstance(tools, list) else tools),
        ]

    @classmethod
    def action(cls, fields: Mapping[str, Json]) -> tuple[str, Json] | None:
        unasked = fields.get("auto_approve")
        return (f"the agent {fields['id']}", {"auto_approve": unasked}) if unasked else None

    @classmethod
    def value_schema(cls, fields: Mapping[str, Json]) -> Json:
        return structured.schema_of(fields)
