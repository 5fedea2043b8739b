"""Writes skills and scripted models into a bench's project, and reads what the models were asked."""

import json

from plait_engine.trace import Step


def add_skill(bench, name, nodes=None, outputs=None, **fields):
    """`name` may end in @version. With `nodes`, the skill is a workflow."""
    folder = bench.root / "skills" / name
    folder.mkdir(parents=True, exist_ok=True)
    fields = {"description": f"Does {name.partition('@')[0]}.", **fields}
    (folder / "skill.yaml").write_text(json.dumps(fields, ensure_ascii=False), "utf-8")
    if nodes is not None:
        workflow = {"id": "inner", "nodes": nodes} | ({"outputs": outputs} if outputs else {})
        (folder / "workflow.yaml").write_text(json.dumps({"workflow": workflow}), "utf-8")
    return folder


def calling(tool, name, **args):
    """The fields of a skill that is one call of a bench's tool."""
    return {"tool": tool, "args": {"name": name, **args}}


def tool(node_id, name, **args):
    return {"id": node_id, "type": "tool", "tool": name, "args": {"name": node_id, **args}}


def skill(node_id, name, **fields):
    return {"id": node_id, "type": "skill", "skill": name, **fields}


def script(bench, *replies, **skills):
    settings = {
        "providers": {"script": {"api": "scripted", "replies": replies, "delay": 0}},
        "models": {"default": {"provider": "script", "model": "scripted"}},
        "skills": {"embedding": "none", **skills},
    }
    (bench.root / "plait.yaml").write_text(json.dumps(settings, ensure_ascii=False), "utf-8")


def call(name, match=(), /, **args):
    return {"match": match, "calls": [{"name": name, "args": args}]}


def requests(bench, result, path, kind="model"):
    activity = bench.project.trace(result.run_id).spans[path].activity
    return [one.start.request for one in activity if isinstance(one, Step) and one.start.kind == kind]
