"""Commands that work on files and run nothing."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated

import typer

from plait.cli.output import AsJson, from_here, print_json, say
from plait.folders import find_root, name_in, workflow_files
from plait_engine.errors import Diagnostic, Invalid, suggest


def open_editor(
    path: Annotated[Path | None, typer.Argument(help="A project or a workflow file.")] = None,
) -> int:
    """Open the editor. The word `open` may be left out."""
    if path is not None and not path.exists():
        from plait.cli import HOMES

        mend = suggest(str(path), HOMES, "Check the path, or make a project there with `plait init`.")
        raise Invalid.because("unreadable", f"There is no such file, folder or command. {mend}", str(path))
    from plait.editor.launch import launch

    return launch(path)


def validate(
    paths: Annotated[list[Path], typer.Argument(help="Workflow files, or folders of them.")],
    as_json: AsJson = False,
) -> int:
    """Check workflows without connecting to anything."""
    from plait.checking import check
    from plait.wording import count

    problems: list[Diagnostic] = []
    files = []
    for path in paths:
        found = list(workflow_files(path)) if path.is_dir() else [path]
        files += found
        if not found:
            message = "This folder holds no workflow. Name a YAML file that has a 'workflow:' section."
            problems.append(Diagnostic(code="unreadable", file=str(path), message=message))
    for file in files:
        root = find_root(file)
        problems += from_here(root, check(root, name_in(root, file)).problems)
    problems = list(dict.fromkeys(problems))
    errors = sum(problem.severity == "error" for problem in problems)
    if as_json:
        print_json({"diagnostics": problems})
    else:
        tally = (
            f"{count(errors, 'error')}, {count(len(problems) - errors, 'warning')}"
            if problems
            else "no problems"
        )
        say("\n".join([*map(str, problems), f"{count(len(files), 'file')}: {tally}"]))
    return 2 if errors else 0


def init(
    folder: Annotated[Path, typer.Argument(help="Where to put the project.")],
    empty: Annotated[bool, typer.Option("--empty", help="Leave out the examples.")] = False,
) -> int:
    """Make a project that holds a copy of the examples."""
    from plait.examples import create_project

    create_project(folder, examples=not empty)
    say(f"Made a project in {folder}. Open it with: plait {folder}")
    return 0


COMMANDS: dict[str, Callable[..., int]] = {"open": open_editor, "init": init, "validate": validate}
