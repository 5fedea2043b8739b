"""What each converted node sends and gives."""

import json
import threading
from email import message_from_bytes
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import jinja2
import pytest

from plait import Project
from support.exports import MODEL, Imported, answer, code, end, llm, saved, start, template

HISTORY = [{"role": role, "content": f"{role} {turn}"} for turn in (1, 2) for role in ("user", "assistant")]


async def test_a_model_gets_its_prompts_a_window_of_the_history_and_then_the_question(imported):
    turns = [
        {
            "role": "system",
            "edition_type": "jinja2",
            "jinja2_text": "{% if who %}Serve {{ who }}.{% endif %}",
        },
        {"role": "user", "text": "It costs ${{#start.who#}} or ${x}."},
        {"role": "assistant", "text": "I see."},
    ]
    model = MODEL | {"completion_params": {"temperature": 0.3, "top_p": 0.5, "odd": 1}}
    ask = llm(
        model=model,
        prompt_template=turns,
        prompt_config={"jinja2_variables": [{"variable": "who", "value_selector": ["start", "who"]}]},
        memory={"window": {"enabled": True, "size": 1}, "query_prompt_template": "Q: {{#sys.query#}}"},
    )
    flow = imported({"start": start(who="text-input"), "ask": ask, "reply": answer("{{#ask.text#}}")})
    run = await flow.run({"who": "李", "message": "茶?", "history": HISTORY}, ask="好")
    assert [text for _, text in run.messages("ask")] == [
        *("Serve 李.", "It costs $李 or ${x}.", "I see.", "user 2", "assistant 2", "Q: 茶?")
    ]
    assert (run.outputs, run.request("ask")["temperature"]) == ({"answer": "好"}, 0.3)
    assert flow.checked.settings["workflow.yaml"].models["deepseek-chat"].parameters == {"top_p": 0.5}
    assert "DEEPSEEK_API_KEY" in flow.report.connections[0].how
    assert "odd" in flow.report.remarks[0].text


@pytest.mark.parametrize(
    "source",
    [
        "{{ text }}\n",
        "{{ n }}",
        "a\n  {% for row in rows %}\n  {{ row.name }}{{ row.absent }}\n  {% endfor %}\nb\n\n",
        "{# note #}\n{% for row in rows -%}\n {{ loop.index }}\n{%- endfor %}{{ unknown }} ${text}",
        "{% if rows[0].absent %}x{% else %}y{% endif %}\r\n{{ text | upper }}",
        "{% if n %}p {width: 9%}\n{% endif %}",
        "  indented\n\ttab {{ text }}\n \n",
        "{% raw %}\n{{ a.b }}\n{% endraw %}\n{{ n + 1 }}",
    ],
)
async def test_a_template_writes_what_plain_jinja_does(imported, source):
    values = {"text": "茶", "n": 3, "rows": [{"name": "a"}, {"name": "b"}]}
    nodes = {
        "start": start(),
        "c": code("def main(): ...", {"text": "string", "n": "number", "rows": "array[object]"}),
        "t": template(source, **{name: f"c.{name}" for name in values}),
        "done": end(text="t.output"),
    }
    run = await imported(nodes).run(c={"result": values})
    assert run.outputs == {"text": jinja2.Template(source).render(values)}


async def test_code_runs_with_its_variables_and_the_json_that_dify_lends_it(imported):
    source = "def main(text, top):\n    return {'n': json.loads(text)['n'] + top}"
    nodes = {
        "start": start(text="paragraph"),
        "c": code(source, {"n": "number"}, text="start.text", top="env.top"),
    }
    flow = imported(nodes | {"done": end(n="c.n")}, env={"top": ("number", 5)})
    assert (await flow.run({"text": '{"n": 2}'}, live=True)).outputs == {"n": 7}


def test_code_that_may_reach_outside_is_a_write_and_names_its_packages(imported):
    flow = imported({"start": start(), "c": code("import requests\ndef main(): ...", {})})
    assert "side_effect" not in flow.plan.nodes["c"].data
    assert [(one.kind, one.name) for one in flow.report.connections] == [("package", "requests")]


async def test_an_extractor_gives_empty_values_for_what_it_did_not_find(imported):
    parameters = [{"name": "city", "type": "string", "required": True}, {"name": "days", "type": "number"}]
    extractor = {
        "type": "parameter-extractor",
        "model": MODEL,
        "query": ["start", "q"],
        "parameters": parameters,
    }
    done = end(city="x.city", days="x.days", ok="x.__is_success")
    flow = imported({"start": start(q="paragraph"), "x": extractor, "done": done})
    assert (await flow.run({"q": "…"}, x={"reply": {"city": "杭州"}})).outputs == {
        "city": "杭州",
        "days": 0,
        "ok": 1,
    }
    assert (await flow.run({"q": "…"}, x="no idea")).outputs == {"city": "", "days": 0, "ok": 0}


async def test_a_classifier_takes_its_class_or_else_the_first(imported):
    classes = [{"id": "1", "name": "售后"}, {"id": "2", "name": "default"}]
    sort = {
        "type": "question-classifier",
        "model": MODEL,
        "classes": classes,
        "query_variable_selector": ["sys", "query"],
    }
    nodes = {
        "start": start(),
        "sort": sort,
        "a": answer("A {{#sort.class_name#}}"),
        "b": answer("B {{#sort.class_name#}}"),
    }
    flow = imported(nodes, "start>sort:1>a sort:2>b")
    for choice, expected in (("class_2", "B default"), ("售后", "A 售后"), ("default", "A 售后")):
        run = await flow.run({"message": "?"}, sort={"reply": {"choice": choice, "confidence": 0.1}})
        assert run.outputs == {"answer": expected}


async def test_knowledge_reaches_a_prompt_and_a_template_in_the_shape_that_each_expects(imported):
    nodes = {
        "start": start(q="paragraph"),
        "find": {
            "type": "knowledge-retrieval",
            "dataset_ids": ["ab-12"],
            "query_variable_selector": ["start", "q"],
        },
        "ask": llm("Use {{#context#}}", context={"enabled": True, "variable_selector": ["find", "result"]}),
        "best": template("{{ r[0].title }}: {{ r[0].content }}", r="find.result"),
        "done": end(best="best.output"),
    }
    flow = imported(nodes)
    run = await flow.run(
        {"q": "茶"}, find={"result": {"chunks": [{"source": "a.md", "text": "七天"}]}}, ask="ok"
    )
    assert run.outputs == {"best": "a.md: 七天"}
    assert "七天" in run.messages("ask")[0][1]
    assert "knowledge/dataset_ab12" in flow.report.connections[0].how


async def test_a_list_is_filtered_sorted_and_cut(imported):
    operator = {
        "type": "list-operator",
        "variable": ["c", "v"],
        "filter_by": {
            "enabled": True,
            "conditions": [{"comparison_operator": ">", "value": "{{#start.n#}}"}],
        },
        "order_by": {"enabled": True, "value": "desc"},
        "limit": {"enabled": True, "size": 2},
    }
    nodes = {
        "start": start(n="number"),
        "c": code("def main(): ...", {"v": "array[number]"}),
        "pick": operator,
    }
    flow = imported(nodes | {"done": end(all="pick.result", last="pick.last_record")})
    for least, expected in ((1, {"all": [9, 4], "last": 4}), (9, {"all": [], "last": None})):
        assert (
            await flow.run({"n": least}, c={"result": {"v": [4, 1, 9, 3]}}, live=True)
        ).outputs == expected


async def test_documents_are_picked_from_the_files_and_read(imported):
    of_type = {"key": "type", "comparison_operator": "in", "value": ["document"]}
    test = {"variable_selector": ["sys", "files"], "comparison_operator": "contains"}
    nodes = {
        "start": start(),
        "any": {
            "type": "if-else",
            "conditions": [test | {"sub_variable_condition": {"conditions": [of_type]}}],
        },
        "pick": {
            "type": "list-operator",
            "variable": ["sys", "files"],
            "filter_by": {"enabled": True, "conditions": [of_type]},
        },
        "read": {"type": "document-extractor", "variable_selector": ["pick", "first_record"]},
        "reply": answer("{{#read.text#}}"),
    }
    flow = imported(nodes, "start>any:true>pick>read>reply")
    (flow.folder / "价格.csv").write_text("name,price\n茶壶,80\n", "utf-8")
    run = await flow.run({"message": "", "files": ["a.png", "价格.csv"]}, live=True)
    assert all(word in run.outputs["answer"] for word in ("price", "茶壶", "80"))
    assert (await flow.run({"message": "", "files": ["a.png"]}, live=True)).outputs == {"answer": ""}
    assert (
        "outside the project"
        in (await flow.run({"message": "", "files": ["../export.yml"]}, live=True)).trace.error
    )


async def test_a_plugin_s_tool_needs_a_server_and_the_clock_does_not(imported):
    search = {
        "type": "tool",
        "provider_name": "langgenius/tavily/tavily",
        "tool_name": "search",
        "tool_configurations": {"depth": 2, "unset": None},
        "tool_parameters": {"q": {"type": "mixed", "value": "{{#now.text#}} news"}},
    }
    now = {
        "type": "tool",
        "provider_name": "time",
        "tool_name": "current_time",
        "tool_configurations": {"format": "%Y"},
    }
    flow = imported(
        {"start": start(), "now": now, "find": search, "done": end(text="find.text", json="find.json")}
    )
    run = await flow.run(
        now_now={"result": {"iso": "2027-01-04T00:00:00+00:00"}}, find={"result": {"a": 1}}, live=True
    )
    assert run.request("find") == {"tool": "tavily.search", "args": {"depth": 2, "q": "2027 news"}}
    assert run.outputs == {"text": '{"a": 1}', "json": [{"a": 1}]}
    wrapped = await flow.run(
        now_now={"result": {"iso": "2027-01-04"}}, find={"result": {"result": "茶"}}, live=True
    )
    assert wrapped.outputs["text"] == "茶"
    assert [(one.name, "search(depth, q)" in one.how) for one in flow.report.connections] == [
        ("tavily", True)
    ]


async def test_an_app_without_a_graph_gets_one(tmp_path):
    settings = {
        "model": MODEL,
        "pre_prompt": "Speak {{language}}.",
        "user_input_form": [{"select": {"variable": "language", "options": ["中文"], "required": True}}],
        "agent_mode": {"tools": [{"provider_name": "time", "tool_name": "current_time", "enabled": True}]},
    }
    for mode in ("chat", "agent-chat"):
        flow = Imported(
            saved(tmp_path, {"app": {"name": "助手", "mode": mode}, "model_config": settings}),
            tmp_path / mode,
        )
        run = await flow.run({"language": "中文", "message": "hi", "history": HISTORY}, reply="你好")
        assert (run.outputs, flow.report.left) == ({"answer": "你好"}, [])
        assert flow.plan.nodes["reply"].data["system"] == "Speak ${trigger.language}."


@pytest.fixture
def server():
    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            made.seen.append((self.path, self.headers, self.rfile.read(int(self.headers["Content-Length"]))))
            self.send_response(404)
            self.send_header("Content-Type", "application/json")
            self.end_headers()
            self.wfile.write(b'{"gone": true}')

        def log_message(self, *_):
            pass

    made = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    made.seen = []
    threading.Thread(target=made.serve_forever, args=(0.01,), daemon=True).start()
    yield made
    made.shutdown()
    made.server_close()


def parts_of(headers, body):
    message = message_from_bytes(f"Content-Type: {headers['Content-Type']}\r\n\r\n".encode() + body)
    return {
        part.get_param("name", header="content-disposition"): part.get_payload()
        for part in message.get_payload()
    }


@pytest.mark.parametrize(
    ("kind", "data", "read", "expected"),
    [
        (
            "json",
            [{"value": '{"q": "{{#start.q#}}", "n": 1}'}],
            lambda _, body: json.loads(body),
            {"q": 'a "b"', "n": 1},
        ),
        (
            "json",
            '{"q": "x {{#start.q#}}", "list": {{#start.list#}}, "n": {{#start.n#}}}',
            lambda _, body: json.loads(body),
            {"q": 'x a "b"', "list": [1], "n": 2},
        ),
        ("json", "{{#start.list#}}", lambda _, body: json.loads(body), [1]),
        ("raw-text", [{"value": "{{#start.q#}}!"}], lambda _, body: body, b'a "b"!'),
        ("x-www-form-urlencoded", "q:{{#start.q#}}", lambda _, body: body, b"q=a%20%22b%22"),
        ("form-data", [{"key": "q", "type": "text", "value": "{{#start.q#}}"}], parts_of, {"q": 'a "b"'}),
    ],
)
async def test_a_request_is_sent_as_dify_would_and_an_error_status_is_a_value(
    imported, server, kind, data, read, expected
):
    request = {
        "type": "http-request",
        "method": "post",
        "url": "{{#env.base#}}/orders",
        "params": "a:1\na: {{#start.n#}}",
        "headers": "X-Shop: tea",
        "authorization": {"type": "api-key", "config": {"type": "basic", "api_key": "li:pw"}},
        "body": {"type": kind, "data": data},
    }
    nodes = {"start": start(q="paragraph", list="paragraph", n="number"), "send": request}
    base = ("string", f"http://127.0.0.1:{server.server_port}")
    flow = imported(nodes | {"done": end(status="send.status_code", body="send.body")}, env={"base": base})
    [secret] = flow.report.connections
    (flow.folder / ".env").write_text(f"{secret.name}=li:pw\n")
    async with Project(flow.folder) as project:
        result = await project.run("workflow.yaml", {"q": 'a "b"', "list": "[1]", "n": 2})
    assert result.outputs == {"status": 404, "body": '{"gone": true}'}
    [(path, headers, body)] = server.seen
    assert (path, headers["X-Shop"], headers["Authorization"]) == ("/orders?a=1&a=2", "tea", "Basic bGk6cHc=")
    assert read(headers, body) == expected
