"""A run's journal as a workflow holds it, and hands it to the next execution: a line of JSON an event."""

from collections.abc import Iterable

import msgspec

from plait_engine.collector import collector_paused
from plait_engine.conversations import Conversations
from plait_engine.events import Event
from plait_engine.hosts.temporal.messages import INLINE_BYTES, Excerpt
from plait_engine.trace import Trace

# A full page never changes, so the store keeps it once however many executions are given it.
_PAGE_BYTES = 4 * INLINE_BYTES
# An excerpt stays out of the store, unless there is so much to fetch that it would take many.
_SHORT_EXCERPT, _LONG_EXCERPT = INLINE_BYTES * 3 // 4, 64 * INLINE_BYTES
_MOST_SHORT_EXCERPTS = 16

_encode = msgspec.json.Encoder().encode
decode_event = msgspec.json.Decoder(Event).decode


class Log:
    def __init__(self, lines: Iterable[bytes] = ()) -> None:
        self.lines = list(lines)
        self._conversations = Conversations()

    @classmethod
    def of_pages(cls, pages: Iterable[bytes]) -> "Log":
        return cls(line for page in pages for line in page.split(b"\n"))

    def append(self, event: Event) -> None:
        self.lines.append(_encode(self._conversations.shortened([event])[0]))

    @collector_paused()
    def fold(self) -> Trace:
        return Trace(Conversations().restored(list(map(decode_event, self.lines))))

    def pages(self) -> list[bytes]:
        pages, start = [], 0
        while start < len(self.lines):
            end = self._end_of(start, _PAGE_BYTES)
            pages.append(b"\n".join(self.lines[start:end]))
            start = end
        return pages

    def excerpt(self, start: int) -> Excerpt:
        is_far_behind = self._end_of(start, _SHORT_EXCERPT * _MOST_SHORT_EXCERPTS) < len(self.lines)
        end = self._end_of(start, _LONG_EXCERPT if is_far_behind else _SHORT_EXCERPT)
        return Excerpt(list(map(msgspec.Raw, self.lines[start:end])), len(self.lines))

    def _end_of(self, start: int, size: int) -> int:
        """Where the lines that fit in `size` end. There is at least one, however long."""
        for end in range(start, len(self.lines)):
            size -= len(self.lines[end]) + 1
            if size < 0:
                return max(end, start + 1)
        return len(self.lines)
