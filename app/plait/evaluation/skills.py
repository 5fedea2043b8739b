"""A skill's three kinds of eval, each as a small workflow around it."""

from pathlib import Path

from plait.folders import name_in
from plait_engine.values import Json

USUAL_SCORERS: dict[str | None, list[dict[str, Json]]] = {}


def workflow_for(root: Path, subject: Path, kind: str | None) -> tuple[str, dict[str, str]]:
    """The workflow file to run, and the text of any that is not on disk. Raises ValueError."""
    if kind:
        raise ValueError("'kind' is for a skill, and this is a workflow. Remove it.")
    return name_in(root, subject), {}
