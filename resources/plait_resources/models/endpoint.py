"""One provider over HTTP: sends a protocol's request and feeds it the events that come back."""

import asyncio
import re
from collections import defaultdict
from collections.abc import AsyncIterator
from contextlib import aclosing
from functools import lru_cache

import httpx
import msgspec
from httpx_sse import EventSource

from plait_engine.errors import Failure
from plait_engine.ports import ModelReply, ModelRequest
from plait_engine.values import Json, check, check_length, from_json
from plait_resources.addresses import shown
from plait_resources.models.answer import Adjusted, Answer, Passing, Unsuited
from plait_resources.models.dialogue import Dialogue
from plait_resources.models.entries import Model, Provider
from plait_resources.models.errors import Declined, ServerError
from plait_resources.models.pool import CONNECT_SECONDS, NETWORK_ERRORS, Pool, cause_of, kind_of_loss
from plait_resources.models.protocols import WIRES
from plait_resources.models.protocols.wire import Query, Reader
from plait_resources.models.transcript import Transcript
from plait_resources.models.vendors import CONCESSIONS
from plait_resources.secrets.references import names_in
from plait_resources.secrets.scrubber import Scrubber

_LISTING_SECONDS = 30
# A connection can be used again only once its reply has been read to the end.
_DRAIN_SECONDS = 0.25
# An event spends some hundreds of bytes on each token.
_FRAMING = 8


# Each run has endpoints of its own, and parsing is a tenth of what it adds to a call.
_parsed = lru_cache(256)(httpx.URL)


@lru_cache(256)
def _joined(base_url: str, path: str) -> httpx.URL:
    base = _parsed(base_url)
    folder, _, ours = base.raw_path.decode().partition("?")
    tail, _, theirs = path.partition("?")
    # An address that comes from a variable often ends in a slash of its own.
    place = re.sub("//+", "/", f"{folder}/{tail}")
    query = "&".join(filter(None, (ours, theirs)))
    return base.copy_with(userinfo=b"", raw_path=f"{place}?{query}".rstrip("?").encode())


class Endpoint:
    """`written` is the provider as the settings have it, which is all that messages may show."""

    def __init__(self, written: Provider, provider: Provider, pool: Pool, scrubber: Scrubber) -> None:
        self._provider = provider
        self._pool = pool
        self._scrubber = scrubber
        self._wire = WIRES[provider.api]
        self._address = shown(written.base_url)
        self._key = (
            f"the key in {names[0]}" if (names := names_in(written.api_key)) else "the provider's api_key"
        )
        self._headers = httpx.Headers(
            {"Content-Type": "application/json", **self._wire.headers(provider.api_key)}
        )
        self._headers.update({name: value.strip() for name, value in provider.headers.items()})
        self._conceded: defaultdict[str, frozenset[str]] = defaultdict(frozenset)
        try:
            base = _parsed(provider.base_url)
        except (httpx.InvalidURL, ValueError):
            raise Failure(f"The base_url {self._address} is not a valid URL. Mend it.", final=True) from None
        self._auth = httpx.BasicAuth(base.username, base.password) if base.userinfo else None

    async def ask(self, model: Model, request: ModelRequest, answer: Answer) -> ModelReply:
        dialogue = Dialogue(request, str(model))
        query = Query(model.model, dialogue.request, self._provider, self._conceded[model.model])
        reader = self._wire.reader(query, answer)
        path, body = self._wire.path(model.model), self._body(query, model)
        if answer.transcript:
            answer.transcript.sent(f"{self._address.rstrip('/')}/{path}", body)
        try:
            await self._post(self._url(path), body, reader)
            if not reader.whole:
                raise Passing("The reply was cut off before its end. Check the network and the server.")
            reader.finish()
            return dialogue.restore(answer.finish(), self._scrubber.value(answer.native))
        except Declined as reason:
            words = self._scrubber.message(str(reason), 500).rstrip(".")
            raise Unsuited(f"The model refused: {words}. Reword the prompt, or use another model.") from None
        except ServerError as error:
            raise self._adjustment(error, query, model) or self._explained(error) from None

    async def models(self) -> list[str]:
        listing = await self.exchange(self._wire.models_path, None, _LISTING_SECONDS)
        try:
            return sorted(map(self._scrubber.text, self._wire.models_in(listing)))
        except (ValueError, LookupError, TypeError, AttributeError):
            raise self._no_model_server() from None

    async def exchange(self, path: str, body: Json, seconds: float = 120) -> Json:
        """A GET, or with a body a POST, whose answer is one JSON value."""
        client, url = await self._pool.client(self._provider.base_url), self._url(path)
        method, content = ("GET", None) if body is None else ("POST", check(body))
        try:
            async with (
                asyncio.timeout(seconds),
                client.stream(
                    method, url, content=content, headers=self._headers, auth=self._auth
                ) as response,
            ):
                return from_json(await _whole(response))
        except TimeoutError:
            raise Failure(f"{self._address} gave no answer within {seconds} s. Try later.") from None
        except ServerError as error:
            raise self._explained(error) from None
        except NETWORK_ERRORS as problem:
            raise self._lost(problem, answered=True) from None
        except ValueError:
            raise self._no_model_server() from None

    def _url(self, path: str) -> httpx.URL:
        return _joined(self._provider.base_url, path)

    def _body(self, query: Query, model: Model) -> bytes:
        return check(_overlaid(self._wire.body(query), model.parameters))

    def _adjustment(self, error: ServerError, query: Query, model: Model) -> Failure | None:
        """Gives up a parameter that the server names, if that makes any difference to the request."""
        for name in error.concessions():
            lesser = query._replace(conceded=query.conceded | {name})
            if self._body(lesser, model) != self._body(query, model):
                self._conceded[model.model] |= {name}
                said = f"The server answered {error.status}: {error.words(self._scrubber)}."
                return Adjusted(f"{said} Plait asks again {CONCESSIONS[name][1]}.")
        return None

    def _explained(self, error: ServerError) -> Failure:
        return error.explained(self._scrubber, self._address, self._key)

    def _no_model_server(self, said: str = "") -> Failure:
        mend = "Check the provider's api and its base_url, which often ends in /v1."
        return Failure(f"{self._address} did not answer as a model server does.{said} {mend}", final=True)

    async def _post(self, url: httpx.URL, content: bytes, reader: Reader) -> None:
        client, answered = await self._pool.client(self._provider.base_url), False
        try:
            sending = client.stream("POST", url, content=content, headers=self._headers, auth=self._auth)
            async with sending as response:
                answered = True
                if transcript := reader.answer.transcript:
                    transcript.status = response.status_code
                if response.is_success and "text/event-stream" in response.headers.get("content-type", ""):
                    await _read_events(response, reader)
                else:
                    await self._read_body(response, reader)
        except NETWORK_ERRORS as problem:
            if not reader.whole:
                raise self._lost(problem, answered) from None

    async def _read_body(self, response: httpx.Response, reader: Reader) -> None:
        body = await _whole(response, reader.answer.transcript)
        try:
            reader.read(body)
        except (ValueError, RecursionError):
            if not body.lstrip().startswith(b"{") and body.strip():
                raise self._no_model_server() from None
        else:
            if not reader.whole:  # Some gateways answer 200, with an error in a form of their own.
                raise self._no_model_server(f" It said: {ServerError(body).words(self._scrubber)}.")

    def _lost(self, problem: Exception, answered: bool) -> Failure:
        cause = self._scrubber.message(cause_of(problem), 200).rstrip(".") or "the connection was dropped"
        mend = "Check that the server is running, and the provider's base_url."
        if (kind := kind_of_loss(problem)) == "timeout":
            return Passing(f"{self._address} cannot be reached within {CONNECT_SECONDS} s. {mend}", retries=1)
        if kind == "unreachable":
            return Passing(f"{self._address} cannot be reached: {cause}. {mend}", retries=1)
        # With no answer at all, it is most likely a kept-alive connection that the server had closed.
        return Passing(
            f"The reply from {self._address} was cut off: {cause}. {mend}", wait=None if answered else 0
        )


def _overlaid(body: Json, extra: Json) -> Json:
    """A JSON merge patch: objects are merged at every depth, and null removes a key."""
    if not (isinstance(body, dict) and isinstance(extra, dict)):
        return extra
    merged = body | {key: _overlaid(body.get(key), value) for key, value in extra.items()}
    return {key: value for key, value in merged.items() if value is not None}


async def _whole(response: httpx.Response, transcript: Transcript | None = None) -> bytes:
    body = b"".join([part async for part in _bounded(response, transcript)])
    if not response.is_success:
        raise ServerError(body, response.status_code, response.headers)
    return body


async def _bounded(
    response: httpx.Response, transcript: Transcript | None, ending: bytes = b""
) -> AsyncIterator[bytes]:
    size = 0
    async for part in response.aiter_bytes():
        size += len(part)
        check_length(size // _FRAMING)
        if transcript:
            transcript.reply.add(part)
        yield part
    yield ending


async def _read_events(response: httpx.Response, reader: Reader) -> None:
    # httpx-sse drops a last event that has no blank line after it, and some servers send none.
    padded = httpx.Response(
        200,
        headers={"content-type": "text/event-stream"},
        content=_bounded(response, reader.answer.transcript, b"\n\n"),
    )
    try:
        async with asyncio.timeout(None) as limit, aclosing(EventSource(padded).aiter_sse()) as events:
            async for event in events:
                if event.event == "error":
                    raise ServerError(event.data)
                if event.data and event.event != "ping" and not reader.done:
                    reader.read(event.data)
                    if reader.done:
                        limit.reschedule(asyncio.get_running_loop().time() + _DRAIN_SECONDS)
    except msgspec.ValidationError as fault:
        if not reader.whole:
            raise Failure(
                f"The reply does not follow the protocol: {fault}. Check the provider's api."
            ) from None
    except (ValueError, RecursionError, TimeoutError):
        return  # Half an event, or a stream left open: `reader.whole` tells whether anything is missing.
