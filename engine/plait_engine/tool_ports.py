"""The steps of the kinds `tools`, `code`, `http` and `retrieve`. `model` and `tool` are in `ports`."""

from typing import NotRequired, TypedDict

from plait_engine.fields import SideEffect
from plait_engine.skills import RouteRequest
from plait_engine.values import Json


class ToolsRequest(TypedDict):
    """A step of kind `tools`: names, or `server.*`. Its answer is a list of `Described`."""

    tools: list[str]


class Described(TypedDict):
    """A tool, and what it says that it does."""

    name: str
    description: str
    parameters: dict[str, Json]
    effect: SideEffect


class CodeRequest(TypedDict):
    """A step of kind `code`, with either `code` or `file`. Its answer is what `main` returns."""

    args: dict[str, Json]
    seconds: float
    code: NotRequired[str]
    file: NotRequired[str]
    python: NotRequired[str]


class RetrieveRequest(TypedDict):
    """A step of kind `retrieve`. Its answer has `text`, `chunks` and `notes`."""

    knowledge: str
    query: str
    top_k: int
    filter: NotRequired[dict[str, Json]]


class Screening(RouteRequest):
    """A step of kind `route` whose order matters little, so that `by_words` spares it the embedding model."""

    by_words: NotRequired[bool]


class Spliced(TypedDict):
    """How the text at one place of a request was put together: each part is a kind and a value."""

    at: list[str | int]
    parts: list[list[Json]]


class HttpRequest(TypedDict):
    """A step of kind `http`. Its texts are for reading: those named in `spliced` are built from that."""

    method: str
    url: str
    seconds: float
    query: NotRequired[dict[str, Json]]
    headers: NotRequired[dict[str, Json]]
    body: NotRequired[Json]
    basic_auth: NotRequired[str]
    accept_status: NotRequired[list[int]]
    allow_hosts: NotRequired[list[str]]
    allow_private: NotRequired[bool]
    spliced: NotRequired[list[Spliced]]


class HttpReply(TypedDict):
    status: int
    headers: dict[str, str]
    body: Json
