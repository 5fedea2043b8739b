import re
import subprocess
import sys
from xml.etree import ElementTree

import pytest

from plait.history import History
from plait_engine.document.tree import Document
from support import shop_server
from support.examples import replace_in
from support.model_server import ModelServer

FLOW = """
    - {id: assess, type: llm, prompt: Is this a risk?, output_schema: json}
    - {id: risky, type: condition, if: "${assess.risk} > 0", then: review, else: fine}
    - {id: review, type: approval, message: Pay?, data: 20, then: pay}
    - {id: pay, type: tool, tool: shop.pay, side_effect: destructive, args: {amount: "${review.data}"}}
    - {id: fine, type: set, value: fine}
"""
CASES = """\
tests:
  - {name: 没有风险, answers: {assess: {reply: {risk: 0}}}}
  - {name: "a <wrong> one\\x07", answers: {assess: {reply: {risk: 0}}}, expect: {outputs: {fine: bad}}}
"""


def test_a_recorded_run_passes_with_its_servers_gone_and_fails_once_a_condition_is_flipped(
    command, monkeypatch
):
    monkeypatch.setenv("LOCAL_KEY", "the-key-4711")
    shop = {"type": "stdio", "command": "python", "args": [shop_server.__file__, "calls.jsonl"]}
    with ModelServer([{"text": '{"risk": 2}'}]) as server:
        command.configure(
            providers={"local": {"base_url": server.url, "api_key": "${LOCAL_KEY}"}},
            models={"default": {"provider": "local", "model": "small"}},
            mcp={"servers": {"shop": shop}},
        )
        run_id = command("run", command.write(FLOW), "--json").json["run_id"]
        assert command("approve", run_id, "review", "--json").json["status"] == "succeeded"
    monkeypatch.delenv("LOCAL_KEY")
    replace_in(command.root / "plait.yaml", '"command": "python"', '"command": "no-such-program"')

    saved = command("test", "--from-run", run_id[:6], "--name", "pays once approved", "--json").json
    assert (saved["file"], saved["passed"]) == ("tests.yaml", True)
    passed = command("test")
    assert passed.status == 0
    assert passed.out.splitlines() == [
        "flow.yaml:5: no test takes 'else' from risky",
        "flow.yaml:6: no test takes 'else' from review",
        "1 passed; 2 of 4 branches taken",
    ]
    assert command("test", "--all-branches").status == 1

    replace_in(command.root / "flow.yaml", "> 0", "<= 0")
    failed = command("test")
    assert failed.status == 1
    assert failed.out.splitlines()[:2] == [
        "FAILED tests.yaml:4: pays once approved",
        "  risky took 'else', and should take 'then'.",
    ]
    kept = command.root / failed.out.partition("timeline: plait ")[2].split()[0]
    assert History(command.root).open(kept)[0].spans["risky"].end.route == "else"
    assert (len(command.calls), len(server.requests), len(command("runs", "--json").json)) == (1, 1, 1)


def test_a_colleagues_exported_run_becomes_a_case(command):
    run_id = command("run", command.write("- {id: ok, type: approval, message: Go}"), "--json").json["run_id"]
    file = command("export-run", run_id, "--json").json["file"]
    assert command("test", "--from-run", file, "--json").json["passed"]
    assert "status: waiting" in (command.root / "tests.yaml").read_text()


def test_junit_and_json_tell_passes_failures_and_files_that_cannot_run(command):
    command.write(FLOW, "workflow.yaml")
    (command.root / "tests.yaml").write_text(CASES, "utf-8")
    (command.root / "gone.tests.yaml").write_text("tests: []")
    done = command("test", "--json", "--junit", "out/junit.xml")
    assert (done.status, [test["passed"] for test in done.json["tests"]]) == (2, [True, False])
    assert [problem["code"] for problem in done.json["diagnostics"]] == ["no-subject"]
    root = ElementTree.parse(command.root / "out/junit.xml").getroot()
    assert [root.get(name) for name in ("tests", "failures", "errors")] == ["3", "1", "1"]
    assert root.find(".//failure").get("message") == 'outputs.fine is "fine", and should be "bad".'
    assert command("test", "workflow.yaml", "-k", "风险").out == "1 passed\n"


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ((), "There are no tests here"),
        (("nowhere",), "no such file"),
        (("flow.yaml",), "There are no tests here"),
        (("--from-run", "abc"), "There is no run 'abc'"),
        (("--from-run", "abc", "--update"), "only saves a case"),
    ],
)
def test_bad_usage(command, arguments, words):
    command.write(FLOW)
    (command.root / "other").mkdir()
    (command.root / "other/tests.yaml").write_text("another: tool's")
    done = command("test", *arguments)
    assert done.status == 2 and words in done.err


def test_validate_reads_tests_and_skills_too(command):
    command.write(FLOW)
    (command.root / "tests.yaml").write_text("tests: [{nme: a}]")
    (command.root / "skills/look").mkdir(parents=True)
    (command.root / "skills/look/SKILL.md").write_text("---\nname: look\n---\n")

    def faulty(path):
        found = command("validate", path, "--json").json["diagnostics"]
        return {one["file"] for one in found if one["severity"] == "error"}

    assert faulty(".") == {"tests.yaml", "skills/look/SKILL.md"}
    assert faulty("skills/look/SKILL.md") == faulty("plait.yaml") == {"skills/look/SKILL.md"}


@pytest.mark.slow
def test_pytest_collects_the_same_files_and_no_other_tools(command):
    command.write(FLOW)
    (command.root / "tests.yaml").write_text(CASES, "utf-8")
    (command.root / "other").mkdir()
    (command.root / "other/tests.yaml").write_text("another: tool's")
    done = subprocess.run(
        [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider"], capture_output=True, text=True
    )
    assert "1 failed, 1 passed" in done.stdout and 'outputs.fine is "fine"' in done.stdout


def test_the_plugin_imports_next_to_nothing():
    script = "import sys, plait.testing.plugin; print(*sorted(sys.modules))"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert [name for name in loaded if name.startswith(("plait", "yaml"))] == [
        "plait",
        "plait.testing",
        "plait.testing.plugin",
    ]


def test_init_offers_a_ci_file_and_puts_it_at_the_top_of_the_repository(command):
    (command.root / ".git").mkdir()
    assert "plait init 我的 agents --ci" in command("init", "我的 agents", "--empty").out.replace("'", "")
    assert command("init", "我的 agents", "--ci").status == 0
    (file,) = (command.root / ".github/workflows").iterdir()
    job = Document(file.read_text("utf-8")).data["jobs"]["check"]
    assert job["defaults"]["run"]["working-directory"] == "我的 agents"
    commands = re.findall(r"^plait (\w+)", "\n".join(step.get("run", "") for step in job["steps"]), re.M)
    assert commands == ["validate", "test", "eval", "diff"]
    assert command("init", "我的 agents", "--ci").status == 2


def test_the_ci_file_installs_nothing_by_name(command):
    command("init", "new", "--empty", "--ci")
    steps = Document((command.root / "new/.github/workflows/plait.yml").read_text()).data["jobs"]["check"][
        "steps"
    ]
    script = 'python() { echo "$@"; }\n' + next(step["run"] for step in steps if step.get("id") == "install")

    def install(source):
        done = subprocess.run(
            ["bash", "-ec", script], env={"PLAIT_SOURCE": source}, capture_output=True, text=True
        )
        return done.returncode == 0 and done.stdout

    assert not (install("") or install("plait") or install("plait==1"))
    assert (
        install("git+https://git.example/plait@abc")
        == "-m pip install plait @ git+https://git.example/plait@abc\n"
    )
