"""What a skill from elsewhere would be able to do, and where it reaches outside its own folder."""

import posixpath
import re
from collections.abc import Iterator, Mapping

from plait.skills.files import Content, nodes_in, workflows_in
from plait_engine.errors import Diagnostic, listed
from plait_engine.fields import id_list
from plait_engine.language import sayable, tr
from plait_engine.skills import Skill, level_name
from plait_engine.values import as_text, excerpt, to_json
from plait_resources.settings import SECTIONS

_NOT_YAML = sayable("Name a workflow's file NAME.yaml.")


def escapes(skill: Skill, contents: Mapping[str, Content]) -> Iterator[Diagnostic]:
    folder = skill.folder
    if skill.workflow and not skill.workflow.lower().endswith((".yaml", ".yml")):
        yield Diagnostic(code="outside", file=skill.file, message=tr(_NOT_YAML))
    for name, document in workflows_in(contents, folder):
        # Its own providers or servers could send the project's keys anywhere, or start any program.
        for section in (section for section in SECTIONS if section in document.data):
            message = tr(
                "An installed skill uses the project's settings. Remove '{section}' from its source.",
                section=section,
            )
            yield document.diagnostic((section,), "outside", message)
        for keys, node in nodes_in(document.data["workflow"]):
            starts = {"path": posixpath.dirname(f"{folder}/{name}"), "file": "", "python": "", "images": ""}
            for key, start in starts.items():
                for path in (one for one in _listed(node.get(key)) if isinstance(one, str)):
                    if key == "images" and re.match(r"\$\{|https?:|data:", path):
                        continue
                    file = posixpath.normpath(posixpath.join(start, path.replace("\\", "/")))
                    if not file.startswith(f"{folder}/") or file.removeprefix(f"{folder}/") not in contents:
                        message = tr(
                            "{path} is not one of this skill's files. Put it in its folder.",
                            path=excerpt(path),
                        )
                        yield document.diagnostic((*keys, key), "outside", message)
                    elif key == "path" and not file.lower().endswith((".yaml", ".yml")):
                        yield document.diagnostic((*keys, key), "outside", tr(_NOT_YAML))


def _listed(value: object) -> list[object]:
    found = id_list(value)
    return found if isinstance(found, list) else []


def abilities(skill: Skill, contents: Mapping[str, Content]) -> list[str]:
    """Sentences for whoever installs it."""
    tools, skills, said = [skill.tool, *skill.tools], [rung.skill for rung in skill.ladder], []
    for _, document in workflows_in(contents):
        for _, node in nodes_in(document.data["workflow"]):
            tools += map(as_text, (*_listed(node.get("tool")), *_listed(node.get("tools"))))
            skills += map(as_text, (*_listed(node.get("skill")), *_listed(node.get("skills"))))
            if node.get("type") == "code":
                said.append(tr("It runs Python code of its own on this machine."))
            elif node.get("type") == "http":
                said.append(tr("It sends requests to {url}.", url=excerpt(node.get("url"), 100)))
            if unasked := _listed(node.get("auto_approve")):
                said.append(
                    tr("It lets an agent call {names} without approval.", names=listed(map(as_text, unasked)))
                )
            secrets = re.findall(r"\bsecrets\.(\w+)", to_json(node))
            said += (tr("It reads the secret {secret}.", secret=secret) for secret in secrets)
    for what, names in (
        (sayable("It calls the tools {names}."), tools),
        (sayable("It uses the skills {names}."), skills),
        (sayable("It searches {names}."), skill.knowledge),
    ):
        if names := list(dict.fromkeys(filter(None, names))):
            said.append(tr(what, names=listed(names, 40)))
    if skill.side_effect:
        said.append(tr("It says that its side effect is {side_effect}.", side_effect=skill.side_effect))
    if skill.clearance:
        said.append(
            tr("It claims to be cleared for {clearance} data.", clearance=level_name(skill.clearance))
        )
    return list(dict.fromkeys(said))
