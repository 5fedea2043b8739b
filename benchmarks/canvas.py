"""Times the real window beside NodeGraphQt and qtpynodeeditor, and from start to first paint.

    xvfb-run -s "-screen 0 1600x1000x24" python benchmarks/canvas.py

The peers are installed under .cache/ on the first run. The exit status is 1 if a target is missed.
"""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from importlib.metadata import version
from pathlib import Path

from harness import Verdict, peer_python, print_table, report

HERE = Path(__file__).resolve().parent
PEERS = ("NodeGraphQt", "qtpynodeeditor")
SIZES = (200, 1000, 5000)
COLD = "first window and load"
FACTORS = {
    "load": 5,
    COLD: 5,
    "pan": 5,
    "zoom": 5,
    "zoom, near": 5,
    "whole graph": 5,
    "drag": 2,
    "memory": 1,
}
MOVING = ("pan", "zoom", "zoom, near", "whole graph", "drag", "drop")
EDITS, EDIT_TARGETS = ("keystroke, form", "keystroke, YAML", "new wire"), {200: 16, 1000: 50}
# The command itself, ended once its last pane has been filled and the window is idle.
STARTER = """
import os, sys
from plait.cli import main
from PySide6.QtCore import QTimer
from plait.editor.inspector.pane import Inspector
Inspector._fill = lambda pane, fill=Inspector._fill: (fill(pane), QTimer.singleShot(0, lambda: os._exit(0)))
main()
"""

Figures = dict[str, list[float]]


def start_up(environment: dict[str, str]) -> Verdict:
    times = []
    for _ in range(8):
        began = time.perf_counter()
        subprocess.run(
            [sys.executable, "-c", STARTER, HERE.parent / "workflows"], env=environment, check=True
        )
        times.append(time.perf_counter() - began)
    seconds = statistics.median(times[1:])
    return Verdict("window usable with an example", f"{seconds:.2f} s", "1.5 s", seconds <= 1.5)


def verdicts_at(size: int, own: Figures, peers: list[Figures]) -> list[Verdict]:
    found = []
    for name, factor in FACTORS.items() if size >= 1000 else ():
        ratio = min(peer[name][0] for peer in peers) / own[name][0]
        found.append(
            Verdict(
                f"{name}, {size:,} nodes",
                f"{ratio:.1f}×",
                f"{factor}×",
                ratio >= factor,
            )
        )
    for name in EDITS:
        target, (median, worst) = EDIT_TARGETS.get(size), own[name]
        figure = f"{median:.1f} ms (worst {worst:.0f})"
        found.append(
            Verdict(f"{name}, {size:,} nodes", figure, *([f"{target} ms", median < target] if target else []))
        )
    if busy := own.get("pan during a run"):
        found.append(Verdict("pan during a map of 100,000", f"{busy[0]:.1f} ms (worst {busy[1]:.0f})"))
    if size == SIZES[-1]:
        worst, name = max((own[name][1], name) for name in MOVING)
        found.append(Verdict(f"worst frame, {size:,} nodes", f"{worst:.1f} ms ({name})", "16 ms", worst < 16))
    return found


def main(scratch: str) -> int:
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
    environment |= {"PLAIT_SCRATCH": scratch, "PLAIT_CONFIG_DIR": scratch}
    environment["PYDANTIC_DISABLE_PLUGINS"] = "__all__"  # as the command sets it
    python = peer_python("canvas", [*PEERS, f"pyside6=={version('pyside6')}", "setuptools"])

    def figures(*command: object) -> Figures:
        return json.loads(subprocess.check_output(list(map(str, command)), env=environment))

    commands = {"Plait": (sys.executable, HERE / "canvas_plait.py")}
    commands |= {peer: (python, HERE / "canvas_peers.py", peer) for peer in PEERS}

    def loads(mode: str, size: int) -> dict[str, float]:
        """A process has only one first load. The sides take turns, since the machine's speed drifts."""
        rounds = [
            {side: figures(*command, mode, size)["load"][0] for side, command in commands.items()}
            for _ in range(7 if size == 1000 else 1)
        ]
        return {side: statistics.median(one[side] for one in rounds) for side in commands}

    verdicts, rows = [start_up(environment)], []
    for size in SIZES:
        warm, cold = loads("warm", size), loads("cold", size)
        sides = {
            side: figures(*command, size) | {"load": [warm[side]], COLD: [cold[side]]}
            for side, command in commands.items()
        }
        rows += [
            [f"{size:,}", side, *(f"{own[name][0]:,.1f}" for name in FACTORS)] for side, own in sides.items()
        ]
        verdicts += verdicts_at(size, sides["Plait"], [sides[peer] for peer in PEERS])
    print_table(["nodes", "median ms; memory in MB", *FACTORS], rows)
    return report(verdicts)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        sys.exit(main(folder))
