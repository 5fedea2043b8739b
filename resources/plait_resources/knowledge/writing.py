"""One pass of changes to an index. It holds a batch of chunks at a time, however large the files."""

import hashlib
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from plait_engine.language import sayable, tr
from plait_resources.knowledge.base import NO_MODEL, Base
from plait_resources.knowledge.catalog import Catalog, Record
from plait_resources.knowledge.chunking import chunks_of
from plait_resources.knowledge.encoders.files import Unavailable
from plait_resources.knowledge.encoders.port import Embedder, Vectors
from plait_resources.knowledge.reading.sections import Unreadable
from plait_resources.knowledge.results import Chunk, Headway, Report, Status
from plait_resources.knowledge.store import Row, tags_of
from plait_resources.knowledge.terms import spaced

if TYPE_CHECKING:
    from plait_resources.knowledge.indexing import Follow, Survey

# A kill loses at most the batches in flight, and a cancel waits for them.
_EMBEDDED_TOGETHER, _IN_FLIGHT = 40, 2
_STORED_TOGETHER = 2000


class _Batch(NamedTuple):
    chunks: list[Chunk]
    keys: list[bytes]
    known: dict[bytes, bytes]
    missing: list[bytes]
    making: "Future[Vectors] | None"


class Writer:
    def __init__(
        self, base: Base, catalog: Catalog, survey: "Survey", follow: "Follow", report: Report
    ) -> None:
        self.base, self.catalog, self.survey, self.follow, self.report = base, catalog, survey, follow, report
        self.embedder: Embedder | None = None
        self._chunks: list[Chunk] = []  # to be embedded
        self._embedding, self._batches = ThreadPoolExecutor(_IN_FLIGHT), deque[_Batch]()
        self._rows: list[Row] = []  # to be stored
        self._begun: list[str] = []  # files whose old chunks are still in the store
        self._ended: list[Record] = []
        self._bare: set[str] = set()

    def readable(self, sources: list[str]) -> Iterator[str]:
        """Those of some failed files that can be read after all, such as one that was locked."""
        for source in sources:
            with suppress(Unreadable):
                if sum(1 for _ in self._read(source, [])):
                    yield source

    def write(self, changed: set[str], bare: list[str], *, is_settled: bool) -> None:
        """The `bare` files lack only their vectors."""
        survey, catalog = self.survey, self.catalog
        if is_settled and not (changed or bare or survey.gone):
            return
        dimensions = self._find_model()
        changed |= set(bare if self.embedder else ())
        if is_settled and not (changed or survey.gone):
            return
        catalog.state("settled", "")
        store, model = self.base.store, self.base.model if self.embedder else NO_MODEL
        if store.model() not in (self.base.model, model):
            self._forget(list(survey.records))
            store.reset(model, dimensions)
            changed = set(survey.files)
        strays = set() if is_settled else store.sources() - set(survey.files)
        if gone := sorted({*survey.gone, *strays}):
            self._forget(gone)
            store.remove(gone)
        with self._embedding:
            try:
                self._write_files(sorted(changed))
            finally:
                self._collect(0)  # What was being embedded at a cancel is paid for.
        self.follow(Headway(tr("Building the index")))
        store.settle()
        self.base.ordinary = None
        # A source that is missing may be a drive that comes back.
        if not any(file.status == "failed" for file in survey.unread) and (
            self.embedder or not self.report.notes
        ):
            catalog.drop_unused_vectors()
        catalog.state("settled", survey.recipe)
        survey.changed, self.report.indexed, self.report.removed = [], len(changed), len(gone)

    def _find_model(self) -> int:
        if self.base.model == NO_MODEL:
            return 0
        self.follow(Headway(tr("Loading the model")))
        try:
            self.embedder = self.base.embedder()
            # Asking a provider costs money, so the answer is kept.
            if not (known := self.catalog.fact(f"dimensions of {self.base.model}")) or self._is_in_doubt():
                known = str(len(self.embedder.query("Plait")))
                self.catalog.state(f"dimensions of {self.base.model}", known)
        except Unavailable as problem:
            self._do_without(problem)
            return 0
        return int(known)

    def _is_in_doubt(self) -> bool:
        return any(record.chunks and not record.embedded for record in self.survey.records.values())

    def _do_without(self, problem: Unavailable) -> None:
        self.embedder = None
        self.report.notes[:] = [str(problem)]

    def _forget(self, sources: list[str]) -> None:
        self.catalog.forget(sources)
        self.catalog.commit()

    def _read(self, source: str, gaps: list[str]) -> Iterable[Chunk]:
        return chunks_of(Path(self.survey.files[source].path), source, self.base.entry, gaps)

    def _write_files(self, sources: list[str]) -> None:
        done, total = 0, sum(self.survey.files[source].size for source in sources)
        for source in sources:
            file, digest, count, read = self.survey.files[source], self.survey.digest(source), 0, 0
            gaps: list[str] = []
            self.follow(Headway(source, done, total))
            self._begun.append(source)
            try:
                for chunk in self._read(source, gaps):
                    count, read = count + 1, read + len(chunk.text.encode())
                    self._chunks.append(chunk)
                    if len(self._chunks) == _EMBEDDED_TOGETHER:
                        self._embed()
                    self.follow(Headway(source, done + min(read, file.size), total))
                    if len(self._rows) >= _STORED_TOGETHER:
                        self._store()
            except Unreadable as problem:
                gaps.append(str(problem))
            status: Status = ("partial" if count else "failed") if gaps else "ready" if count else "skipped"
            message = " ".join(gaps) if gaps or count else sayable("It holds no text.")
            self._ended.append(Record(source, file.stamp, digest, status, count, message, True))
            done += file.size
        self._store()

    def _key(self, chunk: Chunk) -> bytes:
        return hashlib.blake2b(f"{self.base.model}\0{chunk.passage}".encode(), digest_size=16).digest()

    def _embed(self) -> None:
        """Hands the chunks to the model, which then has work while the batch before is finished."""
        chunks, self._chunks = self._chunks, []
        keys = [self._key(chunk) for chunk in chunks]
        known = self.catalog.vectors(keys) if self.embedder else {}
        missing = {key: chunk.passage for key, chunk in zip(keys, chunks, strict=True) if key not in known}
        making = None
        if missing and self.embedder:
            making = self._embedding.submit(self.embedder.passages, list(missing.values()))
        self._batches.append(_Batch(chunks, keys, known, list(missing), making))
        self._collect(_IN_FLIGHT - 1)

    def _collect(self, leaving: int) -> None:
        while len(self._batches) > leaving:
            chunks, keys, known, missing, making = self._batches.popleft()
            try:
                if making:
                    vectors = making.result().astype(np.float16)
                    made = {key: vector.tobytes() for key, vector in zip(missing, vectors, strict=True)}
                    self.catalog.keep_vectors(made)
                    known |= made
                    self.report.embedded += len(made)
            except Unavailable as problem:
                self._do_without(problem)
            for key, chunk in zip(keys, chunks, strict=True):
                vector = np.frombuffer(known[key], np.float16).astype(np.float32) if key in known else None
                if vector is None:
                    self._bare.add(chunk.source)
                self._rows.append(Row(chunk, spaced(chunk.passage), tags_of(chunk), vector))

    def _store(self) -> None:
        self._embed()
        self._collect(0)
        store = self.base.store
        if self._begun:
            self._forget(self._begun)
            store.remove(self._begun)
        if self._rows:
            store.add(self._rows)
        records = [record._replace(embedded=record.source not in self._bare) for record in self._ended]
        self.catalog.use(
            (row.chunk.source, self._key(row.chunk)) for row in self._rows if row.vector is not None
        )
        self.catalog.put(records)
        self.catalog.commit()
        self.survey.records.update((record.source, record) for record in records)
        self._rows, self._begun, self._ended = [], [], []
