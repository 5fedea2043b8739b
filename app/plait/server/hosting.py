"""A server's life as a process: its socket, its signals, and an end that loses nothing."""

import asyncio
import logging
import signal
import socket
import sys
from collections.abc import AsyncIterator, Callable, Collection, Iterator
from contextlib import asynccontextmanager, contextmanager, suppress
from ipaddress import ip_address

import uvicorn
from starlette.types import ASGIApp

from plait.server.guard import Door, Guard
from plait.server.keeper import Keeper
from plait.server.service import Service, log
from plait.server.tokens import VARIABLES, Role, token_for
from plait_engine.errors import Invalid

# A run holds its lock, a connection to its model, and its client's request or stream.
_FILES_FOR_A_RUN = 3
_SPARE_FILES = 128


def room_for_runs(wanted: int) -> int:
    """Raises the limit on open files as far as these runs need, and gives how many fit under it."""
    if sys.platform == "win32":
        return wanted
    import resource

    needed = wanted * _FILES_FOR_A_RUN + _SPARE_FILES
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if soft == resource.RLIM_INFINITY or soft >= needed:
        return wanted
    with suppress(ValueError, OSError):
        raised = needed if hard == resource.RLIM_INFINITY else min(needed, hard)
        resource.setrlimit(resource.RLIMIT_NOFILE, (raised, hard))
        soft = raised
    if (fitting := max(1, (soft - _SPARE_FILES) // _FILES_FOR_A_RUN)) < wanted:
        log.warning(
            "The limit of %d open files allows %d runs at once. `ulimit -n` raises it.", soft, fitting
        )
    return fitting


def log_to_stderr() -> None:
    logging.basicConfig(level=logging.WARNING, format="%(asctime)s %(levelname)s %(message)s")


@asynccontextmanager
async def kept(service: Service, vias: Collection[str]) -> AsyncIterator[None]:
    """Keeps the runs of these kinds of server going, and closes the project at the end."""
    async with service.project as project:
        tasks = [asyncio.create_task(Keeper(service, vias).keep())]
        if project.address:
            tasks.append(asyncio.create_task(project.keep_fetching()))
        try:
            yield
        finally:
            service.is_closing = True
            for task in tasks:
                task.cancel()


@contextmanager
def on_signals(service: Service, close: Callable[[], object]) -> Iterator[None]:
    """The first asks for an orderly end, and the second gives up waiting for the calls in flight."""
    loop = asyncio.get_running_loop()

    def react() -> None:
        if service.is_closing:
            service.project.grace = 0
        elif service.carrying:
            log.warning("Ending once the calls in flight have answered. Ctrl-C again leaves writes in doubt.")
        service.is_closing = True
        close()

    signals = (signal.SIGINT, signal.SIGTERM)
    before = [signal.signal(number, lambda *_: loop.call_soon_threadsafe(react)) for number in signals]
    try:
        yield
    finally:
        for number, handler in zip(signals, before, strict=True):
            signal.signal(number, handler)


class _Uvicorn(uvicorn.Server):
    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        """Its own handler would end the process before the runs are seen to."""
        yield


class Listener:
    """Binds at once, so that a port in use is refused before any run is touched."""

    def __init__(self, service: Service, door: Door, roles: Collection[Role] = VARIABLES) -> None:
        self.service, self.door, self.closed = service, door, asyncio.Event()
        self.tokens = {role: token_for(service.project.root, role) for role in roles if door.needs_token}
        self.socket = _bound(door)
        host, port = self.socket.getsockname()[:2]
        if not (door.needs_token or ip_address(host).is_loopback):
            self.socket.close()
            raise Invalid.because("usage", "Other machines could reach this address, so it needs a token.")
        host = "127.0.0.1" if host == "0.0.0.0" else "::1" if host == "::" else host
        self.url = f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"

    async def serve(self, app: ASGIApp, private: str) -> None:
        """Until `closed` is set. Paths under `private` need a token."""
        config = uvicorn.Config(
            Guard(app, private, self.tokens, self.door),
            lifespan="off",
            ws="none",
            log_config=None,
            access_log=False,
            server_header=False,
            proxy_headers=False,
            # Longer than a client's or a proxy's, which would otherwise send on a connection as it closes.
            timeout_keep_alive=75,
            timeout_graceful_shutdown=2,
        )
        server = _Uvicorn(config)
        serving = asyncio.create_task(server.serve([self.socket]))
        serving.add_done_callback(lambda _: self.closed.set())
        try:
            await self.closed.wait()
            self.service.is_closing = True
            await self.service.project.suspend()
        finally:
            server.should_exit = True
            await serving


def _bound(door: Door) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in door.host else socket.AF_INET
        bound = socket.create_server((door.host, door.port), family=family, backlog=2048)
    except OSError as problem:
        cause = (problem.strerror or "").partition(" (while")[0]
        message = f"Cannot listen on {door.host}:{door.port}: {cause}. Choose another --host or --port."
        raise Invalid.because("usage", message) from None
    # asyncio sets this only on a socket that it made, and without it each answer is 40 ms late.
    bound.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return bound
