"""Searches one base, with as much as can be had of what its settings ask for."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np

from plait_engine.language import tr
from plait_resources.knowledge.base import NO_MODEL, Base
from plait_resources.knowledge.encoders.files import Unavailable
from plait_resources.knowledge.fusion import Meaning, fused
from plait_resources.knowledge.results import Filter, Found, Hit
from plait_resources.knowledge.store import tags_for
from plait_resources.knowledge.terms import terms, unspaced_share

_CANDIDATES = 50
_RERANKED = 20
_ORDINARY = 256
_MOST_TERMS = 512
_KEYWORDS = ThreadPoolExecutor(4, "keywords")


def search(base: Base, query: str, top_k: int, wanted: Filter | None = None) -> Found:
    found = candidates(base, query, top_k, wanted)
    return Found(reranked(base, query, found, top_k)[:top_k], found.notes)


def candidates(base: Base, query: str, top_k: int, wanted: Filter | None = None) -> Found:
    """The best by keywords and the best by vector, in their joint order."""
    store, tags, limit, notes = base.store, tags_for(wanted or {}), max(top_k, _CANDIDATES), []
    if (model := store.model()) is None:
        return Found([], [tr("'{name}' has no index yet. Run: plait knowledge index {name}", name=base.name)])
    if not (words := " ".join(list(dict.fromkeys(terms(query)))[:_MOST_TERMS])):
        return Found([])
    asking, meaning = _KEYWORDS.submit(store.by_keywords, words, tags, limit), None
    try:
        meaning = _meaning(base, model, query)
    except Unavailable as problem:
        notes.append(tr("Only keywords were searched. {problem}", problem=problem))
    by_vector = store.by_vector(meaning.vector, tags, limit) if meaning else []
    by_keywords = asking.result()
    floor = by_keywords[-1].score if len(by_keywords) == limit else 0
    return Found(fused(by_keywords, by_vector, meaning, floor), notes)


def _meaning(base: Base, indexed_with: str, query: str) -> Meaning | None:
    if base.model == NO_MODEL:
        return None
    embedder = base.embedder()
    if indexed_with != base.model:
        raise Unavailable(
            tr(
                "The index has no vectors from {embedding}. Index the base again.",
                embedding=base.entry.embedding,
            )
        )
    if base.ordinary is None or len(base.ordinary) < _ORDINARY // 2:
        sample = [match.vector for match in base.store.sample(_ORDINARY) if match.vector is not None]
        if not sample:
            return None
        base.ordinary = np.stack(sample)
    ordinary = base.ordinary
    return Meaning(embedder.query(query), embedder.literacy(query), ordinary, unspaced_share(query) > 0)


def reranked(base: Base, query: str, found: Found, top_k: int) -> list[Hit]:
    """The hits with the best of them put in the reranker's order, if the base has one."""
    best, rest = found.hits[: max(top_k, _RERANKED)], found.hits[max(top_k, _RERANKED) :]
    try:
        if best and (reranker := base.reranker()):
            for hit, score in zip(best, reranker.scores(query, [hit.passage for hit in best]), strict=True):
                hit.score = hit.rerank = score
    except Unavailable as problem:
        found.notes.append(tr("Nothing was reranked. {problem}", problem=problem))
    return sorted(best, key=lambda hit: -hit.score) + rest
