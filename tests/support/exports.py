"""Writes small Dify exports, imports them, and runs the result on scripted answers."""

from itertools import pairwise

import yaml

from plait import Project
from plait.checking import check
from plait.importers import import_workflow
from plait.testing.cases import Case
from plait.testing.player import Player
from plait.testing.playing import play
from plait_engine.events import StepStarted

MODEL = {"provider": "langgenius/deepseek/deepseek", "name": "deepseek-chat", "completion_params": {}}


def start(**kinds):
    return {
        "type": "start",
        "variables": [{"variable": name, "type": kind, "required": True} for name, kind in kinds.items()],
    }


def named(variables):
    return [{"variable": name, "value_selector": path.split(".")} for name, path in variables.items()]


def end(**outputs):
    return {"type": "end", "outputs": named(outputs)}


def template(text, /, **variables):
    return {"type": "template-transform", "template": text, "variables": named(variables)}


def code(source, outputs, **variables):
    kinds = {name: {"type": kind} for name, kind in outputs.items()}
    return {"type": "code", "code": source, "outputs": kinds, "variables": named(variables)}


def llm(prompt="Hello", **more):
    return {"type": "llm", "model": MODEL, "prompt_template": [{"role": "user", "text": prompt}], **more}


def answer(text):
    return {"type": "answer", "answer": text}


def comparison(path, operator, value=""):
    return {"variable_selector": path.split("."), "comparison_operator": operator, "value": value}


def if_else(*tests):
    names = ["true", *(f"case{number}" for number in range(2, len(tests) + 1))]
    cases = [
        {"case_id": name, "conditions": [comparison(*test)]} for name, test in zip(names, tests, strict=True)
    ]
    return {"type": "if-else", "cases": cases}


def assigner(*items):
    """Each item is a variable, an operation and a value. A value that starts with @ names a variable."""

    def item(path, operation, value=None):
        is_variable = str(value).startswith("@")
        return {
            "variable_selector": path.split("."),
            "operation": operation,
            "input_type": "variable" if is_variable else "constant",
            "value": value[1:].split(".") if is_variable else value,
        }

    return {"type": "assigner", "version": "2", "items": [item(*one) for one in items]}


def export(nodes, edges=None, *, memory=None, env=None, version="0.5.0"):
    """`edges` is such as "a>b>c b:true>d", by default one chain. `outer/inner` is a node in a container."""
    listed = []
    for number, (path, data) in enumerate(nodes.items()):
        parent, _, name = path.rpartition("/")
        place = {"position": {"x": 300 * number, "y": 0}, "parentId": parent or None}
        listed.append({"id": name, "data": {"title": name, **data}, **place})
    wires = []
    for chain in (">".join(nodes) if edges is None else edges).split():
        stops = [stop.partition(":") for stop in chain.split(">")]
        for (source, _, handle), (target, *_) in pairwise(stops):
            wires.append({"source": source, "target": target, "sourceHandle": handle or "source"})

    def variables(given):
        return [
            {"name": name, "value_type": kind, "value": value}
            for name, (kind, value) in (given or {}).items()
        ]

    is_chat = any(data["type"] == "answer" for data in nodes.values())
    return {
        "app": {"name": "Shop", "mode": "advanced-chat" if is_chat else "workflow"},
        "kind": "app",
        "version": version,
        "workflow": {
            "graph": {"nodes": listed, "edges": wires},
            "conversation_variables": variables(memory),
            "environment_variables": variables(env),
        },
    }


def saved(folder, data):
    (file := folder / "export.yml").write_text(yaml.safe_dump(data, allow_unicode=True), "utf-8")
    return file


class Imported:
    def __init__(self, file, folder):
        self.folder, self.report = folder, import_workflow(file, folder)
        self.text = (folder / "workflow.yaml").read_text("utf-8")
        self.checked = check(folder, "workflow.yaml")
        self.plan = self.checked.runnable()

    def everything(self):
        return str(self.report) + "".join(path.read_text("utf-8") for path in self.folder.rglob("*.*"))

    async def run(self, inputs=None, /, *, live=False, **answers):
        """With `live`, code that only reads is really run."""
        script = Case.model_validate({"name": "case", "answers": answers}).answers
        async with Project(self.folder) as project:
            player = Player(self.checked, script, live=project.preparer(self.checked) if live else None)
            return Run(await play(player, inputs or {}))


class Run:
    def __init__(self, played):
        self.trace, self.events = played

    @property
    def outputs(self):
        assert self.trace.status == "succeeded", self.trace.error
        return self.trace.outputs

    @property
    def ran(self):
        return {
            path for path, span in self.trace.spans.items() if span.end and span.end.status == "succeeded"
        }

    def request(self, path):
        return next(
            event.request for event in self.events if type(event) is StepStarted and event.path == path
        )

    def messages(self, path):
        return [(turn["role"], turn["content"]) for turn in self.request(path)["messages"]]
