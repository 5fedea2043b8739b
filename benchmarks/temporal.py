"""What a step costs on Temporal, against a bare activity: `python benchmarks/temporal.py`.

It starts Temporal's development server, with its default settings, from PLAIT_TEMPORAL_CLI or the PATH. The
client and the worker share this process. The two sides take turns, and each figure is the median of the
rounds. Plait's figure runs from the start of a run until its whole trace is in the local journal.
"""

import asyncio
import os
import socket
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Awaitable, Callable
from datetime import timedelta
from pathlib import Path

from temporalio import activity, workflow
from temporalio.client import Client
from temporalio.worker import Worker

import plait
from harness import Verdict, print_table, report, work, workflow_text
from plait.temporal import TemporalProject

ROUNDS = 3
# The name, the shape, the steps, and Plait's activities for each. A write is first prepared by one.
CASES = [
    ("reads in a row", "loop", 40, 1),
    ("writes in a row", "loop", 20, 2),
    ("reads, 8 at once", "map", 200, 1),
]
MOST_OVERHEAD = 1.25
QUIET_STEPS = 20_000


@activity.defn
async def bare_step(x: int) -> int:
    return await work(x)


@workflow.defn(sandboxed=False)
class Bare:
    @workflow.run
    async def run(self, steps: int, lanes: int) -> None:
        async def lane() -> None:
            for x in range(steps // lanes):
                await workflow.execute_activity(bare_step, x, start_to_close_timeout=timedelta(minutes=1))

        await asyncio.gather(*(lane() for _ in range(lanes)))


async def seconds(run: Callable[[], Awaitable[object]]) -> float:
    began = time.perf_counter()
    result = await run()
    assert not isinstance(result, plait.Result) or result.status == "succeeded", result
    return time.perf_counter() - began


async def compare(project: TemporalProject, client: Client, case: tuple[str, str, int, int]) -> list[float]:
    """Milliseconds a step, for Plait and for the bare workflow."""
    _, shape, steps, activities = case
    project.tool(work, read_only=activities == 1)
    (project.root / "flow.yaml").write_text(workflow_text(shape, steps))
    checked, lanes = project.load("flow.yaml"), 8 if shape == "map" else 1
    sides: list[Callable[[], Awaitable[object]]] = [
        lambda: project.run(checked, {"items": list(range(steps))}),
        lambda: client.execute_workflow(
            Bare.run, args=[steps, lanes], id=os.urandom(8).hex(), task_queue="bare"
        ),
    ]
    rounds = [[await seconds(side) for side in sides] for _ in range(ROUNDS)]
    return [statistics.median(times) / steps * 1000 for times in zip(*rounds, strict=True)]


async def measure(server: str, root: Path) -> int:
    async with TemporalProject(root, server) as project:
        for _ in range(300):
            try:
                await project.connect()
                break
            except plait.Invalid:
                await asyncio.sleep(0.1)
        client, rows, verdicts = await Client.connect(server), [], []
        async with (
            project.worker(),
            Worker(client, task_queue="bare", workflows=[Bare], activities=[bare_step]),
        ):
            for case in CASES:
                ours, bare = await compare(project, client, case)
                rows.append([case[0], str(case[3]), f"{ours:.1f}", f"{bare:.1f}"])
                ratio = ours / bare / case[3]
                target = f"≤ {MOST_OVERHEAD}× a bare one"
                verdicts.append(
                    Verdict(f"an activity, {case[0]}", f"{ratio:.2f}×", target, ratio <= MOST_OVERHEAD)
                )
            (root / "flow.yaml").write_text(workflow_text("loop", QUIET_STEPS, call_work=False))
            quiet = await seconds(lambda: project.run("flow.yaml")) / QUIET_STEPS * 1000
            rows.append(["nodes that call nothing", "0", f"{quiet:.2f}", ""])
    print_table(["ms a step", "Plait's activities", "Plait", "one bare activity"], rows)
    return report(verdicts)


def main() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    line = [os.environ.get("PLAIT_TEMPORAL_CLI", "temporal"), "server", "start-dev", "--headless"]
    line += ["--ip", "127.0.0.1", "--port", str(port)]
    with (
        tempfile.TemporaryDirectory() as folder,
        subprocess.Popen(line, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as server,
    ):
        try:
            return asyncio.run(measure(f"127.0.0.1:{port}", Path(folder)))
        finally:
            server.kill()


if __name__ == "__main__":
    sys.exit(main())
