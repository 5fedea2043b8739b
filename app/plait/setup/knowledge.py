"""Adds, changes and checks knowledge bases, and tries a way of chunking. What is not async blocks."""

import asyncio
import re
import shutil
from collections.abc import Iterable, Sequence
from itertools import count, islice
from pathlib import Path

from plait.checking import project_settings
from plait.folders import SETTINGS_FILE, name_in
from plait.setup.models import Verdict
from plait.setup.settings_file import save_settings, settings_document
from plait_engine.document.edits import Delete, Set, edit
from plait_engine.document.files import read_text
from plait_engine.document.tree import Document
from plait_engine.errors import Diagnostic, Failure, Invalid, listed
from plait_engine.language import tr
from plait_engine.values import Json
from plait_resources.connections import Connections
from plait_resources.knowledge.base import index_folder
from plait_resources.knowledge.encoders.files import ModelFiles
from plait_resources.knowledge.entries import Knowledge
from plait_resources.knowledge.results import SHOWN_CHUNKS, Chunk, Filter
from plait_resources.settings import Settings, read_settings


def settings_of(root: Path, workflow: Path | None, problems: list[Diagnostic]) -> Settings:
    own = None
    if workflow:
        own = Document(read_text(workflow, name_in(root, workflow)), name_in(root, workflow))
    return read_settings(project_settings(root, problems), own, problems)


async def check_base(connections: Connections, settings: Settings, name: str) -> Verdict:
    """It reads no document and downloads nothing."""
    try:
        report = await (await connections.knowledge()).status(settings, name)
    except Failure as failure:
        return Verdict("failed", str(failure))
    entry = settings.knowledge[name]
    faults = [f"{file.source}: {file.message}" for file in report.files if file.has_gaps][:5]
    if missing := await asyncio.to_thread(downloads, connections.root, entry.local_models):
        faults.append(
            tr("To download {missing}, run: plait knowledge index {name}", missing=listed(missing), name=name)
        )
    elif not entry.auto_index and any(file.status == "waiting" for file in report.files):
        faults.append(tr("Run: plait knowledge index {name}", name=name))
    summary = report.summary if entry.sources else tr("It is indexed elsewhere.")
    return Verdict("warning" if faults else "ok", "\n".join([summary, *faults]))


def downloads(root: Path, models: Iterable[str]) -> list[str]:
    """Those that indexing would fetch."""
    return [name for name in models if ModelFiles(name, root).needs_download]


def source_for(root: Path, path: Path) -> str:
    """As plait.yaml names it: from the root, unless it lies outside."""
    path = path.resolve()
    return (path.relative_to(root) if path.is_relative_to(root) else path).as_posix()


def name_for(paths: Sequence[Path], taken: Sequence[str]) -> str:
    stem = re.sub(r"[^\w-]+", "_", paths[0].stem if paths else "").strip("_")[:50] or "documents"
    names = (stem if number == 1 else f"{stem}_{number}" for number in count(1))
    return next(name for name in names if name not in taken)


def add_base(root: Path, name: str, fields: dict[str, Json]) -> None:
    document = settings_document(root)
    if name in _bases(document):
        message = tr("There is a knowledge base named '{name}' already. Choose another name.", name=name)
        raise Invalid.because("duplicate-id", message, SETTINGS_FILE)
    _save(root, edit(document, Set(("knowledge", name), fields)), name)


def change_base(root: Path, name: str, fields: dict[str, Json]) -> None:
    """A field that is given None is removed. Nothing is changed if the result would be faulty."""
    document = settings_document(root)
    old = _own_entry(document, name)
    for key, value in fields.items():
        if value != old.get(key):
            keys = ("knowledge", name, key)
            document = edit(document, Delete(keys) if value is None else Set(keys, value))
    _save(root, document, name)


def remove_base(root: Path, name: str) -> None:
    """With its index in the project. A store at a `uri` is left as it is."""
    _own_entry(document := settings_document(root), name)
    save_settings(root, edit(document, Delete(("knowledge", name))))
    shutil.rmtree(index_folder(root, SETTINGS_FILE, name), ignore_errors=True)


def _own_entry(document: Document, name: str) -> Json:
    if (old := _bases(document).get(name)) is None:
        raise Invalid.because(
            "usage",
            tr(
                "'{name}' is not in {settings_file}. Change it in its workflow's YAML.",
                name=name,
                settings_file=SETTINGS_FILE,
            ),
        )
    return old


def _bases(document: Document) -> dict[str, Json]:
    bases = document.data.get("knowledge") if isinstance(document.data, dict) else None
    return bases if isinstance(bases, dict) else {}


def _save(root: Path, document: Document, name: str) -> None:
    checked_entry(name, _bases(document)[name])
    save_settings(root, document)


def checked_entry(name: str, fields: dict[str, Json]) -> Knowledge:
    problems: list[Diagnostic] = []
    settings = read_settings(edit(Document(""), Set(("knowledge", name), fields)), None, problems)
    if name not in settings.knowledge:
        raise Invalid(problems)
    return settings.knowledge[name]


def with_chunking(name: str, entry: Knowledge, chunking: dict[str, Json]) -> Knowledge:
    checked = checked_entry(name, {"sources": ["."], **chunking})
    return entry.model_copy(update=checked.model_dump(include={"chunk_size", "chunk_overlap"}))


def filter_of(pairs: Iterable[str]) -> Filter:
    """From texts such as type=pdf. A key that is given twice may have either value."""
    wanted: Filter = {}
    for key, equals, value in (pair.partition("=") for pair in pairs):
        if not equals:
            raise Invalid.because(
                "usage", tr("Write the filter '{key}' as KEY=VALUE, such as type=pdf.", key=key)
            )
        wanted.setdefault(key.strip(), []).append(value.strip())
    return wanted


def preview(root: Path, entry: Knowledge, source: str) -> list[Chunk]:
    """The first chunks that these settings would make of one of the base's files."""
    from plait_resources.knowledge.chunking import chunks_of
    from plait_resources.knowledge.reading.sections import Unreadable

    try:
        return list(islice(chunks_of(root / source, source, entry, []), SHOWN_CHUNKS))
    except Unreadable as problem:
        raise Failure(f"{source}: {problem}") from None
