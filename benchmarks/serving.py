"""`plait serve` with its default settings, under load: `python benchmarks/serving.py [--no-peers]`.

It needs the extra `serve`, and Linux or macOS. The model is benchmarks/models_server.py, on loopback.
"""

import asyncio
import json
import re
import resource
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections import Counter
from contextlib import suppress
from itertools import count
from pathlib import Path

import aiohttp

from harness import Verdict, peer_python, report
from plait import History

SLOW_RUNS, CLIENTS, SECONDS = 1000, 32, 8
# The slow model sends its second and last token after this many seconds. All runs must begin within it.
MODEL_SECONDS = 40
# The usual limit on open files, which the server must raise by itself.
OPEN_FILES = 1024
PEERS = ["langgraph", "langgraph-checkpoint-sqlite", "aiosqlite", "fastapi", "uvicorn", "httptools"]
WORKFLOWS = {
    "small": """[
        {id: double, type: set, value: "${trigger.n * 2}"},
        {id: large, type: condition, if: "${double} >= 0", then: say},
        {id: say, type: set, value: "got ${double}"}]""",
    "quick": '[{id: say, type: llm, model: quick, prompt: "Say ${trigger.n}"}]',
    "slow": """[
        {id: write, type: tool, tool: file.write,
         args: {path: writes.txt, text: "${trigger.n}\\n", append: true}},
        {id: say, type: llm, model: slow, prompt: "Say ${trigger.n}", after: write}]""",
}


def make_project(root: Path, port: int) -> None:
    models = {"slow": f"2x{MODEL_SECONDS}", "quick": "20x0"}
    settings = {
        "providers": {"local": {"api": "openai", "base_url": f"http://127.0.0.1:{port}/v1"}},
        "models": {name: {"provider": "local", "model": model} for name, model in models.items()},
    }
    (root / "plait.yaml").write_text(json.dumps(settings))
    for name, nodes in WORKFLOWS.items():
        text = f"workflow:\n  id: {name}\n  inputs: {{n: integer}}\n  nodes: {nodes}\n"
        (root / f"{name}.yaml").write_text(text)


class Server:
    def __init__(self, root: Path, peer: Path | None = None) -> None:
        limited = f'ulimit -S -n {OPEN_FILES}; exec "$0" -m plait serve "$1" --port 0'
        began = time.perf_counter()
        self.process = subprocess.Popen(
            [peer, Path(__file__).with_name("serving_langgraph.py"), root]
            if peer
            else ["sh", "-c", limited, sys.executable, root],
            stderr=subprocess.PIPE,
        )
        self.url = re.search(r"http://\S+", self.process.stderr.readline().decode())[0]
        threading.Thread(target=self._pass_on_faults, daemon=True).start()
        self.start_seconds = time.perf_counter() - began
        token = (root / ".plait" / "caller.token").read_text().strip()
        self.http = aiohttp.ClientSession(
            self.url, headers={"Authorization": f"Bearer {token}"}, connector=aiohttp.TCPConnector(limit=0)
        )

    def _pass_on_faults(self) -> None:
        for line in self.process.stderr:
            if not re.match(rb"  (API docs|Approvals|Tokens):", line):
                sys.stderr.buffer.write(line)

    async def run(self, workflow: str, n: int, wait: int = 30, key: str = "") -> dict:
        path, headers = f"/v1/workflows/{workflow}/runs?wait={wait}", {"Idempotency-Key": key} if key else {}
        async with self.http.post(path, json={"inputs": {"n": n}}, headers=headers) as response:
            response.raise_for_status()
            return await response.json()

    async def follow(self, run_id: str, streaming: set[str]) -> None:
        """Stays on the run's stream, and notes when its model has begun to answer."""
        with suppress(aiohttp.ClientError):
            async with self.http.get(f"/v1/runs/{run_id}/events") as response:
                async for line in response.content:
                    if line.startswith(b"event: text"):
                        streaming.add(run_id)

    async def ended(self, run_id: str) -> dict:
        async with self.http.get(f"/v1/runs/{run_id}?wait=200") as response:
            return await response.json()

    def megabytes(self) -> float:
        return int(subprocess.check_output(["ps", "-o", "rss=", "-p", str(self.process.pid)])) / 1024

    def cpu_seconds(self) -> float:
        """Only Linux tells it finely enough."""
        with suppress(OSError):
            return int(Path(f"/proc/{self.process.pid}/schedstat").read_text().split()[0]) / 1e9
        return float("nan")

    async def kill(self) -> None:
        self.process.kill()
        await asyncio.to_thread(self.process.wait)
        await self.http.close()


async def throughput(server: Server, workflow: str, what: str) -> tuple[float, Verdict]:
    await server.run(workflow, 0)
    numbers, delays = count(), []
    began, cpu = time.perf_counter(), server.cpu_seconds()

    async def client() -> None:
        while (sent := time.perf_counter()) < began + SECONDS:
            result = await server.run(workflow, n := next(numbers))
            assert result["outputs"] == {"say": f"got {2 * n}" if workflow == "small" else " word" * 20}, (
                result
            )
            delays.append(time.perf_counter() - sent)

    await asyncio.gather(*(client() for _ in range(CLIENTS)))
    rate, cost = len(delays) / (time.perf_counter() - began), (server.cpu_seconds() - cpu) / len(delays)
    slowest = statistics.quantiles(delays, n=100)[-1]
    figure = f"{rate:,.0f} a second; {cost * 1000:.2f} ms of CPU each; 99% within {slowest * 1000:.0f} ms"
    return rate, Verdict(f"{what}, {CLIENTS} clients", figure)


async def kill_under_load(root: Path, server: Server) -> list[Verdict]:
    started = await asyncio.gather(*(server.run("slow", n, 0, f"slow-{n}") for n in range(SLOW_RUNS)))
    slow, streaming = [run["run_id"] for run in started], set[str]()
    followers = asyncio.gather(*(server.follow(run_id, streaming) for run_id in slow))
    while len(streaming) < SLOW_RUNS and not followers.done():
        await asyncio.sleep(0.1)
    megabytes, at_once = server.megabytes(), len(History(root).runs(status="running"))
    numbers, acknowledged = count(), {}

    async def client() -> None:
        with suppress(aiohttp.ClientError, RuntimeError):
            while True:
                n = next(numbers)
                acknowledged[n] = (await server.run("small", n, 0, f"small-{n}"))["run_id"]

    before, clients = len(History(root).runs()), asyncio.gather(*(client() for _ in range(CLIENTS)))
    await asyncio.sleep(1)
    server.process.kill()
    await asyncio.gather(followers, clients)
    await server.kill()
    cut_off, sent = len(History(root).runs(status="interrupted")), next(numbers)

    server, began = Server(root), time.perf_counter()
    try:
        # Nobody asks for these again: the server must carry them on by itself.
        results = await asyncio.gather(*map(server.ended, [*slow, *acknowledged.values()]))
        seconds = time.perf_counter() - began
        again = {n: (await server.run("small", n, key=f"small-{n}"))["run_id"] for n in range(sent)}
    finally:
        await server.kill()
    for fault, times in Counter(
        str(r.get("error") or r) for r in results if r.get("status") != "succeeded"
    ).most_common(3):
        print(f"{times} runs did not succeed: {fault}", file=sys.stderr)
    writes = Counter((root / "writes.txt").read_text().split())
    lost = sum(result.get("status") != "succeeded" for result in results) + SLOW_RUNS - len(writes)
    twice = sum(writes.values()) - len(writes) + len(History(root).runs()) - before - sent
    twice += sum(again[n] != run_id for n, run_id in acknowledged.items())
    return [
        Verdict(
            f"{at_once:,} runs waiting on a model at once, each followed over SSE",
            f"{megabytes:.0f} MB",
            f"{SLOW_RUNS:,} in < 500 MB",
            megabytes < 500 and at_once >= SLOW_RUNS,
        ),
        Verdict(
            f"Killed with {cut_off:,} runs in flight, of {len(results):,} acknowledged",
            f"{lost} lost, {twice} runs or writes repeated",
            "none",
            lost == twice == 0 and cut_off >= SLOW_RUNS,
        ),
        Verdict(
            f"All ended after the restart, with a model that takes {MODEL_SECONDS} s", f"{seconds:.1f} s"
        ),
    ]


async def beside_peer(root: Path, ours: float) -> list[Verdict]:
    server = Server(root, peer_python("serving", PEERS))
    try:
        rate, verdict = await throughput(server, "small", "The same on LangGraph, SQLite and FastAPI")
    finally:
        await server.kill()
    return [verdict, Verdict("Plait against that", f"{ours / rate:.1f}×", "≥ 2×", ours >= 2 * rate)]


async def measure(root: Path) -> list[Verdict]:
    server = Server(root)
    try:
        rate, small = await throughput(server, "small", "Runs of three nodes")
        return [
            Verdict("Listening after", f"{server.start_seconds:.2f} s"),
            small._replace(target="≥ 200 a second", met=rate >= 200),
            *([] if "--no-peers" in sys.argv else await beside_peer(root, rate)),
            (await throughput(server, "quick", "Runs of one model call"))[1],
            *await kill_under_load(root, server),
        ]
    finally:
        await server.kill()


def main() -> int:
    most = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (8192, most))
    program, pipe = [sys.executable, Path(__file__).with_name("models_server.py")], subprocess.PIPE
    with (
        subprocess.Popen(program, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL) as model,
        tempfile.TemporaryDirectory() as folder,
    ):
        make_project(Path(folder), int(model.stdout.readline()))
        return report(asyncio.run(measure(Path(folder))))


if __name__ == "__main__":
    sys.exit(main())
