"""A project as MCP tools. None of them decides anything, so a calling model can never answer an approval."""

import re
from collections.abc import Awaitable, Callable, Collection, Iterator
from functools import partial
from hashlib import sha256
from importlib.metadata import version
from typing import Any, NamedTuple

import mcp.types as types
from mcp.server import Server
from msgspec import to_builtins

from plait.checking import Checked, connections_of
from plait.results import Result
from plait.server.catalog import Entry, inputs_schema
from plait.server.service import Service
from plait.setup.knowledge import settings_of
from plait_engine.errors import Invalid, PlaitError, suggest
from plait_engine.planning import Plan, PlannedNode
from plait_engine.schemas import fault_in_value
from plait_engine.values import Json, adopt, to_json
from plait_nodes.skill import Skill
from plait_resources.knowledge.steps import tool_info
from plait_resources.settings import Settings
from plait_resources.tools.names import built_ins

VIA = "mcp"
GET_RUN = "get_run"
# Clients commonly give up on a call after a minute.
WAIT_SECONDS = 45

_FETCH = f"Call {GET_RUN} with this run_id to get its result. Do not start it again."
_ADVICE = {
    "waiting": f"The run waits for a person, and you cannot decide for them. Tell your user. {_FETCH}",
    "running": f"The run is still going on. {_FETCH}",
    "interrupted": f"The run was cut off, and will be carried on. {_FETCH}",
}
_STANDING: dict[str, Json] = {
    "type": "object",
    "properties": {
        "run_id": {"type": "string"},
        "status": {"enum": ["succeeded", "failed", "cancelled", *_ADVICE], "type": "string"},
        "outputs": {"type": "object", "description": "What the workflow gave, once it has succeeded."},
        "error": {"type": "string"},
        "waits_for": {"type": "array", "items": {"type": "string"}, "description": "What a person is asked."},
        "note": {"type": "string"},
    },
    "required": ["run_id", "status", "outputs"],
}
_GET_RUN_INPUTS: dict[str, Json] = {
    "type": "object",
    "properties": {
        "run_id": {"type": "string"},
        "wait": {
            "type": "number",
            "minimum": 0,
            "maximum": WAIT_SECONDS,
            "description": "Seconds to wait for its end.",
        },
    },
    "required": ["run_id"],
    "additionalProperties": False,
}
_PASSAGES: dict[str, Json] = {
    "type": "object",
    "properties": {"text": {"type": "string"}, "chunks": {"type": "array", "items": {"type": "object"}}},
    "required": ["text", "chunks"],
}
_READS = types.ToolAnnotations(read_only_hint=True)
# To MCP, "not destructive" means that it only adds, and Plait cannot know that of any write.
_WRITES = types.ToolAnnotations(read_only_hint=False, destructive_hint=True, idempotent_hint=False)


class Offered(NamedTuple):
    """`subject` is the name that `--only` knows it by."""

    subject: str
    tool: types.Tool
    call: Callable[[dict[str, Json]], Awaitable[types.CallToolResult]]


class Tools:
    def __init__(self, service: Service, only: Collection[str] = ()) -> None:
        self.service, self.only = service, only
        self._offered: dict[str, Offered] = {}

    def server(self) -> Server[Any]:
        return Server("plait", version=version("plait"), on_list_tools=self._list, on_call_tool=self._call)

    async def offered(self) -> dict[str, Offered]:
        """By the tools' names, as the project's files now are."""
        settings = settings_of(self.service.project.root, None, [])
        found = [*await self._workflows(), *await self._skills(), *self._bases(settings)]
        chosen = [one for one in found if not self.only or one.subject in self.only]
        self._offered = {}
        for one in [self._get_run(), *chosen]:
            name = one.tool.name = _usable(one.tool.name, one.subject, self._offered)
            self._offered[name] = one
        return self._offered

    async def _list(self, _: object, __: object) -> types.ListToolsResult:
        return types.ListToolsResult(tools=[one.tool for one in (await self.offered()).values()])

    async def _call(self, _: object, params: types.CallToolRequestParams) -> types.CallToolResult:
        try:
            if (one := self._offered.get(params.name) or (await self.offered()).get(params.name)) is None:
                mend = suggest(params.name, self._offered, "List the tools again.")
                raise Invalid.because("unknown-tool", f"There is no tool '{params.name}'. {mend}")
            return await one.call(adopt(params.arguments or {}))
        except Invalid as refusal:
            return _said(" ".join(problem.message for problem in refusal.diagnostics), is_error=True)
        except PlaitError as problem:
            return _said(str(problem), is_error=True)

    async def _workflows(self) -> list[Offered]:
        async def call(workflow: str, arguments: dict[str, Json]) -> types.CallToolResult:
            return await self._run(await self.service.catalog.find(workflow), arguments)

        entries = {entry.id: entry for entry in await self.service.catalog.entries() if not entry.errors}
        return [Offered(name, _workflow_tool(entry), partial(call, name)) for name, entry in entries.items()]

    async def _skills(self) -> list[Offered]:
        async def call(name: str, arguments: dict[str, Json]) -> types.CallToolResult:
            checked = (await self.service.catalog.skills()).get(name)
            if checked is None or self._skill_tool(name, checked) is None:
                raise Invalid.because("unknown-tool", f"The skill '{name}' is no longer on offer.")
            return await self._run(checked, arguments)

        skills = (await self.service.catalog.skills()).items()
        tools = ((name, self._skill_tool(name, checked)) for name, checked in skills)
        return [Offered(name, tool, partial(call, name)) for name, tool in tools if tool]

    def _skill_tool(self, name: str, checked: Checked) -> types.Tool | None:
        if checked.plan is None or any(problem.severity == "error" for problem in checked.problems):
            return None
        offers = checked.plan.skills
        # A calling model has no clearance, so it gets secrets only from a skill that was named for it.
        if name not in self.only and any(offer.skill.sensitivity for offer in offers.every()):
            return None
        usual = offers.current(name)
        return types.Tool(
            name=f"skill_{name}",
            title=name,
            description=usual.skill.description,
            input_schema={"type": "object", **usual.inputs},
            output_schema=_STANDING,
            annotations=_READS if all(offer.only_reads for offer in offers.every()) else _WRITES,
        )

    async def _run(self, checked: Checked, inputs: dict[str, Json]) -> types.CallToolResult:
        run_id = await self.service.start(checked, inputs)
        return _standing(await self.service.outcome(run_id, WAIT_SECONDS))

    def _get_run(self) -> Offered:
        async def call(arguments: dict[str, Json]) -> types.CallToolResult:
            _check(arguments, _GET_RUN_INPUTS)
            if (await self.service.find(run_id := arguments["run_id"])).via != VIA:
                raise Invalid.because("unknown-run", f"No tool of this server started a run '{run_id}'.")
            return _standing(await self.service.outcome(run_id, arguments.get("wait", 0), through_waits=True))

        about = "Gives the result of a run that was still going on, or that was waiting for a person."
        tool = types.Tool(
            name=GET_RUN,
            description=about,
            input_schema=_GET_RUN_INPUTS,
            output_schema=_STANDING,
            annotations=_READS,
        )
        return Offered(GET_RUN, tool, call)

    def _bases(self, settings: Settings) -> Iterator[Offered]:
        async def call(name: str, schema: Json, arguments: dict[str, Json]) -> types.CallToolResult:
            _check(arguments, schema)
            project = self.service.project
            now = settings_of(project.root, None, [])
            if problem := now.knowledge_problem(name):
                raise Invalid.because("unknown-tool", problem)
            shelf = await project.connections.knowledge()
            found = await shelf.search(now, name, arguments["query"], int(arguments.get("top_k", 5)), None)
            text = "\n\n".join([found.cited or "Nothing was found.", *found.notes])
            return _said(text, {"text": text, "chunks": to_builtins(found.hits)})

        for name in settings.knowledge:
            info = tool_info(settings, name)
            tool = types.Tool(
                name=f"search_{name}",
                title=name,
                description=info.description,
                input_schema=info.input_schema,
                output_schema=_PASSAGES,
                annotations=_READS,
            )
            yield Offered(name, tool, partial(call, name, info.input_schema))


def _workflow_tool(entry: Entry) -> types.Tool:
    plan = entry.checked.runnable()
    only_reads = _only_reads(plan, entry.checked) and all(offer.only_reads for offer in plan.skills.every())
    return types.Tool(
        name=entry.id,
        title=entry.id,
        description=entry.description or f"Runs the workflow {entry.id}.",
        input_schema=inputs_schema(plan.inputs),
        output_schema=_STANDING,
        annotations=_READS if only_reads else _WRITES,
    )


def _usable(name: str, subject: str, taken: Collection[str]) -> str:
    """Vendors take only these characters. A name that had to change ends in a digest of it."""
    plain = re.sub(r"[^A-Za-z0-9_-]+", "", name)
    if plain == name and len(name) <= 64 and name not in taken:
        return name
    digest = sha256(f"{name} {subject}".encode()).hexdigest()[:8]
    return f"{plain.strip('_-')[:55] or 'workflow'}_{digest}"


def _only_reads(plan: Plan, checked: Checked) -> bool:
    """As far as can be told without connecting to anything."""
    return all(_node_reads(planned, checked, checked.settings[plan.file]) for planned in plan.nodes.values())


def _node_reads(planned: PlannedNode, checked: Checked, settings: Settings) -> bool:
    node = planned.reading.node
    if planned.callee:
        return _only_reads(planned.callee, checked)
    if stated := planned.data.get("side_effect"):
        return bool(stated == "readonly")
    if node is None or not type(node).__module__.startswith("plait_nodes."):
        return False
    if tools := [target for _, target in connections_of(node) if isinstance(target, str)]:
        return all(_tool_reads(tool, settings) for tool in tools)
    return node.type_name == Skill.type_name or node.action(planned.data) is None


def _tool_reads(name: str, settings: Settings) -> bool:
    if name.partition(".")[0] in settings.mcp.servers:
        return False
    known = built_ins(name)
    return bool(settings.bases_for(name)) or (bool(known) and all(tool.read_only for tool in known))


def _check(arguments: dict[str, Json], schema: dict[str, Json]) -> None:
    if fault := fault_in_value(arguments, schema):
        raise Invalid.because("bad-input", f"The arguments are wrong: {fault}.")


def _standing(result: Result) -> types.CallToolResult:
    notes = [_ADVICE.get(result.status), "Its model replies are scripted." if result.scripted else None]
    extras = {
        "error": result.error,
        "waits_for": [pending.message for pending in result.pending],
        "note": " ".join(filter(None, notes)),
    }
    standing = {"run_id": result.run_id, "status": result.status, "outputs": result.outputs}
    standing |= {key: value for key, value in extras.items() if value}
    return _said(to_json(standing), standing, is_error=result.status in ("failed", "cancelled"))


def _said(text: str, value: Json = None, *, is_error: bool = False) -> types.CallToolResult:
    content = types.TextContent(type="text", text=text)
    return types.CallToolResult(content=[content], structured_content=value, is_error=is_error)
