"""A bench whose runs can be saved as cases, and whose cases can be run."""

import json
from textwrap import dedent

from plait.testing.running import run_tests
from plait.testing.saving import save_run
from plait.testing.updating import update_tests
from plait_engine.document.tree import Document
from support.model_server import ModelServer


class Cases:
    def __init__(self, bench, server):
        self.bench, self.root, self.server = bench, bench.root, server
        self.file = self.root / "flow.tests.yaml"
        self.configure()

    def configure(self, **sections):
        model = {"provider": "local", "model": "small", "price": {"input": 1, "output": 2}}
        settings = {"providers": {"local": {"base_url": self.server.url}}, "models": {"default": model}}
        (self.root / "plait.yaml").write_text(json.dumps(settings | sections))

    def replies(self, *replies):
        """A text is given once. A mapping is as `ModelServer` takes it."""
        self.server.replies[:] = [{"text": r, "times": 1} if isinstance(r, str) else dict(r) for r in replies]

    async def save(self, result, name=None):
        """Gives the case as the file has it, having seen that it passes and calls nothing."""
        project, before = self.bench.project, (len(self.bench.calls), len(self.server.requests))
        trace = project.trace(result.run_id)
        saved = await save_run(trace, project.as_it_ran(trace), name)
        self.file = saved.path
        report = await run_tests(self.root, [saved.path], wanted=saved.name.__eq__)
        assert (report.problems, [one.why for one in report.results]) == ([], [""])
        assert (len(self.bench.calls), len(self.server.requests)) == before
        return next(case for case in self.data if case["name"] == saved.name)

    @property
    def text(self):
        return self.file.read_bytes().decode()

    @property
    def data(self):
        return Document(self.text).data["tests"]

    async def report(self):
        return await run_tests(self.root)

    async def why(self):
        report = await self.report()
        assert not report.problems
        return "\n".join(filter(None, (result.why for result in report.results)))

    async def by_hand(self, workflow, case):
        """Why one case fails. It is given without its name."""
        self.bench.write(workflow)
        lines = ["name: a case", *dedent(case).strip("\n").split("\n")]
        self.file.write_text("tests:\n  - " + "\n    ".join(lines) + "\n", "utf-8")
        return await self.why()

    def edit(self, old, new, name="flow.yaml"):
        text = (self.root / name).read_text("utf-8")
        assert old in text
        (self.root / name).write_text(text.replace(old, new), "utf-8")

    async def update(self):
        return await update_tests(self.bench.project, [self.file])


def cases_on(bench):
    with ModelServer([]) as server:
        yield Cases(bench, server)
