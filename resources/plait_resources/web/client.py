"""Sends the request, follows its redirects, and sorts what goes wrong by whether it may have arrived."""

import asyncio
import ssl
from base64 import b64encode
from contextlib import aclosing, suppress
from functools import partial
from http.cookiejar import CookieJar, DefaultCookiePolicy
from pathlib import Path
from urllib.request import getproxies, proxy_bypass

import httpx

from plait_engine import limits
from plait_engine.errors import Failure, NoAnswer, listed
from plait_engine.ports import Call, Progress
from plait_engine.tool_ports import HttpReply, HttpRequest
from plait_engine.values import Json, as_text, excerpt, from_json
from plait_resources.addresses import BAD_PROXY, is_loopback
from plait_resources.secrets.scrubber import Scrubber
from plait_resources.secrets.variables import look_up
from plait_resources.web import guard
from plait_resources.web.encoding import Builder
from plait_resources.web.statuses import UNANSWERED, gives_value

READS = ("GET", "HEAD")
MOST_REDIRECTS = 10
_CONNECT_SECONDS = 10
_UNSENT = (httpx.ConnectError, httpx.ConnectTimeout, httpx.ProxyError, httpx.UnsupportedProtocol)
# All that goes with a redirect to another site. Any other header may hold a secret.
_HARMLESS = ("user-agent", "accept", "accept-encoding", "accept-language", "range")


class Web:
    def __init__(self, root: Path, scrubber: Scrubber) -> None:
        self._root, self._scrubber = root, scrubber
        self._clients: dict[tuple[bool, bool], httpx.AsyncClient] = {}
        self._making = asyncio.Lock()

    async def prepare(self, request: HttpRequest) -> Call:
        parts = (part for text in request.get("spliced", ()) for part in text["parts"])
        secrets = {}
        for name in dict.fromkeys(name for kind, name in parts if kind == "secret"):
            secrets[name] = await look_up(name, "The request", self._root, self._scrubber)
        builder = Builder(request, secrets, self._scrubber)
        first = builder.build()
        addresses = await self._admit(first.url, request) if builder.url_is_a_value else []
        return Call(request["method"] in READS, partial(self._send, request, first, addresses))

    async def aclose(self) -> None:
        while self._clients:
            await self._clients.popitem()[1].aclose()

    async def _admit(self, url: httpx.URL, request: HttpRequest) -> list[str]:
        """The addresses that a host which came from outside is held to, or none if it is free."""
        host = url.raw_host.decode()
        if allowed := request.get("allow_hosts"):
            if {host, url.host, url.netloc.decode()}.isdisjoint(map(str.lower, allowed)):
                message = f"{url.netloc.decode()} is not among 'allow_hosts' ({listed(allowed)})."
                message += " Add it if it is meant."
                raise Failure(self._scrubber.text(message), final=True)
            return []
        if request.get("allow_private"):
            return []
        addresses = await guard.public_addresses(host)
        is_proxied = not getproxies().keys().isdisjoint((url.scheme, "all")) and not proxy_bypass(host)
        return [] if is_proxied else addresses  # A proxy looks the name up itself.

    async def _send(
        self, request: HttpRequest, first: httpx.Request, addresses: list[str], progress: Progress
    ) -> Json:
        subject = self._scrubber.text(f"{first.method} {first.url.scheme}://{first.url.netloc.decode()}")
        try:
            async with asyncio.timeout(request["seconds"]):
                response, content = await self._follow(request, first, addresses)
        except TimeoutError:
            message = (
                f"{subject} gave no answer in {request['seconds']:g} s. If it needs longer, raise 'timeout'."
            )
            raise NoAnswer(message) from None
        except (httpx.HTTPError, httpx.InvalidURL) as problem:
            words = self._scrubber.message(str(problem) or type(problem).__name__).rstrip(".")
            if isinstance(problem, _UNSENT):
                raise Failure(f"{subject} cannot be reached: {words}. Check 'url'.") from None
            raise NoAnswer(f"{subject} gave no answer: {words}.") from None
        status = response.status_code
        body = _body(response, content, self._scrubber)
        reply = self._scrubber.value(HttpReply(status=status, headers=dict(response.headers), body=body))
        if gives_value(status, request):
            return reply
        said = excerpt(
            self._scrubber.message(reply["headers"].get("location") or as_text(reply["body"])), 500
        )
        message = f"{subject} answered {status} {self._scrubber.text(response.reason_phrase)}"
        raise (NoAnswer if status in UNANSWERED else Failure)(f"{message}: {said}" if said else f"{message}.")

    async def _follow(
        self, request: HttpRequest, sent: httpx.Request, addresses: list[str]
    ) -> tuple[httpx.Response, bytes]:
        for _ in range(MOST_REDIRECTS + 1):
            async with aclosing(await self._open(sent, addresses)) as response:
                is_accepted = response.status_code in request.get("accept_status", ())
                if is_accepted or not (sent.method in READS and response.has_redirect_location):
                    return response, await _read(response)
            url = sent.url.join(response.headers["location"])
            headers = {name: value for name, value in sent.headers.items() if name in _HARMLESS}
            is_upgrade = url.scheme == "https" and url.port is None and sent.url.port is None
            if url.netloc == sent.url.netloc and (url.scheme == sent.url.scheme or is_upgrade):
                sent = httpx.Request(sent.method, url, headers=sent.headers, content=sent.content)
            else:
                sent, addresses = (
                    httpx.Request(sent.method, url, headers=headers),
                    await self._admit(url, request),
                )
        raise Failure(f"The request was redirected more than {MOST_REDIRECTS} times. Check 'url'.")

    async def _open(self, request: httpx.Request, addresses: list[str]) -> httpx.Response:
        client = await self._client(request.url, direct=bool(addresses))
        for address in addresses[:-1]:
            with suppress(*_UNSENT):
                return await client.send(_pinned(request, address), stream=True)
        if addresses:
            request = _pinned(request, addresses[-1])
        elif request.method in READS:
            # A server may close an idle connection just as it is used again.
            with suppress(httpx.RemoteProtocolError, httpx.ReadError):
                return await client.send(request, stream=True)
        return await client.send(request, stream=True)

    async def _client(self, url: httpx.URL, *, direct: bool) -> httpx.AsyncClient:
        local = is_loopback(str(url))
        kind = direct or local, not (local and url.scheme == "http")
        async with self._making:
            if kind not in self._clients:
                self._clients[kind] = await asyncio.to_thread(new_client, *kind)
        return self._clients[kind]


def new_client(direct: bool, needs_tls: bool) -> httpx.AsyncClient:
    try:
        return httpx.AsyncClient(
            verify=httpx.create_ssl_context() if needs_tls else ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT),
            trust_env=not direct,
            timeout=httpx.Timeout(None, connect=_CONNECT_SECONDS),
            limits=httpx.Limits(max_connections=None, max_keepalive_connections=20, keepalive_expiry=2),
            # Runs share this client, so it must remember nothing.
            cookies=CookieJar(DefaultCookiePolicy(allowed_domains=[])),
        )
    except (OSError, ValueError, ImportError, httpx.InvalidURL):
        raise Failure(BAD_PROXY, final=True) from None


def _pinned(request: httpx.Request, address: str) -> httpx.Request:
    """The connection is not kept, since it would be found again by its address, for another name."""
    return httpx.Request(
        request.method,
        request.url.copy_with(host=address),
        headers={**request.headers, "connection": "close"},
        content=request.content,
        extensions={"sni_hostname": request.url.raw_host.decode()},
    )


async def _read(response: httpx.Response) -> bytes:
    """Stops just past the limit. The engine refuses so large a value, and knows that it was answered."""
    content = bytearray()
    async for chunk in response.aiter_bytes():
        content += chunk
        if len(content) > limits.VALUE_BYTES:
            break
    return bytes(content)


def _body(response: httpx.Response, content: bytes, scrubber: Scrubber) -> Json:
    kind = response.headers.get("content-type", "").partition(";")[0].strip().lower()
    is_text = kind.startswith("text/") or kind.endswith(("json", "xml", "javascript", "yaml", "urlencoded"))
    if kind and content and not is_text:
        with suppress(UnicodeDecodeError):  # It may be text after all, and base64 would hide its secrets.
            content = scrubber.text(content.decode()).encode()
        return f"data:{kind};base64,{b64encode(content).decode()}"
    # As in a browser: sites that say GB2312 use characters that only its successors have.
    encoding = "gb18030" if response.encoding in ("gb2312", "gbk") else response.encoding
    text = content.decode(encoding or "utf-8", "replace").removeprefix("\ufeff")
    if kind.endswith("json") and len(content) <= limits.VALUE_BYTES:
        with suppress(ValueError):
            return from_json(text)
    return text
