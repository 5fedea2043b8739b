"""Dify's chatbots, agents and text generators have settings in place of a graph. This gives them one."""

import re
from itertools import pairwise

from plait_engine.values import Json

_START = "start"


def as_graph(export: Json) -> Json:
    settings, mode = export["model_config"], export["app"]["mode"]
    variables = [
        {**field, "type": kind}
        for entry in settings.get("user_input_form") or ()
        for kind, field in entry.items()
    ]
    names = {field["variable"] for field in variables}

    def text(prompt: Json) -> str:
        def reference(found: re.Match[str]) -> str:
            return f"{{{{#{_START}.{found[1]}#}}}}" if found[1] in names else found[0]

        return re.sub(
            r"\{\{(\w+)\}\}", reference, str(prompt or "").replace("{{#query#}}", "{{#sys.query#}}")
        )

    is_chat = mode != "completion"
    turns = [{"role": "system" if is_chat else "user", "text": text(settings.get("pre_prompt"))}]
    if settings.get("prompt_type") == "advanced":
        written = (settings.get("chat_prompt_config") or {}).get("prompt")
        written = written or [{"role": "user", **settings["completion_prompt_config"]["prompt"]}]
        turns = [{"role": turn["role"], "text": text(turn["text"])} for turn in written]
    nodes: dict[str, Json] = {_START: {"type": "start", "variables": variables}}
    reply = {
        "type": "llm",
        "model": settings["model"],
        "prompt_template": turns,
        "memory": is_chat and {"window": {}},
        "vision": {"enabled": True},
    }
    search = settings.get("dataset_configs") or {}
    datasets = [one["dataset"] for one in (search.get("datasets") or {}).get("datasets") or ()]
    if ids := [one["id"] for one in datasets if one.get("enabled", True)]:
        query = ["sys", "query"] if is_chat else [_START, settings.get("dataset_query_variable")]
        nodes["search"] = {
            "type": "knowledge-retrieval",
            "dataset_ids": ids,
            "query_variable_selector": query,
        }
        nodes["search"]["multiple_retrieval_config"] = search
        reply["context"] = {"enabled": True, "variable_selector": ["search", "result"]}
        if "{{#context#}}" not in str(turns):
            turns[0]["text"] += (
                "\n\nUse what follows where it helps, and say so if you do not know.\n\n{{#context#}}"
            )
    if mode == "agent-chat":
        agent = settings.get("agent_mode") or {}
        given = {
            "model": settings["model"],
            "instruction": turns[0]["text"].replace("{{#context#}}", "{{#search.text#}}"),
            "query": "{{#sys.query#}}",
            "tools": [
                tool | {"parameters": tool.get("tool_parameters")} for tool in agent.get("tools") or ()
            ],
            "maximum_iterations": agent.get("max_iteration") or 5,
        }
        reply = {"type": "agent", "agent_strategy_name": "function_calling", "memory": reply["memory"]}
        reply["agent_parameters"] = {name: {"value": value} for name, value in given.items()}
    nodes |= {"reply": reply, "answer": {"type": "answer", "answer": "{{#reply.text#}}"}}
    graph = {
        "nodes": [{"id": name, "data": {"title": name, **data}} for name, data in nodes.items()],
        "edges": [{"source": source, "target": target} for source, target in pairwise(nodes)],
    }
    app = export["app"] | {"mode": "advanced-chat" if is_chat else "workflow"}
    return {"app": app, "workflow": {"graph": graph, "features": settings}}
