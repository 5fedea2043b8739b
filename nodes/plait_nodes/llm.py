from collections.abc import Mapping
from functools import partial
from typing import Annotated, ClassVar, Self, TypeAlias

import msgspec
from pydantic import AfterValidator, Field, model_validator
from pydantic_core import PydanticCustomError

from plait_engine.fields import Ids, OutputSchema, Receives, Shown, Template, empty
from plait_engine.language import tr
from plait_engine.node import Context, Node, Outcome
from plait_engine.ports import Message, ModelRequest, fault_in_conversation
from plait_engine.validation import Section
from plait_engine.values import Json, as_text, excerpt
from plait_nodes import structured
from plait_nodes.compression import Compress, Compressor

_MODEL = Shown(group="Model options")
_CONTEXT = Shown(group="Conversation and images")

ModelName: TypeAlias = Annotated[
    str | None,
    Template(),
    Field(description="A name under `models` in plait.yaml, or with `provider` the vendor's own name."),
]
ProviderName: TypeAlias = Annotated[
    str | None,
    Template(),
    Shown("provider", _MODEL.group),
    Field(description="A vendor, or a name under `providers`, to call directly."),
]
Temperature: TypeAlias = Annotated[
    Annotated[float, Field(ge=0, le=2)] | None,
    Template(),
    _MODEL,
    Field(description="How freely the model chooses. Not sent unless it is set."),
]


def check_provider(provider: str | None, model: str | None) -> None:
    if provider is not None and model is None:
        raise PydanticCustomError(
            "missing-field", tr("Add the field 'model': the provider's name for the model.")
        )


def read_messages(value: Json) -> list[Message]:
    """A conversation without the keys that Plait has no use for, such as a database's ids and times."""
    try:
        turns = msgspec.convert([] if value is None else value, list[Message])
    except msgspec.ValidationError as fault:
        message = tr(
            "'messages' must be a list of {{role, content}}, with the roles system, user, assistant "
            "or tool: {fault}.",
            fault=str(fault).replace("`$", "`messages"),
        )
        raise ValueError(message) from None
    if turns and (problem := fault_in_conversation(turns)):
        raise ValueError(problem)
    return turns


class Prompt(Section):
    """What to ask of which model."""

    model: Annotated[ModelName, Shown("model")] = None
    prompt: Annotated[str, Template(), Shown("prose")] = Field(description="What to ask the model.")
    input: Annotated[Json, Template(), Receives()] = Field(
        None, description="Material to work on, sent after the prompt."
    )
    output_schema: OutputSchema = Field(
        None, description="`json`, or a JSON Schema that the answer must fit."
    )
    system: Annotated[str | None, Template(), Shown("prose", _MODEL.group)] = Field(
        None, description="The system message."
    )
    provider: ProviderName = None
    temperature: Temperature = None
    max_tokens: Annotated[Annotated[int, Field(gt=0)] | None, Template(), _MODEL] = Field(
        None, description="The longest answer allowed."
    )
    messages: Annotated[Annotated[Json, AfterValidator(read_messages)], Template(), _CONTEXT] = Field(
        None, description="An earlier conversation, as a list of {role, content}. The prompt follows it."
    )
    images: Annotated[Ids, Template(), _CONTEXT] = Field(
        default_factory=empty, description="Pictures for the model: URLs, or paths from the project root."
    )
    compress: Annotated[Compress | None, Template(), _CONTEXT] = Field(
        None, description="Summarises an oversize input or conversation first: {over_tokens, model}."
    )

    @model_validator(mode="after")
    def _provider_has_model(self) -> Self:
        check_provider(self.provider, self.model)
        return self

    async def answer(self, context: Context, *material: Json) -> Outcome:
        request, ask = await self.request(context, *material), partial(context.step, "model")
        return await structured.conclude(ask, request, await ask(request))

    async def request(self, context: Context, *material: Json) -> ModelRequest:
        """The first request. With `compress`, making it may take steps of its own."""
        earlier: list[Message] = self.messages or []
        text = "\n\n".join(as_text(part) for part in (self.input, *material) if part is not None)
        messages = [Message(role="system", content=self.system)] if self.system else []
        request: ModelRequest = {"model": self.model or "default", "messages": messages}
        if self.compress:
            compressor = Compressor(self.compress, context, self.prompt)
            earlier, text = await compressor.conversation(earlier), await compressor.material(text)
            if compressor.notes:
                request["note"] = " ".join(compressor.notes)
        demand = None if self.output_schema is None else structured.demand(self.output_schema)
        last = Message(role="user", content="\n\n".join(filter(None, (self.prompt, text, demand))))
        if self.images:
            last["images"] = self.images
        messages += earlier
        if last["content"] or self.images or not earlier:
            messages.append(last)
        for option in ("provider", "temperature", "max_tokens", "output_schema"):
            if (value := getattr(self, option)) is not None:
                request[option] = value
        return request


class Llm(Prompt, Node):
    """Asks a language model.

    Its value is the answer's text; with `output_schema`, the parsed and validated JSON.
    """

    type_name = "llm"
    title = "LLM"
    icon = "creation"
    hue = "violet"
    starter: ClassVar = {"prompt": ""}

    async def run(self, context: Context) -> Outcome:
        return await self.answer(context)

    @classmethod
    def summary(cls, fields: Mapping[str, Json]) -> list[str]:
        model = excerpt(fields.get("model") or "default") + " · JSON" * bool(fields.get("output_schema"))
        prompt = excerpt(fields.get("prompt") or tr("no prompt yet"))
        return [f"{model} · {prompt}"]

    @classmethod
    def value_schema(cls, fields: Mapping[str, Json]) -> Json:
        return structured.schema_of(fields)
