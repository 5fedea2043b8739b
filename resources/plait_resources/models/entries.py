"""The `providers` and `models` sections of the settings."""

import re
from collections.abc import Iterator
from importlib.metadata import EntryPoint, entry_points
from typing import Annotated, Literal, Self

from pydantic import Discriminator, Field, Tag, model_validator

from plait_engine.errors import listed, suggest
from plait_engine.fields import Ids
from plait_engine.language import sayable, tr
from plait_engine.validation import Section
from plait_engine.values import Json
from plait_resources.entry import Entry, Fault, address_faults
from plait_resources.models.vendors import VENDORS

MOST_RETRIES = 10
HTTP_APIS = ("openai", "openai-responses", "anthropic", "gemini")
_SCRIPTED_ONLY = ("replies", "delay")
_CHAT_ONLY = ("max_tokens_field", "stream_options", "needs_reasoning")
_ENDPOINTS = re.compile(r"/(?:chat/completions|responses|messages|models)/*$")


def added_apis() -> dict[str, EntryPoint]:
    return {entry.name: entry for entry in entry_points(group="plait.providers")}


class ScriptedCall(Section):
    name: str = Field(description="The tool, such as shop.refund.")
    args: dict[str, Json] = Field({}, description="Its arguments.")


class ScriptedReply(Section):
    match: Ids = Field([], description="Text, or a list of texts, that the request must hold.")
    text: str | None = Field(None, description="The reply.")
    value: Json = Field(None, alias="json", description="The reply as a JSON value, in place of 'text'.")
    calls: list[ScriptedCall] = Field([], description="Tools to call, for a request that offers tools.")

    @model_validator(mode="after")
    def _has_one_answer(self) -> Self:
        answers = (self.text is not None) + ("value" in self.model_fields_set)
        if answers > 1 or not (answers or self.calls):
            raise ValueError(tr("Give this reply either 'text' or 'json', or else 'calls'."))
        return self


_Replies = Annotated[
    Annotated[str, Tag("a file")] | Annotated[list[ScriptedReply], Tag("a list")],
    Discriminator(lambda replies: "a file" if isinstance(replies, str) else "a list"),
]


class Provider(Entry):
    """Where models are served, and how that server differs from others."""

    api: str = Field(
        "openai",
        description="The protocol. openai is Chat Completions, and scripted gives written replies.",
        examples=[*HTTP_APIS, "scripted"],
    )
    base_url: str = Field(
        "",
        description=sayable(
            "The address that the protocol's paths follow, such as http://127.0.0.1:8080/v1."
        ),
    )
    api_key: str = Field("", repr=False, description="The key, as ${VARIABLE}. Without it, none is sent.")
    headers: dict[str, str] = Field({}, repr=False, description="More HTTP headers for each request.")
    concurrency: int | None = Field(None, gt=0, description="The most requests in flight at once.")
    requests_per_minute: int | None = Field(None, gt=0, description="The most requests in any minute.")
    tokens_per_minute: int | None = Field(
        None, gt=0, description="The most tokens in any minute: the estimated input, plus max_tokens."
    )
    price_list: str = Field(
        "", description="The vendor in genai-prices whose prices apply, if base_url does not tell."
    )
    structured_output: Literal["json_schema", "json_schema_only", "json_object", "none"] = Field(
        "json_schema", description="The formats that the server can enforce."
    )
    max_tokens_field: Literal["max_tokens", "max_completion_tokens"] = Field(
        "max_tokens", description="The name under which the server takes a node's max_tokens."
    )
    stream_options: bool = Field(True, description="Whether to ask for usage with stream_options.")
    needs_reasoning: bool = Field(
        False, description="Whether each turn that called tools must go back with reasoning_content."
    )
    replies: _Replies = Field(
        [],
        description=sayable(
            "A list of {match, text} or {match, json}, or the path of a YAML file with that list."
        ),
    )
    delay: float = Field(0, ge=0, le=3600, description="The seconds over which a scripted reply streams.")

    def faults(self, name: str) -> Iterator[Fault]:
        yield from super().faults(name)
        if self.api == "scripted":
            over_http = ("base_url", "api_key", "headers", "price_list", "structured_output", *_CHAT_ONLY)
            yield from self.misplaced(tr("a scripted provider"), *over_http)
            if "replies" not in self.model_fields_set:
                yield self.missing("replies")
            return
        yield from self.misplaced(tr("a provider without 'api: scripted'"), *_SCRIPTED_ONLY)
        if (api := self.over_preset(name).api) != "openai":
            yield from self.misplaced(f"'api: {api}'", *_CHAT_ONLY)
        if api not in HTTP_APIS and api not in added_apis():
            known = [*HTTP_APIS, "scripted", *added_apis()]
            mend = suggest(
                api, known, tr("Use one of {names}, or install the plugin that adds it.", names=listed(known))
            )
            yield Fault(("api",), "bad-value", tr("There is no such 'api'. {mend}", mend=mend))
        elif "base_url" in self.model_fields_set or name in VENDORS:
            yield from self.over_preset(name).address_faults(expanded=False)
        elif api in HTTP_APIS:
            yield self.missing("base_url")

    def address_faults(self, *, expanded: bool) -> Iterator[Fault]:
        if self.base_url or self.api in HTTP_APIS:
            yield from address_faults("base_url", self.base_url, self.headers, expanded=expanded)
        if ending := _ENDPOINTS.search(self.base_url):
            yield Fault(
                ("base_url",),
                "bad-value",
                tr("'base_url' ends in {ending}. Remove that part.", ending=ending[0]),
            )
        if not (self.api_key.isascii() and self.api_key.isprintable()):
            message = tr("'api_key' holds a line break or a character outside ASCII. Copy the key again.")
            yield Fault(("api_key",), "bad-value", message)

    def over_preset(self, name: str) -> Self:
        """This entry, with whatever it does not state taken from the preset of that name."""
        preset = VENDORS[name].entry if name in VENDORS else {}
        return self.model_copy(update={key: preset[key] for key in preset.keys() - self.model_fields_set})


class Price(Section):
    input: float = Field(ge=0, description=sayable("US dollars for a million input tokens."))
    output: float = Field(ge=0, description=sayable("US dollars for a million output tokens."))
    cached_input: float | None = Field(None, ge=0, description="For input read from a cache, if it differs.")
    cache_write: float | None = Field(None, ge=0, description="For input written to a cache, if it differs.")


class Breaker(Section):
    """When to stop sending calls to a model first, and when to try it again."""

    failure_rate: float = Field(
        0.5, gt=0, le=1, description="The share of recent attempts that must have failed or been slow."
    )
    latency: float | None = Field(
        None, gt=0, description="The seconds to the first token past which an attempt is slow."
    )
    window: int = Field(20, gt=0, le=10_000, description="How many attempts count as recent.")
    min_attempts: int = Field(5, gt=0, le=10_000, description="The fewest attempts to judge by.")
    cooldown: float = Field(30, gt=0, description="The seconds until one call tries the model again.")


class Model(Entry):
    """A logical name, which lets a workflow leave the vendor to the settings."""

    provider: str = Field(description=sayable("A well-known vendor, or a name under 'providers'."))
    model: str = Field(min_length=1, description=sayable("The provider's own name for the model."))
    fallback: Ids = Field([], description="Other logical names, tried in order when this one fails.")
    choose: Literal["first", "weight", "price"] = Field(
        "first",
        description="Who of this model and its fallbacks goes first: itself, by lot, or the cheapest.",
    )
    weight: float = Field(
        1, ge=0, le=1e9, description="This model's share of the calls under 'choose: weight'."
    )
    retries: int = Field(
        2, ge=0, le=MOST_RETRIES, description="Extra attempts after a rate limit, an outage or a cut stream."
    )
    first_token_timeout: float | None = Field(
        None, gt=0, le=1e9, description="The seconds to wait for the first token before falling back."
    )
    breaker: Breaker = Field(
        default_factory=Breaker.model_construct, description="When calls avoid this model for a while."
    )
    price: Price | None = Field(None, description="What tokens cost, in place of the vendor's listed price.")
    parameters: dict[str, Json] = Field(
        {}, description="More fields for each request's body, in the vendor's own terms. null removes one."
    )

    def __str__(self) -> str:
        return f"{self.provider}/{self.model}"
