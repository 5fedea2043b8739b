"""A provider's embedding model, over OpenAI's protocol or Gemini's."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from urllib.parse import quote

import numpy as np

from plait_engine.errors import Failure
from plait_engine.ports import Usage
from plait_engine.values import Json
from plait_resources.knowledge.charges import open_charges
from plait_resources.knowledge.encoders.files import Unavailable
from plait_resources.knowledge.encoders.port import Vectors, unit
from plait_resources.knowledge.entries import HostedEmbedding
from plait_resources.models.answer import Passing, Source, Tokens
from plait_resources.models.endpoint import Endpoint
from plait_resources.models.entries import Model, Provider
from plait_resources.models.prices import cost, load_prices

PAUSES = (1.0, 4.0, 15.0)
_LONGEST_PAUSE = 60
_IN_FLIGHT = 4


class HostedEmbedder:
    """It is called from other threads than that of `loop`, where the provider's connections live."""

    def __init__(
        self,
        model: HostedEmbedding,
        provider: Provider,
        connect: Callable[[], Awaitable[Source]],
        loop: asyncio.AbstractEventLoop,
    ) -> None:
        self._model, self._provider, self._connect, self._loop = model, provider, connect, loop
        self._turns = asyncio.Semaphore(provider.concurrency or _IN_FLIGHT)
        self._charges = open_charges.get()

    def passages(self, texts: Sequence[str]) -> Vectors:
        return asyncio.run_coroutine_threadsafe(self._embed(texts, "DOCUMENT", PAUSES), self._loop).result()

    def query(self, text: str) -> Vectors:
        # Someone is waiting, and keywords can answer.
        vectors = asyncio.run_coroutine_threadsafe(self._embed([text], "QUERY", PAUSES[:1]), self._loop)
        return np.asarray(vectors.result()[0])

    def literacy(self, text: str) -> float:
        return 1

    async def _embed(self, texts: Sequence[str], task: str, pauses: Sequence[float]) -> Vectors:
        size = self._model.batch

        async def send(batch: Sequence[str]) -> Vectors:
            async with self._turns:
                for pause in pauses:
                    try:
                        return await self._ask(batch, task)
                    except Passing as problem:
                        await asyncio.sleep(
                            min(pause if problem.wait is None else problem.wait, _LONGEST_PAUSE)
                        )
                return await self._ask(batch, task)

        try:
            async with asyncio.TaskGroup() as group:
                sent = [group.create_task(send(texts[at : at + size])) for at in range(0, len(texts), size)]
        except* Failure as failures:
            raise Unavailable(f"The model {self._model} failed. {failures.exceptions[0]}") from None
        return unit(np.concatenate([one.result() for one in sent]))

    async def _charge(self, tokens: Json) -> None:
        if self._charges is None:
            return
        own = self._model
        price = None if own.price is None else {"input": own.price, "output": 0}
        model = Model.model_validate({"provider": own.provider, "model": own.model, "price": price})
        await load_prices(model, self._provider)
        # Without a count, only what is free has a known cost.
        usage = Usage(cost_usd=0.0 if own.price == 0 else None)
        if type(tokens) is int:
            usage = Usage(tokens, 0, cost(model, self._provider, Tokens(tokens, 0)))
        self._charges.append((own, usage))

    async def _ask(self, texts: Sequence[str], task: str) -> Vectors:
        endpoint, name = await self._connect(), self._model.model
        if not isinstance(endpoint, Endpoint) or self._provider.api == "anthropic":
            raise Failure(f"'api: {self._provider.api}' has no embeddings. Name another provider.")
        try:
            rows: list[Json]
            if self._provider.api == "gemini":
                name = f"models/{name.removeprefix('models/')}"
                parts = ({"parts": [{"text": text}]} for text in texts)
                requests = [
                    {"model": name, "content": part, "taskType": f"RETRIEVAL_{task}"} for part in parts
                ]
                reply = await endpoint.exchange(f"{quote(name)}:batchEmbedContents", {"requests": requests})
                rows = [item["values"] for item in reply["embeddings"]]
                await self._charge(None)
            else:
                body = {"model": name, "input": list(texts), "encoding_format": "float"}
                reply = await endpoint.exchange("embeddings", body)
                await self._charge((reply.get("usage") or {}).get("total_tokens"))
                items = reply["data"]
                rows = [item["embedding"] for item in sorted(items, key=lambda item: item.get("index", 0))]
            vectors = np.array(rows, np.float32)
            if vectors.ndim == 2 and len(vectors) == len(texts) and np.isfinite(vectors).all():
                return vectors
        except (LookupError, TypeError, ValueError, AttributeError):
            pass
        raise Failure("Its answer is not a vector for each text. Check the model's name.")
