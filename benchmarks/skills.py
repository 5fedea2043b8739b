"""Local matching on CLINC150, with its 150 intents as skills and default settings, and listing 1,000 skills.

python benchmarks/skills.py [MODEL]    It needs PLAIT_SHARED, and downloads the model.
"""

import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from harness import Verdict, report
from plait.skills.library import Library
from plait_resources.skills.routing import Routing

MODEL = "sentence-transformers/all-MiniLM-L6-v2"
PLAIT = [sys.executable, "-m", "plait", "skills"]
# What each listed skill has besides its examples: 6 kB of instructions, schemas, tests and a ladder.
BODY = "1. Check the order, 然后回复客户, and say what was found in plain words.\n" * 80
FIELDS = """\
owner: team
version: 1.0.0
side_effect: readonly
output_schema: {id: string, done: bool}
preconditions: [field_0 exists]
success_criteria: [id exists]
fallback_strategy: {retry: 2, human: true}
input_schema:
  type: object
  required: [field_0]
  properties:
""" + "".join(f"    field_{n}:\n      type: string\n      description: Field {n}\n" for n in range(5))


def rows(name):
    text = Path(os.environ["PLAIT_SHARED"], "data", "intents", name).read_text("utf-8")
    return [json.loads(line) for line in text.splitlines()]


def write_skill(root, name, intent, more="", body="Answer the request.\n"):
    """An intent has no description, so its name stands for one."""
    folder = root / "skills" / name
    folder.mkdir(parents=True)
    about = intent["intent"].replace("_", " ")
    (folder / "SKILL.md").write_text(f"---\nname: {name}\ndescription: {about}\n---\n{body}", "utf-8")
    examples = "".join(f"  - {json.dumps(text)}\n" for text in intent["examples"])
    (folder / "skill.yaml").write_text(f"domain: {intent['domain']}\nexamples:\n{examples}{more}")


def timed(root, *arguments):
    began = time.perf_counter()
    output = subprocess.run(
        [*PLAIT, *arguments, "--json"], cwd=root, check=True, stdout=subprocess.PIPE
    ).stdout
    return json.loads(output), time.perf_counter() - began


def matching(root, model):
    for intent in rows("intents.jsonl"):
        write_skill(root, intent["intent"].replace("_", "-"), intent)
    (root / "plait.yaml").write_text(f"skills: {{embedding: {model}}}\n")
    subprocess.run([*PLAIT, "fetch"], cwd=root, check=True, stdout=subprocess.DEVNULL)
    dev = rows("dev.jsonl")
    (root / "requests.txt").write_text("\n".join(row["text"] for row in dev), "utf-8")
    _, first = timed(root, "match", "hello")
    _, again = timed(root, "match", "hello")
    answers, whole = timed(root, "match", "--from", "requests.txt", "--top", "5")
    wanted = [row["intent"] and row["intent"].replace("_", "-") for row in dev]
    inside = [(name, answer) for name, answer in zip(wanted, answers, strict=True) if name]
    outside = [answer for name, answer in zip(wanted, answers, strict=True) if not name]
    right = statistics.mean(answer["skill"] == name for name, answer in inside)
    away = statistics.mean(answer["skill"] is None for answer in outside)
    five = statistics.mean(name in [one["skill"] for one in answer["matches"]] for name, answer in inside)
    acts = [answer["skill"] == name for name, answer in inside if answer["confidence"] >= 0.7]

    routing, names, times = Routing(root), list(Library(root).catalog.families), []
    for row in [dev[0], *dev[::5]]:
        began = time.perf_counter()
        routing.route({"text": row["text"], "skills": names}, model)
        times.append(1000 * (time.perf_counter() - began))
    each = statistics.mean(times[1:])
    return [
        Verdict("right, in scope", f"{right:.1%}", "at least 88%", right >= 0.88),
        Verdict("turned away, out of scope", f"{away:.0%}", "at least 80%", away >= 0.8),
        Verdict("right among the top five", f"{five:.1%}", "at least 98%", five >= 0.98),
        Verdict(
            "acted on, in scope", f"{len(acts) / len(inside):.1%}, of which {statistics.mean(acts):.1%} right"
        ),
        Verdict("a request in a run, mean", f"{each:.1f} ms", "under 10 ms", each < 10),
        Verdict("a request with --from, start-up included", f"{1000 * whole / len(dev):.1f} ms"),
        Verdict("plait skills match: first time, and again", f"{first:.1f} s, {again:.1f} s"),
    ]


def listing(root):
    intents = rows("intents.jsonl")
    for number in range(1000):
        write_skill(root, f"skill-{number}", intents[number % len(intents)], FIELDS, BODY)
    (root / "plait.yaml").touch()

    def listed(prepare):
        runs = []
        for _ in range(5):
            prepare()
            runs.append(timed(root, "list"))
        assert all(len(entries) == 1000 for entries, _ in runs)
        seconds = statistics.median(seconds for _, seconds in runs)
        return f"{seconds:.2f} s", "within 0.5 s", seconds < 0.5

    first = listed(lambda: shutil.rmtree(root / ".plait", ignore_errors=True))
    edited = listed(lambda: (root / "skills/skill-0/skill.yaml").write_text(f"owner: at {time.time()}"))
    return [
        Verdict("plait skills list, 1,000 skills, the first time", *first),
        Verdict("plait skills list, 1,000 skills, after an edit", *edited),
        Verdict("plait skills check, 1,000 skills", f"{timed(root, 'check')[1]:.2f} s"),
    ]


def main():
    with tempfile.TemporaryDirectory() as one, tempfile.TemporaryDirectory() as other:
        return report([*matching(Path(one), sys.argv[1] if sys.argv[1:] else MODEL), *listing(Path(other))])


if __name__ == "__main__":
    sys.exit(main())
