"""Asks for Temporal's address, and brings its runs into the window."""

from functools import partial
from typing import TYPE_CHECKING

from plait.editor.kit.lists import Row
from plait.editor.kit.picker import Picker
from plait_engine.language import tr

if TYPE_CHECKING:
    from plait.editor.window import Window


def choose_address(window: "Window") -> None:
    def row(address: str) -> Row:
        fetch = partial(window.attempt, partial(_fetch, window, address))
        return Row(address, tr("Fetch its runs"), "cloud-download-outline", choose=fetch)

    known = dict.fromkeys(run.temporal for run in window.workspace.runner.runs if run.temporal)
    prompt = tr("Temporal's address: HOST:PORT, or HOST:PORT/NAMESPACE/QUEUE")
    Picker(window, prompt, list(map(row, known)), typed=row)


async def _fetch(window: "Window", typed: str) -> None:
    runner = window.workspace.runner
    if address := await runner.fetch(typed):
        window.show_tab("Runs")
        if not any(run.temporal == address for run in runner.runs):
            words = tr("{address} has no runs. Its last part must be the workers' queue.", address=address)
            window.workspace.noticed.emit(words)
