"""What a provider charges for the embeddings of one step."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from plait_engine.ports import Attempt, Progress, Usage
from plait_resources.knowledge.entries import HostedEmbedding

Charges = list[tuple[HostedEmbedding, Usage]]

# A search reaches its embedder through a thread and the index, neither of which knows of runs.
open_charges: ContextVar[Charges | None] = ContextVar("open_charges", default=None)


@contextmanager
def charged_to(progress: Progress) -> Iterator[None]:
    """Reports them as one attempt, since a search that finds new files may make hundreds of requests."""
    charges: Charges = []
    token, began = open_charges.set(charges), time.monotonic()
    try:
        yield
    finally:
        open_charges.reset(token)
        if charges:
            model, usage = charges[0][0], sum((usage for _, usage in charges), Usage())
            seconds = time.monotonic() - began
            progress.attempted(
                Attempt(provider=model.provider, model=model.model, seconds=seconds, usage=usage)
            )
