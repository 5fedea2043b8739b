"""What every HTTP request must pass: its Host, its Origin, its rate, its token and its size."""

import asyncio
import time
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from hmac import compare_digest
from ipaddress import ip_address
from urllib.parse import urlsplit

from msgspec.json import encode
from starlette.datastructures import Headers
from starlette.responses import Response
from starlette.types import ASGIApp, Receive, Scope, Send

from plait.server import BODY_MEGABYTES, REQUESTS_A_SECOND
from plait.server.tokens import VARIABLES, Role
from plait_engine.errors import Diagnostic
from plait_engine.limits import MEGABYTE
from plait_engine.values import Json

HEALTH = "/health"
# The requests let in at each turn of the event loop. A burst let in whole would hold up the runs under way
# for seconds, and their connections would time out.
_AT_A_TIME = 16
_HEADERS = {"Cache-Control": "no-store", "X-Content-Type-Options": "nosniff"}


@dataclass(frozen=True)
class Door:
    """Where a server listens, and whom it lets in."""

    host: str = "127.0.0.1"
    port: int = 0
    allowed_hosts: Collection[str] = ()
    needs_token: bool = True
    rate: float = REQUESTS_A_SECOND
    body_megabytes: int = BODY_MEGABYTES


def answer(document: Json, status: int = 200, headers: Mapping[str, str] | None = None) -> Response:
    return Response(encode(document), status, {**_HEADERS, **(headers or {})}, "application/json")


def refusal(status: int, code: str, message: str, headers: Mapping[str, str] | None = None) -> Response:
    return answer({"diagnostics": [Diagnostic(code=code, message=message)]}, status, headers)


def too_large(door: Door) -> Response:
    message = f"A request may hold {door.body_megabytes} MB. Send less, or raise --max-body."
    return refusal(413, "too-large", message)


class _Bucket:
    """Fills at `rate` a second, and holds two seconds' worth."""

    def __init__(self, rate: float) -> None:
        self.rate, self.level, self.at = rate, 2 * rate, time.monotonic()

    def take(self) -> bool:
        now = time.monotonic()
        self.level, self.at = min(2 * self.rate, self.level + (now - self.at) * self.rate), now
        if self.level < 1:
            return False
        self.level -= 1
        return True


class Guard:
    """A path under `private` needs a token, unless there are none. Its roles go in the scope as `roles`."""

    def __init__(self, app: ASGIApp, private: str, tokens: Mapping[Role, str], door: Door) -> None:
        self.app, self.private, self.door = app, private, door
        self.tokens = {role: token.encode() for role, token in tokens.items()}
        self.hosts = {_hostname(f"//{host.rpartition('//')[2]}") for host in door.allowed_hosts}
        # One for each token and one for strangers, who so cannot crowd the others out.
        self._buckets: dict[frozenset[Role], _Bucket] = {}
        self._turnstile = asyncio.Semaphore(_AT_A_TIME)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        is_exempt = scope["type"] != "http" or scope["path"] == HEALTH
        if not is_exempt:
            if refused := self._refusal(scope):
                return await refused(scope, receive, send)
            async with self._turnstile:
                await asyncio.sleep(0)
        return await self.app(scope, receive, send)

    def _refusal(self, scope: Scope) -> Response | None:
        headers = Headers(scope=scope)
        host, origin = headers.get("host", ""), headers.get("origin")
        if not self._is_ours(name := _hostname(f"//{host}")):
            message = (
                f"This server does not answer to that name. Start it with --allow-host {name or 'NAME'}."
            )
            return refusal(421, "bad-host", message)
        is_same = origin is None or origin.lower() in (f"http://{host.lower()}", f"https://{host.lower()}")
        if not (is_same or _hostname(origin or "") in self.hosts - {"", "localhost"}):
            return refusal(403, "bad-origin", "Pages from other sites may not call this server.")
        roles = scope["roles"] = self._roles(headers.get("authorization", ""))
        if roles not in self._buckets:
            self._buckets[roles] = _Bucket(self.door.rate)
        if not self._buckets[roles].take():
            message = f"A token may make {self.door.rate:,g} requests a second. Slow down, or raise --rate."
            return refusal(429, "too-fast", message, {"Retry-After": "1"})
        if not roles and scope["path"].startswith(self.private):
            message = (
                "Send a token as 'Authorization: Bearer TOKEN'. The server says at its start where they are."
            )
            return refusal(401, "no-token", message, {"WWW-Authenticate": "Bearer"})
        length = headers.get("content-length", "")
        if length.isdecimal() and int(length) > self.door.body_megabytes * MEGABYTE:
            return too_large(self.door)
        return None

    def _is_ours(self, name: str) -> bool:
        """Another site's name can be made to lead here. An address has no name to be rebound."""
        if name and (name == "localhost" or name in self.hosts):
            return True
        try:
            ip_address(name)
        except ValueError:
            return False
        return True

    def _roles(self, authorization: str) -> frozenset[Role]:
        if not self.tokens:
            return frozenset(VARIABLES)
        scheme, _, given = authorization.partition(" ")
        shown = given.strip().encode("latin-1") if scheme.lower() == "bearer" else b""
        return frozenset(role for role, token in self.tokens.items() if compare_digest(token, shown))


def _hostname(url: str) -> str:
    try:
        return urlsplit(url).hostname or ""
    except ValueError:
        return ""
