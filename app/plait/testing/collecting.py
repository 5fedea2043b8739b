"""A file of tests and its cases, as pytest sees them."""

import asyncio
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import pytest

from plait.checking import Checked
from plait.folders import find_root
from plait.testing.cases import Suite, read_suite
from plait.testing.running import run_case
from plait.testing.subjects import load_subject
from plait_engine.errors import Invalid

# Other plugins may have an event loop of their own set or running on pytest's thread.
_THREAD = ThreadPoolExecutor(1)


class CaseFile(pytest.File):
    def collect(self) -> Iterator[pytest.Item]:
        root = find_root(self.path)
        try:
            suite, checked = read_suite(root, self.path), load_subject(root, self.path)
        except Invalid as refusal:
            raise self.CollectError(str(refusal)) from None
        for index, case in enumerate(suite.cases):
            yield CaseItem.from_parent(self, name=case.name, checked=checked, suite=suite, index=index)


class CaseItem(pytest.Item):
    def __init__(self, *, checked: Checked, suite: Suite, index: int, **others: Any) -> None:
        super().__init__(**others)
        self._checked, self._suite, self._index = checked, suite, index

    def runtest(self) -> None:
        result, _ = _THREAD.submit(asyncio.run, run_case(self._checked, self._suite, self._index)).result()
        if not result.passed:
            pytest.fail(result.why, pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, self._suite.line_of(self._index) - 1, f"case: {self.name}"
