import json
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from plait_engine.document.tree import Document
from plait_resources.models.entries import Model, Provider
from plait_resources.settings import Settings, read_settings
from plait_resources.tools.entries import Server


def read(project=None, workflow=None):
    problems = []
    documents = [
        None if text is None else Document(text, file)
        for text, file in ((project, "plait.yaml"), (workflow, "flow.yaml"))
    ]
    return read_settings(*documents, problems), problems


def server(fields):
    return f"mcp:\n  servers:\n    s: {{{fields}}}"


@pytest.mark.parametrize(
    "text", [None, "", "# nothing\n", "providers:\nmodels:\nmcp:\n  servers:\n", "\ufeffmodels: {}\r\n"]
)
def test_empty_settings_are_fine(text):
    found, problems = read(text)
    assert (found.providers, found.models, found.mcp.servers, problems) == ({}, {}, {}, [])
    assert {"openai", "deepseek", "qwen", "openrouter", "ollama"} < set(found.provider_names())


def test_a_workflows_entries_win_by_name():
    found, problems = read(
        "models:\n  a: {provider: qwen, model: old, price: {input: 1, output: 2}}\n"
        "  b: {provider: qwen, model: kept}",
        "workflow: {}\nanything: 1\nmodels:\n  a: {provider: openai, model: new, fallback: b}",
    )
    assert not problems
    assert (found.models["a"].model, found.models["a"].price, found.models["a"].fallback) == (
        "new",
        None,
        ["b"],
    )
    assert found.models["b"].model == "kept"


def test_an_entry_changes_only_what_it_states_of_a_preset():
    found, _ = read("providers:\n  openai: {base_url: 'http://127.0.0.1:1/v1'}\n  qwen: {api_key: '${Q}'}")
    openai, qwen = found.provider("openai"), found.provider("qwen")
    assert (openai.base_url, openai.api_key) == ("http://127.0.0.1:1/v1", "${OPENAI_API_KEY}")
    assert (qwen.base_url, qwen.api_key) == ("https://dashscope.aliyuncs.com/compatible-mode/v1", "${Q}")


@pytest.mark.parametrize(
    ("text", "code", "line", "words"),
    [
        ("\nmodel: {}", "unknown-field", 2, "Did you mean 'models'?"),
        ("- a", "bad-value", 1, "must be a mapping"),
        ("\nproviders: [a]", "bad-value", 2, "must be a mapping"),
        ("mcp:\n  server: {}", "unknown-field", 2, "Did you mean 'servers'?"),
        ("providers:\n  p:", "missing-field", 2, "base_url"),
        ("providers:\n  p:\n    base_url: localhost:8080", "bad-value", 3, "not a URL"),
        ("providers:\n  p:\n    base_url: http://h:port", "bad-value", 3, "not a URL"),
        ("providers:\n  p:\n    base_url: http://h/v1/chat/completions", "bad-value", 3, "Remove that part"),
        ("providers:\n  openai:\n    api: claude", "bad-value", 3, "gemini, scripted"),
        ("providers:\n  gemini:\n    stream_options: false", "unknown-field", 3, "api: gemini"),
        ("providers:\n  openai:\n    api_key: ${env:KEY}", "bad-value", 3, "${NAME}"),
        ("providers:\n  openai:\n    delay: 1", "unknown-field", 3, "api: scripted"),
        ("providers:\n  p: {api: scripted}", "missing-field", 2, "replies"),
        (
            "providers:\n  p:\n    api: scripted\n    replies:\n      - match: a",
            "bad-value",
            5,
            "'text' or 'json'",
        ),
        ("providers:\n  p:\n    api: scripted\n    replies:\n      - txt: a", "unknown-field", 5, "'text'"),
        ("models:\n  m:\n    model: x\n    provider: deepsek", "unknown-provider", 4, "'deepseek'"),
        ("models:\n  m:\n    model: x\n    provider: qwen\n    fallback: [z]", "unknown-model", 5, "'z'"),
        ("models:\n  m: {model: x, provider: qwen, fallback: m}", "bad-value", 2, "its own fallback"),
        ("models:\n  m: {model: x, provider: qwen, price: {input: 1}}", "missing-field", 2, "output"),
        (server("type: stdio"), "missing-field", 3, "command"),
        (server("command: x"), "missing-field", 3, "stdio"),
        (server("type: streamable-http"), "missing-field", 3, "url"),
        (server("type: stdio, command: x, url: 'http://h'"), "unknown-field", 3, "stdio server"),
        (server("type: stdio, command: x, args: [8080]"), "bad-value", 3, "quotes"),
        (server("type: streamable-http, url: 'http://h', headers: {X-Team: 售后}"), "bad-value", 3, "ASCII"),
        ("mcp:\n  servers:\n    a.b: {type: stdio, command: x}", "bad-value", 3, "dot"),
    ],
)
def test_a_fault_is_reported_once_on_its_line(text, code, line, words):
    _, [problem] = read(text)
    assert (problem.code, problem.file, problem.line) == (code, "plait.yaml", line)
    assert words in problem.message


def test_a_broken_entry_is_never_replaced_by_the_one_beneath_it():
    found, problems = read(
        "models:\n  a: {provider: openai, model: x}\n  b: {provider: qwen, model: x}\n"
        "  c: {provider: qwen, model: x}",
        "providers:\n  openai: {base_url: nowhere}\nmodels:\n  b: {model: y}",
    )
    assert [problem.line for problem in problems] == [2, 4]
    assert "'providers.openai' in flow.yaml has errors" in found.model_problem("a", None)
    assert "'models.b' in flow.yaml has errors" in found.model_problem("b", None)
    assert found.model_problem("c", None) is None


def test_a_real_model_may_not_fall_back_to_a_scripted_one():
    found, [problem] = read(
        "providers:\n  demo: {api: scripted, replies: []}\nmodels:\n"
        "  fake: {provider: demo, model: x, fallback: [real]}\n"
        "  real: {provider: qwen, model: x, fallback: [fake]}"
    )
    assert (problem.code, problem.line) == ("scripted-fallback", 5)
    assert found.is_scripted("fake", None)
    assert found.is_scripted("any", "demo")
    assert not any(
        [found.is_scripted("real", None), found.is_scripted("fake", "qwen"), found.is_scripted("?", None)]
    )


@pytest.mark.parametrize(
    "text",
    [
        "providers:\n  qwen:\n    api_key: hunter2hunter2",
        "providers:\n  qwen:\n    base_url: https://me:hunter2@host/v1",
        "providers:\n  qwen:\n    headers: {X-Api-Key: hunter2}",
        server("type: streamable-http, url: 'https://host/mcp?key=hunter2'"),
        server("type: streamable-http, url: 'https://host', headers: {Authorization: Bearer hunter2}"),
        server("type: stdio, command: x, env: {GITHUB_PERSONAL_ACCESS_TOKEN: hunter2}"),
        server("type: stdio, command: x, env: {PGPASSWORD: hunter2}"),
        server("type: stdio, command: x, env: {DATABASE: 'postgres://me:hunter2@db/orders'}"),
        server("type: stdio, command: x, env: {ANYTHING: sk-hunter2hunter2hunter2hunter2}"),
        server("type: stdio, command: x, args: [--api-key, hunter2]"),
        server("type: stdio, command: x, args: [--token=hunter2]"),
        server("type: stdio, command: x, args: [--header, 'Authorization: Bearer hunter2']"),
    ],
)
def test_a_literal_secret_is_an_error_in_a_workflow_and_a_warning_in_the_project(text):
    (found, [warning]), (_, [error]) = read(text), read(None, text)
    assert (warning.severity, error.severity, error.code, error.line) == (
        "warning",
        "error",
        "literal-secret",
        3,
    )
    assert "${VAR}" in error.message
    assert "hunter2" not in f"{warning}{error}"
    assert found.providers or found.mcp.servers


@pytest.mark.parametrize(
    "text",
    [
        "providers:\n  ollama: {api_key: ollama}\n  qwen: {api_key: '${K}', base_url: 'https://me:${P}@${HOST}/v1'}",
        "providers:\n  demo: {api: scripted, replies: [{text: 'password: ${oops'}]}",
        server(
            "type: streamable-http, url: '${URL}', headers: {Authorization: 'Bearer ${T}', X-Team: orders}"
        ),
        server("type: stdio, command: x, env: {MAX_TOKENS: '900', TOKEN_FILE: ./t}"),
        server("type: stdio, command: x, env: {AUTHOR: Li, MONKEY: x, USE_AUTH: 'true'}"),
        server("type: stdio, command: x, args: [--token, '${T}', ./data, --no-auth, ./more]"),
    ],
)
def test_what_is_no_secret_passes(text):
    assert read(None, text)[1] == []


def test_problems_are_told_without_connecting():
    found, _ = read(
        "models:\n  default: {provider: qwen, model: x}\n" + server("type: stdio, command: absent")
    )
    assert [
        found.model_problem("default", None),
        found.model_problem("x", "openai"),
        found.tool_problem("s.x"),
    ] == [None] * 3
    assert "Did you mean 'default'?" in found.model_problem("defualt", None)
    assert "Did you mean 'openai'?" in found.model_problem("x", "OpenAI")
    assert "under 'models' in plait.yaml" in read()[0].model_problem("default", None)
    assert "use one of: s" in found.tool_problem("orders.list")
    assert "server.name" in found.tool_problem("list")


words = st.sampled_from([*Provider.model_fields, *Model.model_fields, *Server.model_fields, "json", "text"])
scalars = words | st.sampled_from(
    [None, True, 1, -1.5, "", "stdio", "scripted", "qwen", "a", "${", "http://[", "http://h"]
)
values = st.recursive(
    scalars,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(words, inner, max_size=4),
    max_leaves=6,
)


@settings(max_examples=100, derandomize=True, deadline=None)
@given(values)
def test_any_entry_is_either_kept_or_reported(entry):
    text = json.dumps(
        {"providers": {"a": entry}, "models": {"a": entry}, "mcp": {"servers": {"a": entry}}}, indent=1
    )
    found, problems = read(text)
    assert len(found.providers) + len(found.models) + len(found.mcp.servers) + len(problems) >= 3
    assert all(problem.line for problem in problems)


def test_every_field_is_documented():
    schema = Settings.model_json_schema()
    for section in (schema, *schema["$defs"].values()):
        assert all(field.get("description") for field in section["properties"].values())


def test_no_slow_library_is_imported_until_it_is_needed():
    code = "import sys, plait_resources.connections; print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True
    ).stdout.split()
    assert not {"httpx", "mcp", "anyio", "keyring", "dotenv", "jsonschema"} & set(loaded)
