import json
import re

import pytest

from support.examples import SCRIPTED_LINE, copy_examples, plait, replace_in
from support.model_server import ModelServer


@pytest.fixture
def examples(tmp_path):
    return copy_examples(tmp_path)


def test_no_example_has_even_a_warning(examples):
    assert plait(examples, "validate", ".") == {"diagnostics": []}


def test_the_requirement_review_runs_on_replies_marked_as_scripted(examples):
    run = plait(examples, "run", "req_review/workflow.yaml")
    assert "连续输错五次" in run["outputs"]["result"]
    assert run["nodes"]["skip_test"] == "skipped"
    assert run["scripted"] == ["parse", "generate", "test"]


def test_another_story_gets_no_scripted_reply_but_the_way_to_a_real_model(examples):
    run = plait(examples, "run", "req_review/workflow.yaml", "-i", "user_story=导出报表", status=1)
    assert "To connect a real model" in run["error"]


def test_the_change_that_the_comment_shows_connects_a_model(examples, monkeypatch):
    monkeypatch.delenv("DEEPSEEK_API_KEY", raising=False)
    settings = examples / "plait.yaml"
    [line] = re.findall(r"#.*(default: \{.*\})", settings.read_text("utf-8"))
    replace_in(settings, SCRIPTED_LINE, line)
    (examples / ".env").write_text("DEEPSEEK_API_KEY=key-of-the-test\n")
    with ModelServer([{"text": '{"requirements": ["导出"], "risks": []}'}]) as server:
        replace_in(settings, "providers:\n", f"providers:\n  deepseek: {{base_url: {server.url}}}\n")
        run = plait(examples, "run", "req_review/workflow.yaml", "-i", "user_story=导出报表")
    assert run["outputs"] == {"requirements": ["导出"], "result": "未发现风险。"}
    assert server.received[0]["headers"]["Authorization"] == "Bearer key-of-the-test"


def test_the_code_review_merges_two_reviewers_and_the_linter(examples):
    run = plait(examples, "run", "code_review/workflow.yaml")
    assert run["outputs"]["report"].endswith("Verdict: request changes.")
    spans = {span["path"]: span for span in plait(examples, "trace", run["run_id"])["spans"]}
    assert spans["reviews/lint"]["output"]["problems"] == [
        "Line 1: os is imported and never used",
        "Line 7: a bare except hides every error",
    ]


def test_the_refund_pays_only_what_a_person_approved(examples):
    ledger = examples / ".plait" / "demo-refunds.jsonl"
    rejected, approved = (plait(examples, "run", "refund/workflow.yaml", status=3) for _ in range(2))
    assert plait(examples, "reject", rejected["run_id"], "each_item[0]/review")["outputs"] == {"refunds": []}
    assert not ledger.exists()
    run = plait(examples, "approve", approved["run_id"], "each_item[0]/review", "--data", '{"amount": 200}')
    payment = {"order_id": "A1001", "sku": "POT-7", "amount": 200}
    assert run["outputs"] == {"refunds": [payment]}
    assert json.loads(ledger.read_text("utf-8")) == payment


def test_every_example_has_tests_that_pass_and_take_every_branch(examples):
    report = plait(examples, "test", "--all-branches")
    tested = {test["file"].rpartition("/")[0] for test in report["tests"]}
    subjects = (*examples.rglob("workflow.yaml"), *examples.rglob("SKILL.md"), *examples.rglob("skill.yaml"))
    assert tested == {path.parent.relative_to(examples).as_posix() for path in subjects}
