"""Runs the examples in the docs: titled YAML blocks are files, and what is shown as output must match."""

import json
import re
import runpy
import shlex
from pathlib import Path

import pytest

DOCS = Path(__file__).parents[2] / "docs"
RUN_ID = "3f9c2a7be41d"


def timeless(text):
    return re.sub(
        r"<?[\d.]+ m?s\b|\d{4}-\d\d-\d\d [\d:]{8}", "TIME", re.sub(r"\b[0-9a-f]{12}\b", RUN_ID, text)
    )


@pytest.mark.parametrize(
    "page", ["workflows.md", "running.md", "python.md", "debugging.md", "routing.md", "running-skills.md"]
)
def test_the_examples_print_what_the_page_shows(command, capsys, page):
    compared, run_id = 0, ""
    for kind, title, body in re.findall(
        r'^```(\w+)(?: title="(.+?)")?\n(.*?)^```', (DOCS / page).read_text("utf-8"), re.M | re.S
    ):
        if kind == "yaml":
            (command.root / title).parent.mkdir(parents=True, exist_ok=True)
            (command.root / title).write_text(body, "utf-8")
        elif kind == "python":
            (command.root / "example.py").write_text(body, "utf-8")
            runpy.run_path("example.py")
        elif kind == "text":
            assert capsys.readouterr().out == body
            compared += 1
        for line, shown in re.findall(r"^\$ plait (.*)\n((?:[^$].*\n)*)", body, re.M):
            done = command(*shlex.split(line.replace(RUN_ID, run_id)))
            assert timeless(done.out + done.err) == timeless(shown)
            run_id = next(iter(re.findall(r"Run (\w+)", done.err)), run_id)
            compared += 1
    assert compared


def test_the_table_of_expressions_is_right(command):
    page = (DOCS / "workflows.md").read_text("utf-8")
    order = json.loads(re.search(r"Where `order` is `(.*)`", page)[1])
    written, shown = zip(*re.findall(r"^\| `([^`]*\$\{[^`]*)` \| `(.*?)` \|", page, re.M), strict=True)
    nodes = [{"id": "order", "type": "set", "value": order}, {"id": "all", "type": "set", "value": written}]
    assert command("run", command.write(nodes), "--json").json["outputs"]["all"] == list(
        map(json.loads, shown)
    )
    assert len(written) >= 10
