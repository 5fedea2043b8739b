"""Picks spans out of a trace: by search, by filter, or as its critical path."""

from bisect import bisect_right
from collections.abc import Callable, Iterable

from plait_engine.language import sayable
from plait_engine.paths import container_of
from plait_engine.trace import Question, Span, Step
from plait_engine.values import as_text

_LONGEST_SEARCHED = 200_000


def _ended(status: str) -> Callable[[Span], bool]:
    return lambda span: span.end is not None and span.end.status == status


def _calls(span: Span, *, model: bool) -> bool:
    return any(type(entry) is Step and (entry.start.kind == "model") == model for entry in span.activity)


def _stumbled(span: Span) -> bool:
    steps = (entry for entry in span.activity if type(entry) is Step)
    return bool(span.retries) or any(event.attempt.error for step in steps for event in step.attempts)


FILTERS: dict[str, Callable[[Span], bool] | None] = {
    sayable("Everything"): None,
    sayable("Not skipped"): lambda span: span.end is None or span.end.status != "skipped",
    sayable("Failed"): _ended("failed"),
    sayable("Retried"): _stumbled,
    sayable("Skipped"): _ended("skipped"),
    sayable("Model calls"): lambda span: _calls(span, model=True),
    sayable("Tool calls"): lambda span: _calls(span, model=False),
    sayable("Writes"): lambda span: any(type(entry) is Step and entry.start.write for entry in span.activity),
    sayable("Questions"): lambda span: any(type(entry) is Question for entry in span.activity),
}


def _holds(span: Span, query: str) -> bool:
    parts = (span.path, span.type, *((span.end.note or "", span.end.value) if span.end else ()), span.input)
    return any(part is not None and query in as_text(part)[:_LONGEST_SEARCHED].lower() for part in parts)


def sift(spans: Iterable[Span], query: str, kind: str) -> tuple[set[str], int]:
    """The paths of the spans that match, with those around them, and how many match."""
    test, query = FILTERS[kind], query.strip().lower()
    found = [s.path for s in spans if s.path and (not test or test(s)) and (not query or _holds(s, query))]
    shown = set(found)
    for path in found:
        while (path := container_of(path)) and path not in shown:
            shown.add(path)
    return shown, len(found)


def critical_path(outer: Span, now: float) -> set[str]:
    """The spans that set the length of the run. A node starts when the last one that it waits for ends."""

    def end_of(span: Span) -> float:
        return span.end.at if span.end else now

    ran = sorted((span for span in outer.children if not _ended("skipped")(span)), key=end_of)
    ends, number, found = [end_of(span) for span in ran], len(ran) - 1, set[str]()
    while number >= 0:
        span = ran[number]
        found.add(span.path)
        if span.children:
            found |= critical_path(span, now)
        number = bisect_right(ends, span.started, hi=number) - 1
    return found
