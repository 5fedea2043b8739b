"""Protocols that other packages add, through the `plait.providers` entry point."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from plait_engine.errors import Failure
from plait_engine.ports import ModelReply, ModelRequest
from plait_resources.models.answer import Answer, Source
from plait_resources.models.entries import Model, Provider, added_apis
from plait_resources.secrets.scrubber import Scrubber


class Added:
    """Another package's `Source`. Whatever that raises fails the call, so that a fallback can answer."""

    def __init__(self, provider: Provider, scrubber: Scrubber) -> None:
        self._api, self._scrubber = provider.api, scrubber
        with self._explained():
            make: Callable[[Provider], Source] = added_apis()[provider.api].load()
            self._source = make(provider)

    async def ask(self, model: Model, request: ModelRequest, answer: Answer) -> ModelReply:
        with self._explained():
            return await self._source.ask(model, request, answer)

    async def models(self) -> list[str]:
        with self._explained():
            return await self._source.models()

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except Failure as failure:
            failure.args = (self._scrubber.message(str(failure)),)
            raise
        except Exception as problem:
            words = self._scrubber.message(f"{type(problem).__name__}: {problem}")
            raise Failure(f"The plugin for 'api: {self._api}' raised {words}") from None
