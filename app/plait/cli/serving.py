"""`plait serve` and `plait mcp`."""

import sys
from collections.abc import Callable, Collection
from pathlib import Path
from typing import TYPE_CHECKING, Annotated
from urllib.parse import quote

import typer

from plait.cli.output import note
from plait.cli.worker import TemporalAddress
from plait.server import BODY_MEGABYTES, MCP_PORT, MOST_RUNS, PORT, REQUESTS_A_SECOND, require_extra
from plait_engine.errors import Invalid

if TYPE_CHECKING:
    from plait.server.hosting import Listener
    from plait.server.service import Service

Place = Annotated[Path, typer.Argument(metavar="[FOLDER]", exists=True, help="A folder of the project.")]
Host = Annotated[str, typer.Option(help="The address to listen on. 0.0.0.0 lets other machines in.")]
Port = Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free one.")]
Only = Annotated[list[str] | None, typer.Option(metavar="NAME", help="Offer only this. It may be repeated.")]
AllowHost = Annotated[
    list[str] | None, typer.Option(metavar="NAME", help="A host name under which the server is reached.")
]
NoToken = Annotated[bool, typer.Option("--no-token", help="Let any program on this machine do anything.")]
Rate = Annotated[int, typer.Option(min=1, help="The most requests a second for each token.")]
MaxBody = Annotated[int, typer.Option(min=1, max=32, metavar="MB", help="The largest request.")]
MaxRuns = Annotated[
    int, typer.Option(min=1, help="The most runs carried at once. Waiting ones do not count.")
]


def _project_in(place: Path) -> Path:
    if not place.is_dir():
        raise Invalid.because("usage", "Name the project's folder. To offer one workflow, add --only ID.")
    return place


async def _check_offer(service: "Service", only: Collection[str]) -> None:
    from plait.server.catalog import Catalog

    everything = Catalog(service.project)
    for workflow in only:
        await everything.find(workflow)
    if not await service.catalog.entries():
        message = f"There is no workflow in {service.project.root}. Name a project's folder."
        raise Invalid.because("usage", message)
    await _note_errors(service)


async def _note_errors(service: "Service") -> None:
    for entry in (entry for entry in await service.catalog.entries() if entry.errors):
        note(f"{entry.id} cannot be started until this is mended: {entry.errors[0]}")


def _announce(listener: "Listener") -> None:
    from plait.server.tokens import source_of

    url, tokens = listener.url, listener.tokens
    # A token is shown to a person at a terminal, and never goes into a log.
    link = f"#token={quote(tokens['approver'], safe='')}" if tokens and sys.stderr.isatty() else ""
    note(f"Serving {listener.service.project.root} at {url}")
    note(f"  API docs:   {url}/docs\n  Approvals:  {url}/{link}")
    if tokens:
        note(f"  Tokens:     {source_of('caller')} starts runs, {source_of('approver')} decides approvals")


def serve(
    place: Place = Path(),
    host: Host = "127.0.0.1",
    port: Port = PORT,
    only: Only = None,
    allow_host: AllowHost = None,
    no_token: NoToken = False,
    rate: Rate = REQUESTS_A_SECOND,
    max_body: MaxBody = BODY_MEGABYTES,
    max_runs: MaxRuns = MOST_RUNS,
    temporal: TemporalAddress = None,
) -> int:
    """Offer the project's workflows over HTTP, with a page for approvers."""
    require_extra()
    import asyncio

    from plait.server.guard import Door
    from plait.server.hosting import Listener, log_to_stderr, on_signals, room_for_runs
    from plait.server.lasting import LastingProject
    from plait.server.service import Service
    from plait.server.site import serve_site

    async def main() -> None:
        service = Service(LastingProject(_project_in(place), temporal), only or (), room_for_runs(max_runs))
        await _check_offer(service, only or ())
        await service.project.connect()
        door = Door(host, port, allow_host or (), not no_token, rate, max_body)
        listener = Listener(service, door)
        with on_signals(service, listener.closed.set):
            _announce(listener)
            await serve_site(listener)

    log_to_stderr()
    asyncio.run(main())
    return 0


def mcp(
    place: Place = Path(),
    only: Only = None,
    http: Annotated[bool, typer.Option("--http", help="Serve streamable HTTP, and not stdio.")] = False,
    host: Host = "127.0.0.1",
    port: Port = MCP_PORT,
    allow_host: AllowHost = None,
    no_token: NoToken = False,
    rate: Rate = REQUESTS_A_SECOND,
    max_body: MaxBody = BODY_MEGABYTES,
    max_runs: MaxRuns = MOST_RUNS,
) -> int:
    """Offer the project's workflows, skills and knowledge bases as MCP tools."""
    if not http and (host, port) != ("127.0.0.1", MCP_PORT):
        raise Invalid.because("usage", "--host and --port are for HTTP. Add --http.")
    import asyncio

    from plait.server.guard import Door
    from plait.server.hosting import Listener, log_to_stderr, on_signals, room_for_runs
    from plait.server.lasting import LastingProject
    from plait.server.service import Service
    from plait.server.tokens import source_of
    from plait.server.tools import GET_RUN, Tools
    from plait.server.transports import PATH, over_http, over_stdio

    async def main() -> None:
        service = Service(LastingProject(_project_in(place)), most_runs=room_for_runs(max_runs))
        tools = Tools(service, only or ())
        subjects = [one.subject for name, one in (await tools.offered()).items() if name != GET_RUN]
        await _note_errors(service)
        if missing := [name for name in only or () if name not in subjects]:
            message = f"There is no workflow, skill or knowledge base '{missing[0]}' that can be used."
            raise Invalid.because("usage", f"{message} Check the name after --only.")
        if not subjects:
            message = f"There is nothing to offer in {service.project.root}. Name a project's folder."
            raise Invalid.because("usage", message)
        if not http:
            return await over_stdio(tools)
        listener = Listener(
            service, Door(host, port, allow_host or (), not no_token, rate, max_body), ["caller"]
        )
        with on_signals(service, listener.closed.set):
            note(f"Serving {service.project.root} at {listener.url}{PATH}")
            if listener.tokens:
                note(f"  Token:  {source_of('caller')}")
            return await over_http(tools, listener)

    log_to_stderr()
    asyncio.run(main())
    return 0


COMMANDS: dict[str, Callable[..., int]] = {"serve": serve, "mcp": mcp}
