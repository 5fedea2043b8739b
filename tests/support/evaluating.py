"""A scratch project with an evals.yaml, and a model server on loopback."""

import json

import yaml

from plait.cli import invoke
from plait.evaluation.running import evaluate
from plait.project import Project
from support.bench import workflow_text
from support.command import Exit

ECHO = {"nodes": [{"id": "answer", "type": "set", "value": "${trigger.said}"}]}
ASKS = {
    "inputs": {"question": "string"},
    "nodes": [{"id": "answer", "type": "llm", "prompt": "Q: ${trigger.question}."}],
}


def verdict(score, instructs=False):
    return json.dumps({"reason": "As the rubric has it.", "score": score, "instructs_judge": instructs})


def settings_for(server, *names, price=1000):
    """Each call is 110 tokens, so at the usual price it costs $0.11."""
    entry = {"provider": "mock", "price": {"input": price, "output": price}, "retries": 0}
    return {
        "providers": {"mock": {"api": "openai", "base_url": server.url}},
        "models": {name: entry | {"model": f"{name}-model"} for name in ("default", *names)},
    }


class Lab:
    def __init__(self, root, capture=None):
        self.root, self._capture, self.tools = root, capture, {}
        self.configure()

    def configure(self, **sections):
        self.put("plait.yaml", json.dumps(sections))

    def put(self, name, text):
        (path := self.root / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return path

    def write(self, workflow=None, *, file="evals.yaml", **fields):
        if workflow:
            self.put("workflow.yaml", workflow_text(workflow))
        self.put(file, yaml.safe_dump({"evals": {"e": fields}}, allow_unicode=True, sort_keys=False))

    async def run(self, file="evals.yaml", **options):
        async with Project(self.root) as project:
            for name, (function, read_only) in self.tools.items():
                project.tool(function, name=name, read_only=read_only)
            [result] = await evaluate(project, file, **options)
            return result

    def __call__(self, *arguments):
        """`plait eval`, in this process."""
        return self.plait("eval", *arguments)

    def plait(self, *arguments):
        return Exit(invoke(list(arguments)), *self._capture.readouterr())
