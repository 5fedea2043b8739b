"""Turns another product's workflow into a Plait one. Nothing that it holds is run or contacted."""

import os
import re
from collections.abc import Callable
from contextlib import suppress
from contextvars import copy_context
from functools import partial
from pathlib import Path

from plait.checking import check, project_settings
from plait.folders import SETTINGS_FILE, find_root, name_in, workflow_files
from plait.importers import dify, promptflow
from plait.importers.connections import Connections
from plait.importers.drafting import Draft, slug
from plait.importers.placing import layout_of
from plait.importers.report import Report
from plait.importers.writing import settings_text, workflow_text
from plait_engine.document.files import read_text
from plait_engine.document.layout import format_layout, layout_path
from plait_engine.document.tree import Document
from plait_engine.errors import Diagnostic, Failure, Invalid
from plait_engine.language import keep_english, tr
from plait_resources.secrets.references import names_in
from plait_resources.secrets.variables import read_dotenv
from plait_resources.settings import Settings, read_settings

__all__ = ["Report", "import_workflow", "slug"]

WORKFLOW_FILE = "workflow.yaml"
_ROUNDS = 4
_SECRET_NAME = re.compile(r'(?:\$\{(?:secrets\.)?|SECRETS\[")([A-Z][A-Z0-9_]*)')

# Given the connections to fill in, and the nodes that must be left with the reason for each.
_Converter = Callable[[Connections, dict[str, str]], Draft]


def import_workflow(file: Path, folder: Path, project: Path | None = None) -> Report:
    """Writes all of its files or none, and replaces nothing. Raises `Invalid`.

    `project` is the root that the folder will belong to, for one that has no plait.yaml yet.
    """
    folder = folder.absolute()
    file = file / promptflow.FILE if file.is_dir() else file
    if folder.is_file() or (folder.suffix.lower() in (".yaml", ".yml") and not folder.is_dir()):
        raise Invalid.because("usage", tr("An import is several files. Name a folder."), str(folder))
    root = find_root(folder / WORKFLOW_FILE)
    root = root if project is None or (root / SETTINGS_FILE).exists() else project.resolve()
    try:
        draft, files = _converted(convert := _converter(file), root, folder, str(file))
        # Why a node is left goes into the file too, which must not depend on the report's language.
        if draft.left:
            files = copy_context().run(_english_files, convert, root, folder, str(file))
    except RecursionError:
        message = tr("It has too many branches or too deep a template to convert. Split it first.")
        raise Invalid.because("too-large", message, str(file)) from None
    _write({folder / name: text for name, text in files.items()})
    connections = sorted(draft.connections.needed.values(), key=lambda one: one.kind)
    names = [str(folder / name) for name in files]
    return Report(draft.count, draft.count - len(draft.left), draft.left, connections, draft.remarks, names)


def _converter(file: Path) -> _Converter:
    data = Document(read_text(file, str(file)), str(file)).data
    if dify.recognises(data):
        return partial(dify.convert, data, file)
    if promptflow.recognises(data):
        return partial(promptflow.convert, data, file)
    message = tr(
        "This is neither a Dify export nor a Prompt flow graph. In Dify, choose Export DSL. For Prompt "
        "flow, name the flow.dag.yaml."
    )
    if isinstance(data, dict) and isinstance(data.get("workflow"), dict) and "nodes" in data["workflow"]:
        message = tr("This is a Plait workflow already. Open it, or copy it with plait export.")
    raise Invalid.because("unknown-format", message, str(file))


def _converted(convert: _Converter, root: Path, folder: Path, source: str) -> tuple[Draft, dict[str, str]]:
    """A node whose conversion fails Plait's own checks is left instead, with the check's words."""
    existing = read_settings(project_settings(root, []), None, [])
    name = name_in(root, folder / WORKFLOW_FILE)
    variables = _variables_in_use(root, existing)
    refused: dict[str, str] = {}
    errors: list[Diagnostic] = []
    for _ in range(_ROUNDS):
        draft = convert(Connections(existing, name.removesuffix(WORKFLOW_FILE), variables), refused)
        draft.remark_on_secrets()
        draft.wire(draft.steps)
        sections = {key: entries for key, entries in draft.connections.sections.items() if entries}
        text = workflow_text(draft, sections)
        problems = check(root, Document(text, name)).problems
        if not (errors := [one for one in problems if one.severity == "error" and one.file == name]):
            files = {WORKFLOW_FILE: text}
            if layout := layout_of(draft):
                files[layout_path(Path(WORKFLOW_FILE)).name] = format_layout(layout)
            if root == folder.resolve() and not (root / SETTINGS_FILE).exists() and sections:
                files |= {WORKFLOW_FILE: workflow_text(draft, {}), SETTINGS_FILE: settings_text(sections)}
            return draft, files | draft.files
        origins = {step.id: step.origin for step in draft.all_steps()}
        for error in errors:
            if error.node in origins:
                refused.setdefault(
                    origins[error.node],
                    tr("What it would become is not valid: {message}", message=error.message),
                )
    raise Invalid.because(
        "not-converted",
        tr("It cannot be made a valid workflow: {message}", message=errors[0].message),
        source,
    )


def _english_files(convert: _Converter, root: Path, folder: Path, source: str) -> dict[str, str]:
    keep_english()
    return _converted(convert, root, folder, source)[1]


def _variables_in_use(root: Path, settings: Settings) -> set[str]:
    providers = (settings.provider(name).model_dump_json() for name in settings.provider_names())
    names = {*os.environ, *names_in(settings.model_dump_json() + "".join(providers))}
    with suppress(Failure):
        names.update(read_dotenv(root))
    for path in workflow_files(root) if (root / SETTINGS_FILE).exists() else ():
        with suppress(Invalid):
            names.update(_SECRET_NAME.findall(read_text(path, path.name)))
    return names


def _write(files: dict[Path, str]) -> None:
    message = tr("This file is there already, so nothing was imported. Name another folder.")
    if there := [path for path in files if path.exists() or path.is_symlink()]:
        raise Invalid([Diagnostic(code="exists", file=str(path), message=message) for path in there])
    written: list[Path] = []
    for path, text in files.items():
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            with path.open("xb") as opened:
                written.append(path)
                opened.write(text.encode())
        except OSError as problem:
            for made in written:
                with suppress(OSError):
                    made.unlink()
            message = tr("This cannot be written, so nothing was imported: {cause}.", cause=problem.strerror)
            raise Invalid.because("unwritable", message, str(path)) from None
