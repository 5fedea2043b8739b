"""New projects: empty, or an editable copy of the examples that come with Plait."""

import shutil
from importlib.resources import files
from pathlib import Path

from plait.folders import SETTINGS_FILE, ignore_secrets
from plait.testing.ci import add_ci_file, ci_file
from plait_engine.errors import Invalid
from plait_engine.language import tr

EMPTY_SETTINGS = """\
# Name a model here, and put its key in the environment or in a .env file beside this one.
# models:
#   default: {provider: deepseek, model: deepseek-chat}
"""


def empty_workflow(name: str) -> str:
    from plait_engine.document.edits import Set, edit
    from plait_engine.document.tree import Document

    return edit(Document("workflow:\n  id: new\n  nodes: []\n"), Set(("workflow", "id"), name)).text


def create_project(folder: Path, *, examples: bool = True, ci: bool = False) -> Path | None:
    """Gives the CI file, if any. Raises `Invalid`, having written nothing, if that would replace a file."""
    if ci:
        ci_file(folder)
    source = Path(str(files("plait_examples") / SETTINGS_FILE)).parent
    copies = [path.relative_to(source) for path in source.rglob("*") if path.is_file()] if examples else []
    copies = [path for path in copies if "__pycache__" not in path.parts]
    for name in (*copies, Path(SETTINGS_FILE)):
        if (folder / name).exists():
            raise Invalid.because(
                "exists", tr("This file is there already. Choose a new folder."), str(folder / name)
            )
    try:
        for name in copies:
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(source / name, folder / name)
        if not examples:
            folder.mkdir(parents=True, exist_ok=True)
            (folder / SETTINGS_FILE).write_text(EMPTY_SETTINGS, encoding="utf-8")
        ignore_secrets(folder)
    except OSError as problem:
        message = tr(
            "The project cannot be written here: {reason}. Choose another folder.", reason=problem.strerror
        )
        raise Invalid.because("unwritable", message, str(folder)) from None
    return add_ci_file(folder) if ci else None
