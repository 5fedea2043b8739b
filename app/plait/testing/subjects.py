"""Loads what a file of tests is about."""

from collections.abc import Callable
from pathlib import Path

from plait.checking import Checked, check
from plait.folders import name_in
from plait.testing.places import TESTS_FILE, subject_of, tests_of
from plait_engine.errors import Invalid
from plait_engine.trace import Trace


def load_subject(root: Path, tests: Path, read: Callable[[str], str] | None = None) -> Checked:
    """Raises `Invalid` unless it can run. `read` gives a file's text by its path from the root."""
    subject = subject_of(tests)
    if subject is None:
        message = f"It is not clear what this tests. To test NAME.yaml beside it, name it NAME.{TESTS_FILE}."
        raise Invalid.because("no-subject", message, name_in(root, tests))
    checked = check(root, name_in(root, subject), read=read)
    checked.runnable()
    return checked


def tests_for_run(root: Path, trace: Trace) -> Path:
    """Where a case of this run belongs."""
    subject = root / trace.file
    if not subject.is_file():
        message = "The run's workflow is no longer in this file, so its test has no place. Run it again."
        raise Invalid.because("unreadable", message, trace.file)
    return tests_of(subject)
