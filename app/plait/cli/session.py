"""Carries a run for a command: Ctrl-C, progress, questions on the spot, and the closing report."""

import asyncio
import shlex
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from plait import wording
from plait.cli.output import nearby, note, print_json, say
from plait.folders import find_root
from plait.project import Project
from plait.results import Pending, Result
from plait.runs import Run
from plait.temporal import TemporalProject
from plait_engine.errors import Invalid, listed
from plait_engine.values import as_text, to_json

_EXIT = {"succeeded": 0, "waiting": 3, "running": 3}
_MOST_LISTED = 20


async def carry(
    project: TemporalProject, begin: Callable[[Project], Run], as_json: bool, reads: str, detach: bool
) -> int:
    watched = not as_json and sys.stderr.isatty()
    async with project:
        if reads:
            await project.fetch_family(reads)
        first = begin(project)
        if detach:
            first.abandon()
        result = await _attend(project, first, watched and not detach)
        while watched and sys.stdin.isatty() and result.status == "waiting" and result.pending:
            from plait.cli.asking import ask

            if (run := ask(project, result)) is None:
                break
            try:
                result = await _attend(project, run, watched)
            except Invalid as refusal:
                # Someone else decided while the question was on the screen.
                note(str(refusal))
                result = project.result(result.run_id)
        if as_json:
            print_json(result)
        else:
            _report(project, result)
    return _EXIT.get(result.status, 1)


async def _attend(project: TemporalProject, run: Run, watched: bool) -> Result:
    with _stop_on_signals(project, run):
        if watched:
            from plait.cli.progress import show_progress

            await show_progress(await run.opened())
        return await run


@contextmanager
def _stop_on_signals(project: TemporalProject, run: Run) -> Iterator[None]:
    loop, stopping = asyncio.get_running_loop(), False

    def stop(number: int) -> None:
        nonlocal stopping
        carried = [carrier.host.trace.temporal for carrier in project.carriers.values()]
        is_on_temporal = any(carried) if carried else project.address is not None
        # The end of this process, or of its machine, is no reason for a run on Temporal to end.
        if stopping or (is_on_temporal and number == signal.SIGTERM):
            run.abandon()
        else:
            leaves = "the rest to Temporal" if is_on_temporal else "them in doubt"
            note(f"Stopping once the writes in flight have answered. Ctrl-C again leaves {leaves}.")
            run.stop()
        stopping = True

    signals = (signal.SIGINT, signal.SIGTERM)
    before = [
        signal.signal(number, lambda got, _: loop.call_soon_threadsafe(stop, got)) for number in signals
    ]
    try:
        yield
    finally:
        for number, handler in zip(signals, before, strict=True):
            signal.signal(number, handler)


def describe(pending: Pending) -> str:
    lines = [f"{pending.path}: {pending.message}"]
    if pending.data is not None:
        lines.append(f"{'schema' if pending.kind == 'question' else 'data'}: {to_json(pending.data)}")
    lines += (f"then: {action.name} {to_json(action.arguments)}" for action in pending.actions)
    if pending.deadline:
        lines.append(f"decide by: {wording.moment(pending.deadline)}")
    return "\n  ".join(lines)


def _report(project: Project, result: Result) -> None:
    """Outputs go to standard output, and all else to standard error."""
    elsewhere = [] if find_root(Path()) == project.root else ["-C", nearby(project.root)]

    def command(name: str, *arguments: str) -> str:
        return "  " + shlex.join(["plait", name, result.run_id, *arguments, *elsewhere])

    for name, value in result.outputs.items():
        text = as_text(value, indent=2)
        say(f"{name}:\n{text}\n" if "\n" in text else f"{name}: {text}")
    sys.stdout.flush()
    for path, words in list(result.notes.items())[:_MOST_LISTED]:
        note(f"{path}: {words}")
    if result.reused:
        note(f"From the record, with no call: {listed(result.reused)}")
    if result.scripted:
        note(f"The model replies in this run are {wording.SCRIPTED}: no real model gave them.")
    note(" · ".join([f"Run {result.run_id} {result.status}", *wording.spending(result.usage, False)]))
    if result.error:
        note(result.error)
    spans = project.trace(result.run_id).spans if result.pending else {}
    for pending in result.pending[:_MOST_LISTED]:
        note(describe(pending))
        # Any other node may ask again, and the same command must not decide that too.
        is_asked_once = spans[pending.path].type == "approval" and not pending.number
        which = [] if is_asked_once else ["--number", str(pending.number)]
        if pending.kind == "approval":
            note("\n".join(command(name, pending.path, *which) for name in ("approve", "reject")))
        elif pending.kind == "question":
            note(command("answer", pending.path, "VALUE", *which))
            note(command("reject", pending.path, *which))
        else:
            # Entered twice, this must not send the write twice.
            note(command("resume", "--retry", pending.path, "--asked", repr(pending.asked)))
            note("\n".join(command("resume", f"--{choice}", pending.path) for choice in ("done", "fail")))
    if len(result.pending) > _MOST_LISTED:
        note(f"{len(result.pending) - _MOST_LISTED:,} more wait. To see them:\n{command('trace')}")
    if result.status == "running":
        note(f"It goes on in Temporal. To see how it stands:\n{command('trace')}")
    elif result.status in ("cancelled", "interrupted"):
        note(f"To carry on:\n{command('resume')}")
    elif result.status == "failed":
        note("To try what failed again, with today's plait.yaml and keys:")
        note(command("resume", "--retry-failed"))
        note(f"Or, after an edit of the workflow:\n{command('rerun')}")
