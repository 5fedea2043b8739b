"""Writes skills as people keep them: a SKILL.md, with a skill.yaml and other files beside it."""

import json


def write_skill(root, folder, description="Does one thing.", body="Do it.", files=None, **fields):
    """`folder` is under `root`/skills, and may end in @version."""
    path = root / "skills" / folder
    path.mkdir(parents=True, exist_ok=True)
    name = path.name.partition("@")[0]
    (path / "SKILL.md").write_text(f"---\nname: {name}\ndescription: {description}\n---\n{body}\n", "utf-8")
    if fields:
        lines = (f"{key}: {json.dumps(value, ensure_ascii=False)}\n" for key, value in fields.items())
        (path / "skill.yaml").write_text("".join(lines), "utf-8")
    for file, content in (files or {}).items():
        (path / file).parent.mkdir(parents=True, exist_ok=True)
        (path / file).write_text(content if isinstance(content, str) else json.dumps(content), "utf-8")
    return path


def workflow(*nodes, **fields):
    return {"workflow": {"id": "inner", "nodes": nodes, **fields}}


def saying(value):
    """The files of a skill whose workflow gives `{"said": value}`."""
    return {"workflow.yaml": workflow({"id": "said", "type": "set", "value": value})}
