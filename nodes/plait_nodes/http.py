import re
from collections.abc import Mapping
from typing import Annotated, ClassVar, Literal, Self

from pydantic import BeforeValidator, Field, field_validator, model_validator
from pydantic_core import PydanticCustomError

from plait_engine.expressions import BadExpression
from plait_engine.expressions.parts import Part, parts_in
from plait_engine.fields import Arguments, Effect, Ids, Receives, Secrets, Shown, SideEffect, Template, empty
from plait_engine.language import tr
from plait_engine.node import Context, Node, marked
from plait_engine.tool_ports import HttpRequest, Spliced
from plait_engine.values import Json, excerpt

SECONDS = 60
_READS = ("GET", "HEAD")
_OPTIONS = Shown(group="Request options")
_SENT = ("query", "headers", "body", "basic_auth", "allow_hosts", "allow_private")
# A scheme and host, or a secret that holds them, and then the end of the host.
_ORIGIN = re.compile(r"(?:https?://|\x01)[^/?#\x00]*(?:[/?#]|$)", re.IGNORECASE)


def _statuses(written: int | str) -> range | list[int]:
    return (
        [written] if isinstance(written, int) else range(int(written[0]) * 100, int(written[0]) * 100 + 100)
    )


def _parts(written: Json) -> list[list[Part]]:
    try:
        return [parts for _, parts in parts_in(written, None)]
    except BadExpression:  # The planner reports it.
        return []


class Http(Node):
    """Sends an HTTP request. Only here may `${secrets.NAME}` stand.

    Its value is `{status, headers, body}`, with a JSON body parsed. An error status fails the node.
    """

    type_name = "http"
    title = "HTTP"
    icon = "web"
    hue = "orange"
    starter: ClassVar = {"url": ""}

    # No template: data must never turn a read into a write.
    method: Annotated[
        Literal["GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS"],
        BeforeValidator(lambda method: method.upper() if isinstance(method, str) else method),
    ] = Field("GET", description="Anything but GET and HEAD is a write.")
    url: Annotated[str, Template(), Secrets()] = Field(
        description="The address. A value may stand in its path or query, or be the whole of it."
    )
    query: Annotated[Arguments, Template(), Secrets(), Shown("arguments"), Receives(any_name=True)] = Field(
        None, description="Parameters to add. A list repeats its name, and null leaves it out."
    )
    headers: Annotated[Arguments, Template(), Secrets(), Shown("arguments")] = Field(
        None, description="Such as `Authorization: Bearer ${secrets.TOKEN}`."
    )
    body: Annotated[Json, Template(), Secrets(), Receives()] = Field(
        None, description="Text, or a value to send as JSON, or as a form if the Content-Type says so."
    )
    side_effect: Annotated[SideEffect | None, Effect()] = Field(
        None, description="Unless stated, `readonly` for GET and HEAD, and otherwise `write`."
    )
    basic_auth: Annotated[str | None, Template(), Secrets(), _OPTIONS] = Field(
        None, description="`user:${secrets.PASSWORD}`."
    )
    accept_status: Annotated[
        list[int | Literal["4xx", "5xx"]],
        BeforeValidator(lambda value: [value] if type(value) in (int, str) else value),
        _OPTIONS,
    ] = Field(
        default_factory=empty, description="Statuses such as 404 or 4xx that give a value rather than fail."
    )
    allow_hosts: Annotated[Ids, _OPTIONS] = Field(
        default_factory=empty, description="The only hosts that a value or a redirect may lead to."
    )
    allow_private: Annotated[bool, _OPTIONS] = Field(
        False, description="Whether a value or a redirect may lead to a private address."
    )

    @field_validator("url")
    @classmethod
    def _host_is_written(cls, url: str) -> str:
        parts = next(iter(_parts(url)), [Part("written", url)])
        marks = {"value": "\x00", "secret": "\x01"}
        outline = "".join(marks.get(kind) or str(value) for kind, value in parts)
        if outline == "\x00" or _ORIGIN.match(outline) or (url.startswith("${") and not _parts(url)):
            return url
        if "\x00" not in outline:
            raise ValueError(tr("'url' must start with https:// or http://."))
        raise ValueError(
            tr(
                "A value could change the host of 'url'. Write the scheme, the host and a / before it, or "
                "make the whole of 'url' one reference. A base address can be ${secrets.NAME}."
            )
        )

    @model_validator(mode="after")
    def _secrets_have_a_destination(self) -> Self:
        if self.url_is_a_value and not self.allow_hosts and self.secrets:
            message = tr(
                "This sends a secret to whatever host 'url' comes to. Name the hosts under 'allow_hosts'."
            )
            raise PydanticCustomError("missing-field", message)
        return self

    @property
    def url_is_a_value(self) -> bool:
        """Of the node as it is written, as is `secrets`."""
        return _parts(self.url) == [[Part("value", None)]]

    @property
    def secrets(self) -> list[str]:
        texts = _parts([getattr(self, key) for key in marked(Http, Secrets)])
        return list(dict.fromkeys(name for parts in texts for kind, name in parts if kind == "secret"))

    async def run(self, context: Context) -> Json:
        request: HttpRequest = {"method": self.method, "url": self.url, "seconds": self.timeout or SECONDS}
        for key in _SENT:
            if key in self.model_fields_set and (value := getattr(self, key)) is not None:
                request[key] = value  # type: ignore[literal-required]
        if self.accept_status:
            request["accept_status"] = [code for one in self.accept_status for code in _statuses(one)]
        spliced = [
            Spliced(at=[key, *keys], parts=[list(part) for part in parts])
            for key in marked(Http, Secrets)
            for keys, parts in context.parts(key).items()
            if any(part.kind == "secret" for part in parts)
            or key == "url"
            or (key == "body" and not keys and len(parts) > 1)
        ]
        if spliced:
            request["spliced"] = spliced
        return await context.step("http", request, self.side_effect)

    @classmethod
    def summary(cls, fields: Mapping[str, Json]) -> list[str]:
        url = excerpt(fields.get("url") or tr("no url yet"))
        return [f"{excerpt(fields.get('method') or 'GET').upper()} {url}"]

    @classmethod
    def receiving_field(cls, fields: Mapping[str, Json]) -> str:
        return "query" if str(fields.get("method", "GET")).upper() in _READS else "body"

    @classmethod
    def action(cls, fields: Mapping[str, Json]) -> tuple[str, Json] | None:
        method = str(fields.get("method", "GET")).upper()
        if (fields.get("side_effect") or ("readonly" if method in _READS else "write")) == "readonly":
            return None
        return method, {key: fields[key] for key in ("url", "query", "body") if key in fields}

    @classmethod
    def value_schema(cls, fields: Mapping[str, Json]) -> Json:
        return {"properties": {"status": {"type": "integer"}, "headers": {"type": "object"}, "body": {}}}
