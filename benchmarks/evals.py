"""What an eval costs beyond its model, and how well it tells a regression from noise.

`python benchmarks/evals.py [peer|overhead|noise]`. The model is models_server.py, which answers at once.
"""

import argparse
import asyncio
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from itertools import pairwise
from pathlib import Path
from statistics import fmean

from harness import Verdict, peer_python, peer_versions, report, workflow_text
from plait.evaluation.baselines import Baseline, RowScores, Standing
from plait.evaluation.comparing import changes_in
from plait.evaluation.running import evaluate
from plait.evaluation.statistics import interval
from plait.project import Project

PEERS = ["inspect-ai", "openai"]
TRIALS = 400
ASKS = """\
workflow:
  id: asks
  inputs: {input: string}
  nodes: [{id: answer, type: llm, prompt: "${trigger.input}"}]
"""
INSPECT_TASK = """\
from inspect_ai import Task, task
from inspect_ai.dataset import json_dataset
from inspect_ai.scorer import includes

@task
def asks():
    return Task(dataset=json_dataset("rows.jsonl"), scorer=includes())
"""
INSPECT_COUNT = """\
from inspect_ai.log import list_eval_logs, read_eval_log
results = read_eval_log(list_eval_logs("logs")[0], header_only=True).results
print(round(results.completed_samples * results.scores[0].metrics["accuracy"].value))
"""


def write_project(folder: Path, workflow: str, rows: list[dict[str, object]], scorer: object) -> None:
    (folder / "workflow.yaml").write_text(workflow)
    (folder / "rows.jsonl").write_text("\n".join(map(json.dumps, rows)))
    (folder / "evals.yaml").write_text(
        json.dumps({"evals": {"e": {"data": "rows.jsonl", "scorers": [scorer]}}})
    )


def timed(command: list[object], folder: Path, **variables: str) -> tuple[float, bytes]:
    began = time.perf_counter()
    printed = subprocess.check_output(list(map(str, command)), cwd=folder, env=os.environ | variables)
    return time.perf_counter() - began, printed


def beside_the_peer(port: str, count: int) -> Verdict:
    """Whole commands, eight calls at a time. Both keep a record on disk that they can resume from."""
    url, peer = f"http://127.0.0.1:{port}/v1", peer_python("evals", PEERS)
    with tempfile.TemporaryDirectory() as name:
        folder, rows = Path(name), [{"input": f"Question {n}", "target": "word"} for n in range(count)]
        write_project(folder, ASKS, rows, {"type": "contains", "expected": "${row.target}"})
        model = {"provider": "bench", "model": "20x0", "price": {"input": 1, "output": 1}}
        settings = {"providers": {"bench": {"api": "openai", "base_url": url}}, "models": {"default": model}}
        (folder / "plait.yaml").write_text(json.dumps(settings))
        (folder / "task.py").write_text(INSPECT_TASK)
        own, printed = timed([sys.executable, "-m", "plait", "eval", "--json"], folder)
        command = [peer.with_name("inspect"), "eval", "task.py", "--model", "openai-api/bench/20x0"]
        command += ["-M", "stream=true", "--max-connections", 8, "--display", "none"]
        theirs, _ = timed(command, folder, BENCH_BASE_URL=url, BENCH_API_KEY="none")
        passed = sum(cell["state"] == "passed" for cell in json.loads(printed)["evals"][0]["cells"])
        if {passed, int(timed([peer, "-c", INSPECT_COUNT], folder)[1])} != {count}:
            raise RuntimeError("Not every row passed")
    figure = f"{own:.2f} s against {theirs:.2f} s: {theirs / own:.1f}×"
    return Verdict(f"{count:,} rows of one model call, beside Inspect", figure, "2×", theirs >= 2 * own)


async def overhead(count: int) -> list[Verdict]:
    with tempfile.TemporaryDirectory() as name:
        rows = [{"n": number, "expected": 10} for number in range(count)]
        write_project(Path(name), workflow_text("chain", 10, call_work=False), rows, "exact")
        async with Project(name) as project:
            checked, times = project.load("workflow.yaml"), [time.process_time()]
            for number in range(count):
                await project.run(checked, {"n": number})
            times.append(time.process_time())
            for resume in (False, True):
                [result] = await evaluate(project, "evals.yaml", resume=resume)
                times.append(time.process_time())
                if sum(cell.state == "passed" and cell.reused == resume for cell in result.cells) != count:
                    raise RuntimeError("Not every row passed")
    bare, whole, again = ((later - earlier) * 1000 / count for earlier, later in pairwise(times))
    what = f"{count:,} rows of ten nodes"
    return [
        Verdict(
            f"{what}: CPU added to each run",
            f"{whole - bare:.2f} ms on {bare:.2f}",
            "1 ms",
            whole - bare <= 1,
        ),
        Verdict(f"{what}: CPU for each run taken from the record", f"{again:.2f} ms", "1 ms", again <= 1),
    ]


def drawn(chance: random.Random, rates: list[float], repeats: int) -> Baseline:
    scores = ([100.0 * (chance.random() < rate) for _ in range(repeats)] for rate in rates)
    rows = {str(number): RowScores("", {"passed": some}) for number, some in enumerate(scores)}
    return Baseline({}, {"v": Standing(0, 0, 0, False, True, rows)})


def simulated(rows: int, repeats: int) -> list[Verdict]:
    """Each row has its own chance of passing, and their mean is 75%. The regression takes that to 60%."""
    chance, held, alarms = random.Random(rows), 0, [0, 0]
    for _ in range(TRIALS):
        rates = [chance.betavariate(1.2, 0.4) for _ in range(rows)]
        old = drawn(chance, rates, repeats)
        _, low, high = interval([fmean(row.scores["passed"]) for row in old.variants["v"].rows.values()])
        held += low <= 75 <= high
        for number, factor in enumerate((1, 0.8)):
            [change] = changes_in("e", old, drawn(chance, [rate * factor for rate in rates], repeats))
            alarms[number] += change.verdict == "worse"
    what, (false, true) = f"{rows} rows × {repeats}", (alarm / TRIALS for alarm in alarms)
    return [
        Verdict(
            f"{what}: the interval holds the true score", f"{held / TRIALS:.1%}", "93%", held >= 0.93 * TRIALS
        ),
        Verdict(f"{what}: noise taken for a regression", f"{false:.1%}", "2.5%", false <= 0.025),
        Verdict(f"{what}: a fall of 15 points found", f"{true:.1%}"),
    ]


def large_comparison() -> Verdict:
    chance = random.Random(0)
    rates = [chance.betavariate(1.2, 0.4) for _ in range(10_000)]
    sides, began = [drawn(chance, rates, 3) for _ in range(2)], time.process_time()
    changes_in("e", *sides)
    seconds = time.process_time() - began
    return Verdict("10,000 rows × 3 compared with their baseline", f"{seconds:.2f} s", "2 s", seconds <= 2)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", nargs="?", choices=["peer", "overhead", "noise"], help="default: all")
    part, verdicts = parser.parse_args().part, list[Verdict]()
    if part in (None, "peer"):
        print(f"Beside {peer_versions('evals', PEERS)}.\n")
        command = [sys.executable, str(Path(__file__).with_name("models_server.py"))]
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as server:
            port = server.stdout.readline().strip()
            verdicts += (beside_the_peer(port, count) for count in (20, 1000))
    if part in (None, "overhead"):
        verdicts += [*asyncio.run(overhead(1000)), *asyncio.run(overhead(20_000)), large_comparison()]
    if part in (None, "noise"):
        verdicts += (one for shape in ((30, 1), (30, 3), (50, 3), (200, 1)) for one in simulated(*shape))
    return report(verdicts)


if __name__ == "__main__":
    sys.exit(main())
