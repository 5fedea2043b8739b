"""Offers the MCP tools over stdio or over streamable HTTP."""

import asyncio
import os
from contextlib import suppress

from mcp.server.stdio import stdio_server
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from starlette.types import Receive, Scope, Send

from plait.server.guard import HEALTH, answer, refusal
from plait.server.hosting import Listener, kept, on_signals
from plait.server.tools import VIA, Tools
from plait_engine.limits import MEGABYTE

PATH = "/mcp"


async def over_stdio(tools: Tools) -> None:
    """Until the client closes its end, or a signal comes."""
    service, server, closed = tools.service, tools.server(), asyncio.Event()
    service.project.via = VIA

    async def converse() -> None:
        async with stdio_server() as (read, write):
            await server.run(read, write, server.create_initialization_options())

    with on_signals(service, closed.set):
        async with kept(service, [VIA]):
            conversing = asyncio.create_task(converse())
            conversing.add_done_callback(lambda _: closed.set())
            await closed.wait()
    if not conversing.done():
        # The runs are safe by now, and nothing can interrupt the thread that reads standard input.
        os._exit(0)
    with suppress(BrokenPipeError):
        conversing.result()


async def over_http(tools: Tools, listener: Listener) -> None:
    """It keeps no sessions, so a client does not notice a restart."""
    service, limit = tools.service, listener.door.body_megabytes * MEGABYTE
    service.project.via = VIA
    manager = StreamableHTTPSessionManager(
        tools.server(), json_response=True, stateless=True, max_request_body_size=limit
    )

    async def route(scope: Scope, receive: Receive, send: Send) -> None:
        if scope["path"].rstrip("/") == PATH:
            await manager.handle_request(scope, receive, send)
        elif scope["path"] == HEALTH:
            await answer({"status": "ok"})(scope, receive, send)
        else:
            await refusal(404, "usage", f"This MCP server is at {PATH}.")(scope, receive, send)

    async with kept(service, [VIA]), manager.run():
        await listener.serve(route, PATH)
