"""Times `plait diff` from start to exit. The exit status is 1 if a target is missed."""

import json
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from cli import ENVIRONMENT, PLAIT, SETTINGS
from harness import Verdict, report, workflow_text

SIZE = 1000
TARGET = 1.0
# Five nodes, each block behind the one before: the longest chain of approvals that the size allows.
BLOCK = """\
    - id: find{n}
      type: tool
      tool: shop.find
      side_effect: readonly
      args: {{order: "${{trigger.order}}", earlier: "{earlier}"}}
    - id: draft{n}
      type: llm
      prompt: |
        请根据订单 ${{find{n}.id}} 起草一封简短而友好的回复。
        Mention the total of ${{find{n}.total}}, and rule {n} of the handbook: {words}.
    - id: large{n}
      type: condition
      if: ${{find{n}.total}} > {n}
      then: [review{n}]
    - id: review{n}
      type: approval
      message: ${{draft{n}}}
      data: {{amount: "${{find{n}.total}}"}}
      then: [pay{n}]
    - id: pay{n}
      type: tool
      tool: shop.refund
      side_effect: destructive
      args: {{amount: "${{review{n}.data.amount}}"}}
"""
WORDS = ["refund", "order", "within", "days", "broken", "customer", "never", "always", "check", "receipt"]


def shop(size: int, wording: int = 0) -> str:
    chance = random.Random(wording)
    blocks = (
        BLOCK.format(
            n=n, earlier=f"${{pay{n - 1}}}" if n else "", words=" ".join(chance.choices(WORDS, k=30))
        )
        for n in range(size // 5)
    )
    return "workflow:\n  id: shop\n  inputs: {order: string}\n  nodes:\n" + "".join(blocks)


def renamed(text: str) -> str:
    for name in ("draft", "large", "review", "pay"):
        text = text.replace(name, f"{name}_")
    return text.replace("id: find", "id: look").replace("{find", "{look")


def few_edits(text: str) -> str:
    text = (
        text.replace("rule 7 of", "section 7 of")
        .replace("draft90\n", "reply\n")
        .replace("{draft90}", "{reply}")
    )
    return text.replace("      then: [pay100]\n", "      else: [pay100]\n")


def main(folder: Path) -> int:
    def plait(*arguments: str) -> bytes:
        return subprocess.run(
            [PLAIT, "diff", *arguments], cwd=folder, env=ENVIRONMENT, capture_output=True, check=True
        ).stdout

    def timed(
        what: str, old: str, new: str, changes: int, *options: str, target: float | None = TARGET
    ) -> Verdict:
        (folder / "old.yaml").write_text(old, "utf-8")
        (folder / "new.yaml").write_text(new, "utf-8")
        sides = ["old.yaml", "new.yaml"]
        if "HEAD" in options:
            (folder / "new.yaml").write_text(old, "utf-8")
            for step in ("init", "add .", "-c user.name=bench -c user.email=bench@example.com commit -m old"):
                subprocess.run(["git", *step.split()], cwd=folder, capture_output=True, check=True)
            (folder / "new.yaml").write_text(new, "utf-8")
            sides, options = ["HEAD", "new.yaml"], ()
        found = sum(len(file["changes"]) for file in json.loads(plait(*sides, "--json"))["files"])
        if found != changes:
            raise RuntimeError(f"{what}: {found} changes were found, and there are {changes}")
        times = []
        for _ in range(5):
            started = time.perf_counter()
            plait(*sides, *options)
            times.append(time.perf_counter() - started)
        seconds = statistics.median(times)
        return Verdict(
            what, f"{seconds:.2f} s", f"{target:g} s" if target else "", seconds <= target if target else None
        )

    (folder / "plait.yaml").write_text(SETTINGS)
    old, chain, large = shop(SIZE), workflow_text("chain", SIZE, call_work=False), shop(10 * SIZE)
    print(
        f"Median wall time of the whole command. Python {sys.version.split()[0]}, {os.cpu_count()} cores.\n"
    )
    return report(
        [
            timed(
                "10 nodes, a prompt changed", shop(10), shop(10).replace("rule 1", "rule 2"), 1, target=None
            ),
            timed("1,000 nodes: a word, a rename and a route", old, few_edits(old), 3),
            timed("the same with `--markdown`", old, few_edits(old), 3, "--markdown"),
            timed("the same against git's HEAD", old, few_edits(old), 3, "HEAD"),
            timed("1,000 nodes, all 200 prompts rewritten", old, shop(SIZE, 1), SIZE // 5),
            timed("1,000 nodes, all renamed", old, renamed(old), SIZE),
            timed(
                "1,000 alike nodes, all renamed", chain, chain.replace(": n", ": m").replace("{n", "{m"), SIZE
            ),
            timed("10,000 nodes: a word, a rename and a route", large, few_edits(large), 3, target=None),
        ]
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        sys.exit(main(Path(scratch)))
