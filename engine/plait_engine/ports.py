"""What the engine needs from the world outside. `plait_resources` fills these in."""

from collections.abc import Awaitable, Callable
from typing import Literal, NamedTuple, NotRequired, Protocol, TypedDict

from msgspec import Struct

from plait_engine.language import tr
from plait_engine.values import Json, to_json


class ToolOffer(TypedDict):
    """A tool that a model may call. Any name will do: it is spelt for each vendor, and spelt back."""

    name: str
    description: str
    parameters: dict[str, Json]  # a JSON Schema of an object


class ToolCall(TypedDict):
    id: str
    name: str  # a model may invent one that was never offered
    args: dict[str, Json]
    # What the model wrote, if that is no JSON object. Then `args` is empty, and the call must not be made.
    unreadable: NotRequired[str]


class Native(TypedDict):
    """A turn's reasoning in its vendor's own form, with signatures. It goes back to that model alone."""

    model: str  # provider/model
    data: Json


class Message(TypedDict):
    """One turn of a conversation, whatever the protocol. `turn_of` makes the assistant's."""

    role: Literal["system", "user", "assistant", "tool"]
    content: str
    # From the user: each an http(s) URL, a data: URL, or the path of a file in the project.
    images: NotRequired[list[str]]
    # From the assistant.
    calls: NotRequired[list[ToolCall]]
    native: NotRequired[Native]
    # From a tool. Every call of a turn needs one such message before the model is asked again.
    call_id: NotRequired[str]
    failed: NotRequired[bool]


class ModelRequest(TypedDict):
    """A step of kind `model`. Without `provider`, `model` is a logical name."""

    model: str
    messages: list[Message]
    provider: NotRequired[str]
    temperature: NotRequired[float]
    max_tokens: NotRequired[int]
    output_schema: NotRequired[Json]  # "json", or a JSON Schema
    tools: NotRequired[list[ToolOffer]]
    tool_choice: NotRequired[Literal["auto", "required", "none"]]
    note: NotRequired[str]  # for whoever reads the trace; never sent
    unseen: NotRequired[bool]  # the reply is not the node's answer, so it is not shown live


class ModelReply(TypedDict):
    text: str  # the answer alone, without reasoning
    truncated: bool  # such a reply has no `calls`, since the last may be incomplete
    reasoning: NotRequired[str]
    calls: NotRequired[list[ToolCall]]
    native: NotRequired[Native]


def turn_of(reply: ModelReply) -> Message:
    """A reply as the message that carries the conversation on."""
    turn = Message(role="assistant", content=reply["text"])
    if "calls" in reply:
        turn["calls"] = reply["calls"]
    if "native" in reply:
        turn["native"] = reply["native"]
    return turn


def fault_in_conversation(turns: list[Message]) -> str | None:
    """What every vendor would refuse."""
    unanswered: set[str] = set()
    for number, turn in enumerate(turns, 1):
        role, call_id = turn["role"], turn.get("call_id")
        for key, owner in (("images", "user"), ("calls", "assistant"), ("call_id", "tool")):
            if key in turn and role != owner:
                return tr(
                    "Message {number} has '{key}', which goes only with the role '{owner}'. Remove it.",
                    number=number,
                    key=key,
                    owner=owner,
                )
        if role == "tool":
            if call_id not in unanswered:
                return tr(
                    "Message {number} is a tool's result. Give it the 'call_id' of a call just before it.",
                    number=number,
                )
            unanswered.remove(call_id)
        elif unanswered:
            break
        else:
            unanswered = {call["id"] for call in turn.get("calls", ())}
    if unanswered:
        return tr(
            "The call '{unanswered}' has no result. Add a message with the role 'tool' after it.",
            unanswered=min(unanswered),
        )
    return None if turns else tr("There is nothing to ask. Give a prompt.")


def tokens_in(material: str | list[Message]) -> int:
    """An estimate for any model: four ASCII characters make a token, and so does one Chinese character."""
    if not isinstance(material, str):
        return sum(tokens_in(turn["content"] + to_json(turn.get("calls", ""))) + 3 for turn in material)
    narrow = len(material) if material.isascii() else len(material.encode("ascii", "ignore"))
    return round(narrow / 4) + len(material) - narrow


class ToolRequest(TypedDict):
    """A step of kind `tool`. Its answer is the tool's structured result, or else its text."""

    tool: str
    args: dict[str, Json]
    must_only_read: NotRequired[bool]  # refuse it if the tool no longer says that it is read-only
    replies: NotRequired[list[dict[str, Json]]]  # to each `Inquiry` so far


class Usage(Struct, frozen=True):
    """`cost_usd` is None when a price is unknown."""

    input_tokens: int = 0
    output_tokens: int = 0
    cost_usd: float | None = 0.0

    def __add__(self, other: "Usage") -> "Usage":
        cost = None if self.cost_usd is None or other.cost_usd is None else self.cost_usd + other.cost_usd
        return Usage(self.input_tokens + other.input_tokens, self.output_tokens + other.output_tokens, cost)

    @property
    def tokens(self) -> int:
        return self.input_tokens + self.output_tokens


class Exchange(TypedDict):
    """An attempt as it went over the wire, without headers, secrets, images or the middle of a long text."""

    url: str
    request: str
    status: int | None  # None if no answer came
    reply: str


class Attempt(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """One request to one model. Retries and fallbacks make several for a step."""

    provider: str
    model: str
    seconds: float
    usage: Usage | None = None
    error: str | None = None
    scripted: bool = False
    first_token: float | None = None  # seconds
    cached_tokens: int = 0  # part of the input tokens
    reasoning_tokens: int = 0  # part of the output tokens
    note: str | None = None  # why other models were passed over
    wire: Exchange | None = None  # only where it was asked for


class Progress(Protocol):
    """Where a step in flight reports."""

    def text(self, piece: str) -> None:
        """More of the answer. It is shown live and never stored."""

    async def attempting(self) -> None:
        """An attempt has had its turn and is about to be sent. The run may cancel it here."""

    def attempted(self, attempt: Attempt) -> None:
        """An attempt has ended. If it failed, the text shown so far is dropped."""


class Call(NamedTuple):
    """A request that is ready to go.

    `send` raises `Failure` when the other side answered with an error or surely did nothing,
    and `NoAnswer` when it may have acted. It can be cancelled at any moment.
    With `restarts`, sending begins again a call that was cut off while it waited on an `Inquiry`.
    """

    read_only: bool
    send: Callable[[Progress], Awaitable[Json]]
    restarts: bool = False


class Resources(Protocol):
    """The models and tools that one workflow file can draw on."""

    async def prepare(self, kind: str, request: Json) -> Call:
        """Finds and connects to whatever will answer, and sends nothing of the request.

        Kept apart from sending so that a dead server never leaves a write in doubt.
        """
