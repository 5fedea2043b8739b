"""Which file holds whose tests."""

import os
import re
from collections.abc import Iterator
from itertools import takewhile
from pathlib import Path

from plait.folders import _NOT_OURS, workflow_files

TESTS_FILE = "tests.yaml"
# Starts the id of a case's run. No run in a journal has such an id.
TESTED = "tested"
_SKILL_FILES = ("skill.yaml", "skill.yml", "skill.md")
_NAME = re.compile(r"(?:(.+)\.)?tests\.ya?ml", re.IGNORECASE)


def is_tests_file(path: Path) -> bool:
    return _NAME.fullmatch(path.name) is not None


def _workflows_in(folder: Path) -> list[Path]:
    own = takewhile(lambda path: path.parent == folder, workflow_files(folder))
    return [path for path in own if not is_tests_file(path)]


def subject_of(tests: Path) -> Path | None:
    """NAME.yaml for NAME.tests.yaml. For tests.yaml: the folder's skill, workflow.yaml or only workflow."""
    named, folder = _NAME.fullmatch(tests.name), tests.parent
    if named is None or not folder.is_dir():
        return None
    beside = {path.name.lower(): path for path in folder.iterdir()}
    stem = (named[1] or "workflow").lower()
    for name in (*(() if named[1] else _SKILL_FILES), f"{stem}.yaml", f"{stem}.yml"):
        if name in beside:
            return beside[name]
    workflows = [] if named[1] else _workflows_in(folder)
    return workflows[0] if len(workflows) == 1 else None


def tests_of(subject: Path) -> Path:
    """Where the tests of a workflow or a skill are, or would go."""
    folder = subject.parent
    usual = subject_of(folder / TESTS_FILE)
    if (
        usual
        and usual.name.lower() in _SKILL_FILES
        and subject.name.lower() in (*_SKILL_FILES, "workflow.yaml")
    ):
        subject = usual
    there = sorted(filter(is_tests_file, folder.iterdir())) if folder.is_dir() else []
    own = (path for path in there if subject_of(path) == subject)
    return next(own, folder / (TESTS_FILE if usual == subject else f"{subject.stem}.{TESTS_FILE}"))


def tests_under(folder: Path) -> Iterator[Path]:
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(name for name in folders if not name.startswith(".") and name not in _NOT_OURS)
        yield from filter(is_ours, (Path(parent, name) for name in sorted(names) if _NAME.fullmatch(name)))


def is_ours(path: Path) -> bool:
    """Other tools have files of these names too, so one must stand beside a workflow or a skill."""
    if not is_tests_file(path):
        return False
    subject = subject_of(path)
    is_skill = subject and (subject.name.lower() in _SKILL_FILES or "skills" in subject.parts)
    return bool(is_skill or _workflows_in(path.parent))
