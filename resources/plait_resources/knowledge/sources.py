"""Finds the files of a knowledge base."""

import os
import stat
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from plait_engine.language import tr
from plait_resources.knowledge.entries import PRIVATE, Knowledge
from plait_resources.knowledge.reading import why_skipped

_NOT_DOCUMENTS = {"node_modules", "__pycache__", "site-packages", "plait.yaml", "Thumbs.db", "desktop.ini"}


class File(NamedTuple):
    """`stamp` changes whenever the content may have. A file with a `fault` is not to be read."""

    path: str
    stamp: str = ""
    size: int = 0
    fault: str = ""


def files_of(root: Path, entry: Knowledge) -> dict[str, File]:
    """By their paths from the root. Hidden files are left out, and a link may not lead elsewhere."""
    found: dict[str, File] = {}
    tops = entry.paths(root)
    allowed = [root.resolve(), *(top.resolve() for top in tops)]
    for top in tops:
        name = _name_of(top, root)
        if any(map(PRIVATE.fullmatch, _parts_below(top.resolve(), allowed[0]))):
            found[name] = File(
                str(top), fault=tr("It leads to .env, .git or .plait, which are never indexed.")
            )
        elif top.is_dir():
            found.update(_walk(str(top), "" if name == "." else f"{name}/", allowed))
        else:
            found[name] = _file(str(top))
    if entry.exclude:
        from pathspec import GitIgnoreSpec

        excluded = GitIgnoreSpec.from_lines(entry.exclude)
        found = {name: file for name, file in found.items() if not excluded.match_file(name)}
    return dict(sorted(found.items()))


def documents_of(root: Path, entry: Knowledge) -> list[str]:
    """The files that would be read."""
    files = files_of(root, entry).items()
    return [name for name, file in files if not (file.fault or why_skipped(name, ocr=entry.ocr))]


def _name_of(path: Path, root: Path) -> str:
    is_near = path.anchor == root.anchor  # On Windows, no relative path leads to another drive.
    return Path(os.path.relpath(path, root) if is_near else path).as_posix()


def _parts_below(path: Path, folder: Path) -> tuple[str, ...]:
    return path.relative_to(folder).parts if path.is_relative_to(folder) else path.parts


def _walk(folder: str, prefix: str, allowed: list[Path]) -> Iterator[tuple[str, File]]:
    try:
        with os.scandir(folder) as listing:
            entries = list(listing)
    except OSError as problem:
        fault = tr("It cannot be listed: {reason}. Check its permissions.", reason=problem.strerror)
        yield prefix or ".", File(folder, fault=fault)
        return
    for entry in entries:
        name = (prefix + entry.name).encode(errors="replace").decode()
        # Office keeps a lock file, ~$name, beside each open document.
        if entry.name.startswith((".", "~$")) or entry.name in _NOT_DOCUMENTS:
            continue
        if entry.is_symlink() and not _is_within(Path(os.path.realpath(entry.path)), allowed):
            fault = tr("It is a link out of the sources. Add its target to 'sources'.")
            yield name, File(entry.path, fault=fault)
        elif entry.is_dir(follow_symlinks=False):
            yield from _walk(entry.path, f"{name}/", allowed)
        else:
            yield name, _file(entry.path)


def _is_within(target: Path, allowed: list[Path]) -> bool:
    is_private = any(map(PRIVATE.fullmatch, _parts_below(target, allowed[0])))
    return not (is_private or target.is_dir()) and any(
        target.is_relative_to(folder) and not any(part[0] == "." for part in _parts_below(target, folder))
        for folder in allowed
    )


def _file(path: str) -> File:
    try:
        facts = os.stat(path)  # noqa: PTH116 (A Path for each of many files takes longer than its stat.)
    except OSError as problem:
        return File(path, fault=tr("It cannot be read: {reason}. Check 'sources'.", reason=problem.strerror))
    if not stat.S_ISREG(facts.st_mode):
        return File(path, fault=tr("It is no ordinary file. Add it to 'exclude'."))
    return File(path, f"{facts.st_size}:{facts.st_mtime_ns}:{facts.st_ctime_ns}", facts.st_size)
