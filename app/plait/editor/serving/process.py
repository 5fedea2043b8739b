"""The server that the editor starts: `python -m plait.editor.serving.process FOLDER`.

It reads the digests of what the user has trusted as one line, answers with one line of JSON, and serves
until its input closes. So it ends with the editor, however that ends.
"""

import asyncio
import os
import sys
import threading
from collections.abc import Callable

from plait.checking import Checked
from plait.editor.state import trust
from plait.server import MOST_RUNS, PORT
from plait.server.guard import Door
from plait.server.hosting import Listener, log_to_stderr, on_signals, room_for_runs
from plait.server.lasting import LastingProject
from plait.server.service import Service
from plait.server.site import serve_site
from plait_engine.errors import Invalid
from plait_engine.values import to_json


def _when_input_closes(act: Callable[[], object]) -> None:
    while os.read(sys.stdin.fileno(), 1024):
        pass
    act()


async def _serve(root: str, trusted: set[str]) -> None:
    def vet(checked: Checked) -> None:
        if new := [needed.words for needed in trust.for_run(checked) if needed.digest not in trusted]:
            message = (
                f"The workflow would now {new[0]}. Stop the server in the editor and start it, to trust that."
            )
            raise Invalid.because("untrusted", message)

    service = Service(LastingProject(root), most_runs=room_for_runs(MOST_RUNS), vet=vet)
    service.project.telemetry.allows = lambda otlp: trust.for_otlp(otlp).digest in trusted
    try:
        listener = Listener(service, Door(port=PORT))
    except Invalid:
        listener = Listener(service, Door(port=0))
    loop = asyncio.get_running_loop()
    close = [lambda: loop.call_soon_threadsafe(listener.closed.set)]
    threading.Thread(target=_when_input_closes, args=close, daemon=True).start()
    with on_signals(service, listener.closed.set):
        print(to_json({"url": listener.url, **listener.tokens}), flush=True)
        await serve_site(listener)


if __name__ == "__main__":
    log_to_stderr()
    try:
        asyncio.run(_serve(sys.argv[1], set(sys.stdin.readline().split())))
    except Invalid as refusal:
        sys.exit(refusal.diagnostics[0].message)
