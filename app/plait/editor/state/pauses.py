"""Shows a paused run on the canvas of the called workflow that it is paused in."""

from collections import defaultdict

from plait.editor.state.overlays import Mark, Overlay
from plait.editor.state.sheet import Sheet
from plait_engine.language import tr
from plait_engine.paths import segments


def mark_pauses(sheets: list[Sheet]) -> None:
    marks: dict[str, dict[str, Mark]] = defaultdict(dict)
    for caller in sheets:
        run = caller.run
        if not (run.live and run.trace and run.plan):
            continue
        for path in run.trace.paused:
            *outer, last = names = [name for name, _ in segments(path)]
            along = run.plan.along(names)
            callees = [node.callee for node in along[: len(outer)] if node.callee]
            if callees and len(along) == len(names):
                tip = tr("A run of {title} is paused here. Go on with it on that tab.", title=caller.title)
                marks[callees[-1].file][last] = Mark(tr("paused here"), "accent", tip)
    for sheet in sheets:
        sheet.set_overlay("pauses", Overlay(marks[sheet.name]))
