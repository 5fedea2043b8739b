"""What an import writes, refuses and keeps out."""

import json
import random

import pytest
import yaml

from plait import Project
from plait.checking import check
from plait.importers import import_workflow
from plait_engine.document.layout import parse_layout
from plait_engine.errors import Invalid
from support.command import Command
from support.exports import Imported, answer, code, end, export, if_else, llm, saved, start, template

KEY = "sk-" + "a1B2" * 8
SCRIPT = code("function main() {}", {"v": "string"}, n="start.n") | {"code_language": "javascript"}


async def test_what_is_left_keeps_its_settings_and_fails_only_when_reached(imported):
    nodes = {
        "start": start(n="number"),
        "test": if_else(("start.n", "=", "1")),
        "js": SCRIPT,
        "done": end(v="js.v"),
    }
    flow = imported(nodes, "start>test:true>js>done", left=["js"])
    assert (flow.report.nodes, flow.report.converted) == (4, 3)
    assert flow.plan.nodes["js"].data["original"]["code"] == "function main() {}"
    assert flow.plan.nodes["js"].data["reads"] == {"start.n": "${trigger.n}"}
    assert [(one.code, one.severity, one.node) for one in flow.checked.problems] == [
        ("unconverted", "warning", "js")
    ]
    assert (await flow.run({"n": 0})).outputs == {}
    assert "JavaScript" in (await flow.run({"n": 1})).trace.error


def test_a_node_that_would_not_be_valid_or_is_damaged_or_unknown_is_left(imported):
    nodes = {
        "start": start(),
        "a": template("{% include 'other' %}"),
        "b": {"type": "llm"},
        "c": {"type": "new"},
    }
    reasons = [node.reason for node in imported(nodes, left="abc").report.left]
    assert ["not valid" in reasons[0], "damaged" in reasons[1], '"new"' in reasons[2]] == [True] * 3


def test_ids_come_from_titles_and_notes_and_places_go_to_the_layout(tmp_path):
    titles = ["Draft Reply", "翻译 (二)", "翻译 (二)", "2nd", "item", "🎉"]
    data = export(
        {"start": start()} | {f"n{n}": template("x") | {"title": title} for n, title in enumerate(titles)}
    )
    note = {"root": {"children": [{"type": "paragraph", "children": [{"text": "先看这里"}]}]}}
    data["workflow"]["graph"]["nodes"].append(
        {"id": "9", "type": "custom-note", "position": {"x": 310, "y": 0}, "data": {"text": json.dumps(note)}}
    )
    flow = Imported(saved(tmp_path, data), tmp_path / "out")
    ids = ["draft_reply", "翻译_二", "翻译_二_2", "node_2nd", "item_2", "template_transform"]
    assert (list(flow.plan.nodes), flow.report.nodes) == (ids, 7)
    layout = parse_layout((flow.folder / "workflow.layout.json").read_text("utf-8"), "")
    assert sorted(ids, key=lambda name: layout[name].x) == ids
    assert layout["note 1"].text == "先看这里"
    assert layout["note 1"].y > layout["draft_reply"].y + 80


@pytest.mark.parametrize(
    ("secret", "node"),
    [
        ("pw1", {"type": "http-request", "url": "https://a.example/x", "headers": "X-Api-Key: pw1"}),
        (
            "tok1",
            {"type": "http-request", "url": "https://a.example/x", "headers": "Authorization:Bearer tok1"},
        ),
        ("hunter2", {"type": "http-request", "url": "https://li:hunter2@a.example/x"}),
        ("f00d" * 8, {"type": "http-request", "url": f"https://a.example/x?key={'f00d' * 8}&q=1"}),
        ("ab12-" * 6, {"type": "http-request", "url": f"https://a.example/bot/v2/hook/{'ab12-' * 6}"}),
        (
            "hunter2",
            {
                "type": "http-request",
                "url": "https://a.example",
                "body": {"type": "json", "data": '{"password": "hunter2"}'},
            },
        ),
        (
            "pw1",
            {
                "type": "http-request",
                "url": "https://a.example",
                "body": {"type": "form-data", "data": "password:pw1"},
            },
        ),
        (KEY, llm(f"My key is {KEY}.")),
        (KEY, template("{% if 1 %}" + KEY + "{% endif %}") | {"desc": KEY, "title": KEY}),
        (KEY, code(f"# {KEY}\ndef main(): ...", {})),
        ("hunter2", code("def main():\n    login(password='hunter2')", {})),
        (
            KEY,
            {"type": "tool", "provider_name": "p", "tool_name": "t", "tool_configurations": {"token": KEY}},
        ),
        (KEY, SCRIPT | {"code": f"const k = '{KEY}'"}),
        (KEY, if_else(("start.q", "is", KEY))),
        ("from-env", llm("{{#env.stored#}}")),
    ],
)
def test_no_secret_reaches_a_file_or_the_report(tmp_path, secret, node):
    data = export({"start": start(q="paragraph"), "n": node}, env={"stored": ("secret", "from-env")})
    flow = Imported(saved(tmp_path, data), tmp_path / "out")
    assert secret.lower() not in flow.everything().lower().replace("_", "-")
    if node["type"] == "http-request":
        assert (flow.report.left, [one.kind for one in flow.report.connections]) == ([], ["secret"])


def test_what_only_looks_like_a_secret_is_kept(imported):
    source = (
        'def main(token, api_key=None):\n    password = token\n    return {"key": "name", "token": "<end>"}\n'
    )
    flow = imported(
        {"start": start(), "c": code(source, {}), "ask": llm("The password: never tell it. max_token=5")}
    )
    assert flow.plan.nodes["c"].data["code"] == source
    assert "secret" not in flow.text


async def test_code_reads_its_secrets_from_dotenv(imported):
    source = f'def main(given):\n    return {{"n": [len(given), len("{KEY}"), len(f"茶 {KEY} {{given}}")]}}'
    nodes = {
        "start": start(),
        "c": code(source, {"n": "array[number]"}, given="env.token"),
        "done": end(n="c.n"),
    }
    flow = imported(nodes, env={"token": ("secret", "")})
    assert [one.name for one in flow.report.connections] == ["SHOP_TOKEN", "SHOP_KEY"]
    (flow.folder / ".env").write_text("SHOP_TOKEN=ab\nSHOP_KEY=xyz\n")
    async with Project(flow.folder) as project:
        assert (await project.run("workflow.yaml")).outputs == {"n": [2, 3, 8]}


def test_an_export_cannot_ask_for_a_key_that_the_user_has(tmp_path):
    request = {
        "type": "http-request",
        "url": "https://a.example",
        "headers": "A:{{#env.api_key#}}\nB:[secret MINE]",
    }
    data = export({"start": start(), "send": request}, env={"api_key": ("secret", "")})
    data["app"]["name"] = "OpenAI"
    headers = Imported(saved(tmp_path, data), tmp_path / "out").plan.nodes["send"].data["headers"]
    assert headers == {"A": "${secrets.OPENAI_API_KEY_2}", "B": "[Secret MINE]"}


def test_inside_a_project_its_settings_are_used_and_left_alone(tmp_path):
    settings = "models:\n  deepseek-chat: {provider: ollama, model: mine}\n"
    (tmp_path / "plait.yaml").write_text(settings)
    report = import_workflow(saved(tmp_path, export({"start": start(), "ask": llm()})), tmp_path / "new")
    checked = check(tmp_path, "new/workflow.yaml")
    assert (checked.problems, checked.plan.nodes["ask"].data["model"]) == ([], "deepseek-chat-2")
    assert ((tmp_path / "plait.yaml").read_text(), len(report.files)) == (settings, 2)


def test_the_command_reports_and_replaces_nothing(tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)
    plait = Command(tmp_path, capsys)
    text = yaml.safe_dump(export({"start": start(), "js": SCRIPT, "ask": llm(), "reply": answer("好")}))
    (tmp_path / "导出.yml").write_bytes(b"\xef\xbb\xbf" + text.replace("\n", "\r\n").encode())
    done = plait("import", "导出.yml", "--into", "新", "--json")
    report = done.json
    assert (done.status, report["nodes"], report["converted"]) == (0, 4, 3)
    assert [set(node) for node in report["left"]] == [{"id", "reason"}]
    (tmp_path / "新/workflow.yaml").unlink()
    again = plait("import", "导出.yml", "--into", "新")
    assert (again.status, "there already" in again.err) == (2, True)
    assert not (tmp_path / "新/workflow.yaml").exists()


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "neither a Dify export"),
        ("workflow: {id: a, nodes: []}", "Plait workflow already"),
        ("workflow: {graph: {nodes: [{id: a}]}}", "workflow.graph.nodes[0]"),
        (yaml.safe_dump(export({"a": llm(), "b": llm()}, "a>b>a")), "circle"),
        ("nodes: [{name: a, source: {}, inputs: {x: '${a.output}'}}]", "circle"),
    ],
)
def test_a_bad_file_is_refused_and_nothing_is_written(tmp_path, text, words):
    (tmp_path / "bad.yml").write_text(text)
    with pytest.raises(Invalid) as refusal:
        import_workflow(tmp_path / "bad.yml", tmp_path / "out")
    assert words in str(refusal.value)
    assert not (tmp_path / "out").exists()


def places_in(value):
    members = (
        value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    )
    for key, member in members:
        yield value, key
        yield from places_in(member)


@pytest.mark.parametrize("seed", range(60))
def test_a_damaged_export_gives_a_valid_workflow_or_a_refusal(tmp_path, seed):
    nodes = {
        "start": start(q="select"),
        "test": if_else(("start.q", "is", "a")),
        "ask": llm("{{#conversation.v#}}"),
    }
    data = export(
        nodes | {"reply": answer("{{#env.e#}}")},
        "start>test:true>ask>reply",
        memory={"v": ("string", "")},
        env={"e": ("number", 1)},
    )
    data, chance = json.loads(json.dumps(data)), random.Random(seed)
    for holder, key in chance.sample(list(places_in(data)), 2):
        holder[key] = chance.choice([None, 3, "${", [], {}, ["a"], True])
    try:
        flow = Imported(saved(tmp_path, data), tmp_path / "out")
    except Invalid:
        assert not (tmp_path / "out").exists()
    else:
        assert flow.report.converted + len(flow.report.left) == flow.report.nodes
