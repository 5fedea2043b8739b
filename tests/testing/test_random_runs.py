"""Any run becomes a case: seeded random workflows, whose branches race and whose people take their time."""

import asyncio
import random
from collections import Counter
from itertools import count

import pytest

import plait
from plait.testing.recording import record
from support.graphs import Graph


async def run_somehow(project, checked, seed):
    rng, tries = random.Random(seed), Counter()

    async def call(at, x, failures):
        for _ in range(rng.choice([0, 0, 1, 3, 10, 30])):
            await asyncio.sleep(0)
        tries[at] += 1
        if tries[at] <= failures:
            raise plait.Failure("out of stock")
        if rng.random() < 0.05:
            raise plait.NoAnswer("The line went dead.")
        return {"at": at, "saw": len(str(x))}

    project.tool(call, name="look", read_only=True)
    project.tool(call, name="send")
    result = await project.run(checked)
    while result.pending and rng.random() < 0.9:
        asked = rng.choice(result.pending)
        choices = ["approve", "approve", "reject"] if asked.kind == "approval" else ["retry", "done", "fail"]
        result = await project.decide(result.run_id, asked.path, rng.choice(choices))
    return result


@pytest.mark.parametrize("amount", [30, pytest.param(250, marks=pytest.mark.slow)])
@pytest.mark.parametrize("harsh", [False, True])
async def test_every_run_plays_again_from_its_case(bench, amount, harsh):
    endings, refused = Counter(), []
    for seed in count():
        for name, nodes in Graph(seed, harsh=harsh).files.items():
            bench.write(nodes, name)
        checked = bench.project.load("flow.yaml")
        if any(problem.severity == "error" for problem in checked.problems):
            continue
        result = await run_somehow(bench.project, checked, seed)
        try:
            await record(bench.project.trace(result.run_id), checked)
        except plait.Invalid as refusal:
            refused.append((seed, result.status, str(refusal)))
        endings[result.status] += 1
        if endings.total() == amount:
            break
    assert refused == [] and len(endings) > 1, "\n".join(map(str, [len(refused), *refused[:14]]))
