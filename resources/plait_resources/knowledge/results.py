"""What indexing and searching give back."""

from collections import Counter
from typing import Literal, NamedTuple, TypeAlias

from msgspec import Struct

from plait_engine.language import counted, sayable, tr
from plait_engine.values import Json

Status: TypeAlias = Literal["ready", "partial", "failed", "skipped", "waiting"]
Filter: TypeAlias = dict[str, Json]

_COUNTS = {
    "ready": sayable("{count:,} ready"),
    "partial": sayable("{count:,} partial"),
    "failed": sayable("{count:,} failed"),
    "skipped": sayable("{count:,} skipped"),
    "waiting": sayable("{count:,} waiting"),
}
SHOWN_CHUNKS = 200
NO_VECTORS = sayable("It has no vectors yet, so only keywords find it.")


class Chunk(Struct, kw_only=True):
    """`source` is the file's path from the project's root. `number` counts from 1 in that file."""

    text: str
    source: str
    number: int = 1
    heading: str = ""
    page: int | None = None
    line: int | None = None
    metadata: dict[str, Json] = {}

    @property
    def passage(self) -> str:
        """What is searched."""
        return f"{self.heading}\n{self.text}" if self.heading else self.text

    def _place(self, page: str, line: str) -> str:
        spot = page if self.page else line if self.line else ""
        return ", ".join(filter(None, (self.source, spot.format(page=self.page, line=self.line))))

    @property
    def place(self) -> str:
        return self._place(tr("page {page}"), tr("line {line}"))

    @property
    def title(self) -> str:
        """Models read it, and tests rebuild it outside any run, so it is never translated."""
        place = self._place("page {page}", "line {line}")
        return f"{place} ({self.heading})" if self.heading else place


class Hit(Chunk, kw_only=True):
    """`score` orders the hits. Each of the others is None if that way of searching did not score it."""

    score: float = 0
    keyword: float | None = None
    vector: float | None = None
    rerank: float | None = None

    @property
    def scores(self) -> str:
        ways = {tr("keyword"): self.keyword, tr("vector"): self.vector, tr("rerank"): self.rerank}
        known = [f"{way} {score:.2f}" for way, score in ways.items() if score is not None]
        return " · ".join(known or [tr("score {score:.2f}", score=self.score)])


class Found(Struct):
    """`notes` say in what way the search was less than the settings ask for."""

    hits: list[Hit]
    notes: list[str] = []

    @property
    def cited(self) -> str:
        """The chunks, numbered for a model to cite."""
        return "\n\n".join(f"[{number}] {hit.title}\n{hit.text}" for number, hit in enumerate(self.hits, 1))


class FileReport(Struct, frozen=True):
    source: str
    status: Status
    chunks: int = 0
    message: str = ""

    @property
    def has_gaps(self) -> bool:
        """Whether some of its text cannot be found at all."""
        return self.status == "failed" or (self.status == "partial" and self.message != tr(NO_VECTORS))


class Report(Struct, kw_only=True):
    """`indexed`, `removed` and `embedded` (in chunks) count what one pass of indexing did."""

    files: list[FileReport]
    indexed: int = 0
    removed: int = 0
    embedded: int = 0
    notes: list[str] = []

    @property
    def is_whole(self) -> bool:
        return not (self.notes or any(file.status in ("partial", "failed") for file in self.files))

    @property
    def changes(self) -> str:
        return tr(
            "Files read: {indexed:,}. Removed: {removed:,}. Chunks embedded: {embedded:,}.",
            indexed=self.indexed,
            removed=self.removed,
            embedded=self.embedded,
        )

    @property
    def summary(self) -> str:
        counts = Counter(file.status for file in self.files)
        states = ", ".join(tr(_COUNTS[status], count=count) for status, count in counts.most_common())
        chunks = sum(file.chunks for file in self.files)
        held = counted(chunks, tr("{n:,} chunk"), tr("{n:,} chunks"))
        return tr("{files}; {chunks}.", files=states or tr("No files"), chunks=held)


class Headway(NamedTuple):
    """How indexing or measuring goes. `total` is 0 while it is unknown."""

    doing: str
    done: int = 0
    total: int = 0
    is_news: bool = False  # the user must be told, even where no progress is shown


class Cancelled(Exception):
    """Raised by whoever follows the headway, to end the work."""
