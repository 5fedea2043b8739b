"""Takes a request to a model, through retries and fallbacks, and reports each attempt."""

import asyncio
import random
import time
from collections import defaultdict, deque
from collections.abc import Awaitable, Callable
from functools import partial
from pathlib import Path

from plait_engine.errors import Failure
from plait_engine.ports import Attempt, Call, ModelReply, ModelRequest, Progress, Usage, fault_in_conversation
from plait_resources.models.added import Added
from plait_resources.models.answer import Adjusted, Answer, Passing, Source, Tokens, Unsuited
from plait_resources.models.entries import HTTP_APIS, Provider
from plait_resources.models.images import with_images
from plait_resources.models.prices import cost, load_prices
from plait_resources.models.routes import Stop, in_order, route
from plait_resources.models.scripted import Script
from plait_resources.models.traffic import Traffic
from plait_resources.models.transcript import Transcript
from plait_resources.secrets.scrubber import Scrubber
from plait_resources.secrets.variables import expand
from plait_resources.settings import Settings

FIRST_PAUSE = 0.5
LONGEST_USUAL_PAUSE = 8
LONGEST_PAUSE = 60


class Router:
    """The models of one `Settings`. `connect` takes a provider as written, and with variables filled in."""

    def __init__(
        self,
        settings: Settings,
        root: Path,
        scrubber: Scrubber,
        traffic: Traffic,
        connect: Callable[[Provider, Provider], Awaitable[Source]],
        keeps_wire: bool,
    ) -> None:
        self._settings = settings
        self._root = root
        self._scrubber = scrubber
        self._traffic = traffic
        self._connect = connect
        self._keeps_wire = keeps_wire
        self._routes: dict[tuple[str, str | None], list[Stop]] = {}
        self._sources: dict[str, Source] = {}
        self._opening: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)

    def prepare(self, request: ModelRequest) -> Call:
        target = request["model"], request.get("provider")
        if target not in self._routes:
            self._routes[target] = route(self._settings, self._traffic, *target)
        if fault := fault_in_conversation(request["messages"]):
            raise Failure(fault, final=True)
        return Call(True, partial(self._ask_in_turn, self._routes[target], request))

    async def source(self, name: str) -> Source:
        """A provider, with its variables looked up."""
        if name not in self._sources:
            if problem := self._settings.model_problem("", name):
                raise Failure(problem, final=True)
            async with self._opening[name]:
                if name not in self._sources:
                    self._sources[name] = await self._open(name, self._settings.provider(name))
        return self._sources[name]

    async def _open(self, name: str, provider: Provider) -> Source:
        if provider.api == "scripted":
            return Script(provider, self._root)
        expanded = await expand(provider, f"The provider '{name}'", self._root, self._scrubber)
        for fault in expanded.address_faults(expanded=True):
            raise Failure(f"In the provider '{name}', with variables filled in, {fault.message}", final=True)
        if provider.api not in HTTP_APIS:
            return await asyncio.to_thread(Added, expanded, self._scrubber)
        return await self._connect(provider, expanded)

    async def _ask_in_turn(self, stops: list[Stop], request: ModelRequest, progress: Progress) -> ModelReply:
        request = await with_images(request, self._root)
        waiting = deque(await in_order(stops, request))
        avoided: list[Stop] = []  # They go last, so that a breaker never fails a call by itself.
        failures: list[tuple[Stop, Failure]] = []
        while waiting or avoided:
            is_last_resort = not waiting
            stop = avoided.pop(0) if is_last_resort else waiting.popleft()
            if not is_last_resort and not stop.scripted and not stop.health.admits():
                avoided.append(stop)
                continue
            note = " ".join(f"{one.model} is avoided: {one.health.trouble}." for one in avoided)
            try:
                return await self._ask(stop, request, progress, note or None, has_fallback=bool(waiting))
            except Failure as failure:
                failures.append((stop, failure))
        message = "\nThen the fallback ".join(f"{stop.model}: {failure}" for stop, failure in failures)
        raise Failure(message, final=all(failure.final for _, failure in failures))

    async def _ask(
        self, stop: Stop, request: ModelRequest, progress: Progress, note: str | None, *, has_fallback: bool
    ) -> ModelReply:
        retries = 0
        while True:
            if stop.gate:
                await stop.gate.enter(request)
            try:
                await progress.attempting()
                return await self._attempt(stop, request, progress, note)
            except Adjusted:
                continue
            except Passing as failure:
                usual = min(FIRST_PAUSE * 2**retries, LONGEST_USUAL_PAUSE) * random.uniform(0.75, 1)
                pause = usual if failure.wait is None else failure.wait
                if pause > LONGEST_PAUSE:
                    raise Failure(f"{failure} It asks for a wait of {pause:.0f} s.") from None
                if retries >= min(stop.model.retries, failure.retries) or (
                    has_fallback and stop.health.trouble
                ):
                    raise Failure(
                        f"{failure}" + f" Plait tried {retries + 1} times." * bool(retries)
                    ) from None
            finally:
                if stop.gate:
                    stop.gate.leave()
            retries += 1
            await asyncio.sleep(pause)

    async def _attempt(
        self, stop: Stop, request: ModelRequest, progress: Progress, note: str | None
    ) -> ModelReply:
        model = stop.model
        answer = Answer(self._scrubber, (lambda _: None) if request.get("unseen") else progress.text)
        answer.transcript = Transcript() if self._keeps_wire else None
        error: str | None = "Cancelled."
        started = time.monotonic()
        try:
            source = await self.source(model.provider)
            await load_prices(model, stop.provider)
            started = time.monotonic()
            reply = await answer.within(model.first_token_timeout, source.ask(model, request, answer))
            error = None
            stop.health.record(started, (answer.began or time.monotonic()) - started)
            return reply
        except Failure as failure:
            error = self._scrubber.text(str(failure))
            failure.args = (error,)
            if not isinstance(failure, Unsuited):
                stop.health.record(started, None)
            raise
        finally:
            tokens = answer.tokens or Tokens(0, 0)
            attempt = Attempt(
                provider=model.provider,
                model=model.model,
                seconds=time.monotonic() - started,
                usage=_usage(stop, answer.tokens, failed=error is not None),
                error=error,
                scripted=stop.scripted,
                first_token=None if answer.began is None else answer.began - started,
                cached_tokens=tokens.cached,
                reasoning_tokens=tokens.reasoning,
                note=note,
                wire=answer.transcript.exchange(self._scrubber) if answer.transcript else None,
            )
            progress.attempted(attempt)


def _usage(stop: Stop, tokens: Tokens | None, *, failed: bool) -> Usage | None:
    if stop.scripted:
        return Usage()
    if tokens is None:
        return None if failed else Usage(cost_usd=None)
    return Usage(tokens.input, tokens.output, cost(stop.model, stop.provider, tokens))
