"""A base as a step of a run: for a `retrieve` node, and as the tool `knowledge.NAME`."""

from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING

import msgspec

from plait_engine.errors import Failure
from plait_engine.ports import Call, Progress, ToolRequest
from plait_engine.schemas import fault_in_value
from plait_engine.tool_ports import RetrieveRequest
from plait_engine.values import Json
from plait_resources.knowledge.charges import charged_to
from plait_resources.knowledge.entries import TOOL_GROUP
from plait_resources.settings import Settings
from plait_resources.tools.entries import ToolInfo

if TYPE_CHECKING:
    from plait_resources.knowledge.shelf import Shelf

_PARAMETERS: dict[str, Json] = {
    "type": "object",
    "properties": {
        "query": {"type": "string", "description": "A question, or the words to look for."},
        "top_k": {"type": "integer", "minimum": 1, "maximum": 20, "description": "How many passages."},
    },
    "required": ["query"],
    "additionalProperties": False,
}


def tool_info(settings: Settings, name: str) -> ToolInfo:
    about = f"Searches the documents of '{name}', and gives numbered passages with their sources to cite."
    return ToolInfo(
        name=f"{TOOL_GROUP}.{name}",
        description=f"{about} {settings.knowledge[name].description}".rstrip(),
        input_schema=_PARAMETERS,
        output_schema=None,
        read_only=True,
    )


class Searches:
    """The bases as one workflow file sees them."""

    def __init__(self, shelf: "Callable[[], Awaitable[Shelf]]", settings: Settings) -> None:
        self._shelf, self._settings = shelf, settings

    def retrieval(self, request: RetrieveRequest) -> Call:
        async def send(progress: Progress) -> Json:
            asked = request["knowledge"], request["query"], request["top_k"], request.get("filter")
            with charged_to(progress):
                found = await (await self._shelf()).search(self._settings, *asked)
            return {"text": found.cited, "chunks": msgspec.to_builtins(found.hits), "notes": found.notes}

        return Call(True, send)

    def tool_call(self, name: str, request: ToolRequest) -> Call:
        args = request["args"]
        if fault := fault_in_value(args, _PARAMETERS):
            raise Failure(f"{request['tool']} has bad 'args': {fault}.", final=True)
        return self.retrieval({"knowledge": name, "query": args["query"], "top_k": int(args.get("top_k", 5))})
