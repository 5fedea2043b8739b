"""What a re-run inherits: its source's results, and every write that their family of runs has sent."""

from collections.abc import Callable, Iterator

from msgspec import structs

from plait.checking import Checked
from plait_engine.debugging.downstream import Onward
from plait_engine.debugging.record import results_of, says_more, writes_of
from plait_engine.errors import Invalid, suggest
from plait_engine.events import Recorded
from plait_engine.journal import Journal
from plait_engine.language import tr
from plait_engine.paths import is_path, is_within, segments, without_passes
from plait_engine.planning import Plan
from plait_engine.trace import Trace


def source_trace(journal: Journal, run_id: str) -> Trace:
    trace = journal.trace(run_id)
    if trace.status == "running":
        raise Invalid.because(
            "busy", tr("Run {run_id} is still going on. Stop it, or let it end.", run_id=trace.run_id)
        )
    if trace.temporal and trace.status == "waiting":
        # Someone on another machine could decide it, and neither run would know of the other's writes.
        raise Invalid.because(
            "busy", tr("Run {run_id} is open on Temporal. Stop it, or let it end.", run_id=trace.run_id)
        )
    return trace


def check_model(checked: Checked, model: str) -> None:
    if problem := checked.settings[checked.runnable().file].model_problem(model, None):
        raise Invalid.because("unknown-model", problem)


def full_path(start: str, source: Trace, *plans: Plan) -> str:
    """A bare id stands for its node wherever that is. Raises `Invalid` if there is no such span or node."""
    for plan in plans:
        if planned := plan.nodes.get(start):
            return "/".join(node.id for node in reversed([planned, *planned.containers()]))
    names_passes = "[" in start
    if is_path(start) and (
        any(is_within(path, start) for path in source.spans if path)
        or (not names_passes and any(Onward(plan, start).exists for plan in plans))
    ):
        return start
    nodes = dict.fromkeys(without_passes(path) for path in source.spans if path)
    mend = tr("`plait trace {run_id}` lists its paths.", run_id=source.run_id)
    mend = mend if names_passes else suggest(start, nodes, mend)
    raise Invalid.because(
        "unknown-path",
        tr("Run {run_id} has nothing at '{start}'. {mend}", run_id=source.run_id, start=start, mend=mend),
    )


def record_for(journal: Journal, source: Trace, start: str | None, *plans: Plan) -> tuple[Recorded, ...]:
    """Without the reads from `start` on, in any of the plans."""
    onward = [one for plan in plans if start and (one := Onward(plan, start)).exists]
    return inheritance(
        journal,
        source,
        lambda path: any(path in one for one in onward),
        lambda path: bool(start and is_within(path, start) and len(segments(path)) == len(segments(start))),
    )


def inheritance(
    journal: Journal, source: Trace, is_afresh: Callable[[str], bool], asks_again: Callable[[str], bool]
) -> tuple[Recorded, ...]:
    # The source's reads came after the writes that it made or was given.
    writes = {
        name: structs.replace(entry, aside=False) if name in source.taken else entry
        for name, entry in writes_of([source]).items()
    }
    writes |= {entry.id: entry for entry in writes_beside(journal, source)}
    return (*writes.values(), *results_of(source, is_afresh, asks_again))


def writes_beside(journal: Journal, trace: Trace) -> list[Recorded]:
    """What the other runs of a family have sent or settled, and this one does not know."""
    found = writes_of(_relatives(journal, trace))
    known = writes_of([trace]) if found else {}
    return [
        structs.replace(one, aside=True) for name, one in found.items() if says_more(one, known.get(name))
    ]


def _relatives(journal: Journal, trace: Trace) -> Iterator[Trace]:
    # Each re-run has taken in all that was known when it began, which spares reading most of the others.
    since = trace.root.started if trace.origin else 0.0
    for run in journal.family(trace.family):
        if run.run_id != trace.run_id and (run.updated >= since or run.status in ("running", "interrupted")):
            try:
                relative = journal.trace(run.run_id)
            except Invalid:  # It was deleted just now.
                continue
            since = max(since, relative.root.started)
            yield relative
