"""Writes the files of skills: all of a change, or none of it."""

import os
import re
import shutil
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from plait_engine.document.edits import Edit, Set, edit
from plait_engine.document.files import read_text, write_text
from plait_engine.document.tree import Document, Keys
from plait_engine.errors import Invalid
from plait_engine.language import tr
from plait_engine.values import Json


class Content(NamedTuple):
    data: bytes
    executable: bool = False


@contextmanager
def explained(name: str) -> Iterator[None]:
    try:
        yield
    except OSError as problem:
        message = tr(
            "This cannot be read or written: {cause}. Check the path and its permissions.",
            cause=problem.strerror,
        )
        raise Invalid.because("unwritable", message, name) from None


def contents_of(root: Path, files: list[str]) -> dict[str, Content]:
    with explained(files[0]):
        return {file: Content((root / file).read_bytes(), os.access(root / file, os.X_OK)) for file in files}


def write_folder(root: Path, folder: str, contents: Mapping[str, Content]) -> None:
    """`contents` are by their paths from `folder`, which must be new. It appears whole."""
    target = root / folder
    draft = target.with_name(f".{target.name}.{os.getpid()}.tmp")
    with explained(folder):
        if target.exists():
            raise Invalid.because(
                "exists", tr("{folder} is there already. Choose another name or version.", folder=folder)
            )
        try:
            for name, content in contents.items():
                (draft / name).parent.mkdir(parents=True, exist_ok=True)
                (draft / name).write_bytes(content.data)
                if content.executable:
                    (draft / name).chmod(0o755)
            draft.rename(target)
        finally:
            shutil.rmtree(draft, ignore_errors=True)


def document_at(root: Path, file: str) -> Document:
    """An empty one if there is no such file."""
    return Document(read_text(root / file, file) if (root / file).exists() else "", file)


def save(root: Path, file: str, text: str) -> None:
    with explained(file):
        (root / file).parent.mkdir(parents=True, exist_ok=True)
        write_text(root / file, text)


def workflows_in(contents: Mapping[str, Content], folder: str = "") -> Iterator[tuple[str, Document]]:
    for name, content in contents.items():
        if name.lower().endswith((".yaml", ".yml")):
            try:
                document = Document(content.data.decode("utf-8"), f"{folder}/{name}")
            except (Invalid, UnicodeDecodeError):
                continue
            if isinstance(document.get(("workflow",)), dict):
                yield name, document


def nodes_in(data: Json, keys: Keys = ("workflow",)) -> Iterator[tuple[Keys, dict[str, Json]]]:
    """Those of a workflow as it is written, with the nodes in their bodies."""
    nodes = data.get("nodes")
    for index, node in enumerate(nodes if isinstance(nodes, list) else ()):
        if isinstance(node, dict):
            yield (*keys, "nodes", index), node
            yield from nodes_in(node, (*keys, "nodes", index))


def rehomed(contents: Mapping[str, Content], homes: Iterable[str], new: str) -> dict[str, Content]:
    """A code node names its file from the project's root, so it has to follow a copy of the folder."""
    moved, old = dict(contents), re.compile(f"(?:{'|'.join(map(re.escape, homes))})(?=/)")
    for name, document in workflows_in(contents):
        edits: list[Edit] = [
            Set((*keys, "file"), new + file[home.end() :])
            for keys, node in nodes_in(document.data["workflow"])
            if isinstance(file := node.get("file"), str) and (home := old.match(file)) and home[0] != new
        ]
        if edits:
            moved[name] = Content(edit(document, *edits).text.encode("utf-8"))
    return moved
