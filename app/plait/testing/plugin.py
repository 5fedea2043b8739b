"""Lets pytest collect tests.yaml. It is loaded in every project, so it imports nothing until it meets one."""

from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pytest


def pytest_collect_file(file_path: Path, parent: "pytest.Collector") -> "pytest.Collector | None":
    if not file_path.name.lower().endswith(("tests.yaml", "tests.yml")):
        return None
    from plait.testing.places import is_ours

    if not is_ours(file_path):
        return None
    from plait.testing.collecting import CaseFile

    return CaseFile.from_parent(parent, path=file_path)
