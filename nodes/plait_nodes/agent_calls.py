"""Makes the calls that an agent's model asks for, each write behind its approval, and words their results."""

from collections.abc import Awaitable, Callable, Mapping
from functools import partial
from typing import TypeAlias

from msgspec import UNSET

from plait_engine.errors import Failure, StepFailed, listed, suggest
from plait_engine.fields import SideEffect
from plait_engine.node import Context, Outcome
from plait_engine.ports import Message, ModelReply, ModelRequest, ToolCall, ToolOffer, ToolRequest, turn_of
from plait_engine.scheduling import Vouched
from plait_engine.schemas import fault_in_schema, fault_in_value
from plait_engine.tool_ports import Described
from plait_engine.values import Json, as_text, excerpt, to_json
from plait_nodes import structured

MOST_CALLS = 64
RESULT_CHARACTERS = 100_000

# Makes a call that is no tool's, and words its result.
Handler: TypeAlias = Callable[[dict[str, Json]], Awaitable[str]]


class NotMade(Exception):
    """Why a call was not made, in words for the model."""


class Caller:
    def __init__(
        self, context: Context, tools: list[Described], unasked: list[str], stated: Mapping[str, SideEffect]
    ) -> None:
        self._context, self._unasked, self._stated = context, unasked, stated
        self._tools = {tool["name"]: tool for tool in tools}
        self._handlers: dict[str, tuple[Handler, bool]] = {}
        self._remarks: dict[str, None] = {}
        self.rejected: list[str] = []
        # Under `server.*`, a mistyped name would otherwise leave the real tool less guarded than was meant.
        for name in (name for name in (*stated, *unasked) if name not in self._tools):
            mend = suggest(name, self._tools, f"Its tools are {listed(self._tools)}.")
            raise Failure(f"The agent has no tool '{name}'. {mend}", final=True)

    def add(
        self,
        name: str,
        description: str,
        parameters: dict[str, Json],
        handler: Handler,
        *,
        checked: bool = True,
    ) -> None:
        """Offers it from the next turn on. Unless it is `checked`, the handler checks its own arguments."""
        self._tools[name] = Described(
            name=name, description=description, parameters=parameters, effect="readonly"
        )
        self._handlers[name] = handler, checked

    def remark(self, words: str) -> None:
        self._remarks[words] = None

    async def converse(self, request: ModelRequest, max_steps: int) -> Outcome:
        """Asks the model, and makes its calls, until it answers."""
        ask = partial(self._context.step, "model")
        for steps_left in reversed(range(max_steps)):
            if len(self._tools) > len(request.get("tools", ())):
                request["tools"] = [
                    ToolOffer(
                        name=tool["name"], description=tool["description"], parameters=tool["parameters"]
                    )
                    for tool in self._tools.values()
                ]
            reply: ModelReply = await ask(request)
            if not (calls := reply.get("calls")):
                outcome = await structured.conclude(ask, request, reply)
                rejected = self.rejected and f"Rejected, and so not called: {listed(self.rejected)}."
                notes = (outcome.note, rejected or None, *self._remarks)
                return Outcome(outcome.value, note=" ".join(filter(None, notes)) or None)
            if steps_left:
                results = await self.make(calls)
                request = {**request, "messages": [*request["messages"], turn_of(reply), *results]}
        raise Failure(
            f"The model was asked {max_steps} times, and still wants to call tools. "
            "Raise 'max_steps', or narrow the task.",
            final=True,
        )

    async def make(self, calls: list[ToolCall]) -> list[Message]:
        """One after another, since a later call may count on an earlier one."""
        results = []
        for index, call in enumerate(calls):
            result = Message(role="tool", call_id=call["id"], content="")
            try:
                if index >= MOST_CALLS:
                    raise NotMade(f"One turn may make {MOST_CALLS} calls, so this one was not made.")
                result["content"] = await self._make(call)
            except (NotMade, StepFailed) as problem:
                result["content"], result["failed"] = str(problem), True
            results.append(result)
        return results

    async def _make(self, call: ToolCall) -> str:
        name, args = call["name"], call["args"]
        if (tool := self._tools.get(name)) is None:
            raise NotMade(f"There is no tool '{excerpt(name)}'. Call only those that you were given.")
        if "unreadable" in call:
            raise NotMade("The arguments are not a JSON object, so the call was not made. Try again.")
        handler, is_checked = self._handlers.get(name, (None, True))
        if is_checked and (fault := _fault_in(args, tool)):
            raise NotMade(f"The arguments do not fit the tool's schema, so the call was not made: {fault}")
        if handler:
            return _fitted(await handler(args))
        stated = self._stated.get(name)
        effect = "destructive" if tool["effect"] == "destructive" else stated or tool["effect"]
        if effect == "destructive" or (effect == "write" and name not in self._unasked):
            args = await self._approved(tool, args, effect)
        request = ToolRequest(tool=name, args=args)
        if effect == "readonly" and not stated:
            request["must_only_read"] = True
        changed = "" if args == call["args"] else f"A person changed the arguments to {to_json(args)}.\n"
        try:
            text = _told(await self._context.step("tool", request, effect))
        except Vouched:
            text = "The call took effect, but its result was lost. Do not repeat it."
        except StepFailed as failure:
            raise StepFailed(f"{changed}{failure}") from None
        return changed + _fitted(text)

    async def _approved(self, tool: Described, args: Json, effect: SideEffect) -> Json:
        name = tool["name"]
        question = f"Let the agent call {name}?"
        if effect == "destructive":
            question += " It is destructive" + (
                ", so 'auto_approve' does not cover it." if name in self._unasked else "."
            )
        message = question
        while True:
            answer = await self._context.ask(message, args, editable=True)
            if answer.choice != "approve":
                self.rejected.append(name)
                reason = f" They said: {answer.comment}" if answer.comment else ""
                raise NotMade(f"A person rejected this call, so it was not made.{reason}")
            edited = args if answer.data is UNSET else answer.data
            if not (fault := _fault_in(edited, tool)):
                return edited
            message = f"{question} Your change was not used, as it does not fit the tool: {fault}."


def _told(answer: Json) -> str:
    """Of a retrieval, the model needs only the text. Its chunks are for the trace."""
    if isinstance(answer, dict) and answer.keys() == {"text", "chunks", "notes"}:
        return "\n\n".join(map(as_text, [answer["text"] or "Nothing was found.", *(answer["notes"] or ())]))
    return as_text(answer)


def _fitted(text: str) -> str:
    if len(text) > RESULT_CHARACTERS:
        return f"{text[:RESULT_CHARACTERS]}\n[cut here; the whole result has {len(text):,} characters]"
    return text or "(no output)"


def _fault_in(args: Json, tool: Described) -> str | None:
    schema = tool["parameters"]
    is_usable = isinstance(args, dict) and not fault_in_schema(schema)
    return fault_in_value(args, schema if is_usable else {"type": "object"})
