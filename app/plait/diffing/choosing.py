"""Turns the arguments of `plait diff` into two sides."""

import os
from dataclasses import replace
from pathlib import Path

from plait import git
from plait.diffing.sides import WORKING_TREE, Commit, Side
from plait.folders import SETTINGS_FILE, find_root, name_in
from plait_engine.errors import Invalid
from plait_engine.language import sayable, tr

_FORMS = sayable("Give two files, two folders, or up to two git revisions and then a path.")
_DEEPEN = sayable(
    "This is a shallow clone. Fetch the whole history, in GitHub Actions with fetch-depth: 0, or with "
    "git fetch --unshallow origin '+refs/heads/*:refs/remotes/origin/*'"
)


def _refusal(message: str) -> Invalid:
    return Invalid.because("usage", message)


def side_at(path: Path, label: str, *, by_git: bool = False) -> Side:
    """A path that is gone is taken for a file if it has a suffix."""
    is_file = not path.is_dir() and (path.exists() or bool(path.suffix))
    root = find_root(path)
    while not root.is_dir():
        root = root.parent
    scope = name_in(root, path)
    return Side(label, root, "" if scope == "." else scope, is_file, by_git)


def at_revision(revision: str, now: Side) -> Side:
    return Commit.of(*commit_of(revision, now.root), now)


def commit_of(revision: str, folder: Path) -> tuple[str, str]:
    """A label and a hash. `A...B` stands for the commit at which B left A."""
    if not git.is_repository(folder):
        raise _refusal(
            tr(
                "This is in no git repository, so there is no {revision} to compare with. {forms}",
                revision=revision,
                forms=tr(_FORMS),
            )
        )
    first, dots, second = revision.partition("...")
    commit = _commit(first or "HEAD", folder)
    if dots:
        base = git.merge_base(folder, commit, _commit(second or "HEAD", folder))
        if base is None:
            mend = f" {tr(_DEEPEN)}" * git.is_shallow(folder)
            raise _refusal(
                tr(
                    "{first} and {second} have no commit in common here.{mend}",
                    first=first,
                    second=second or "HEAD",
                    mend=mend,
                )
            )
        return tr("{first} (merge base {base})", first=first or "HEAD", base=base[:7]), base
    return revision, commit


def _commit(revision: str, folder: Path) -> str:
    if commit := git.commit_named(folder, revision):
        return commit
    if revision == "HEAD":
        raise _refusal(tr("Nothing is committed yet, so there is no HEAD to compare with."))
    mend = tr(_DEEPEN) if git.is_shallow(folder) else tr("Check its spelling, or fetch it first.")
    raise _refusal(
        tr("'{revision}' is no file, folder or git revision. {mend}", revision=revision, mend=mend)
    )


def _two_paths(old: Side, new: Side) -> tuple[Side, Side]:
    if old.is_file != new.is_file:
        raise _refusal(f"A file cannot be compared with a folder. {_FORMS}")
    # A copy that lies outside any project is read as if it stood in the other file's place.
    is_loose = [side.is_file and not side.has(SETTINGS_FILE) for side in (old, new)]
    if is_loose == [True, False]:
        return replace(new, label=old.label, texts={new.scope: old.read(old.scope)}), new
    if is_loose == [False, True]:
        return old, replace(old, label=new.label, texts={old.scope: new.read(new.scope)})
    return old, new


def _one(argument: str) -> Side:
    """A path, or REVISION:PATH."""
    if os.path.lexists(argument):
        return side_at(Path(argument), argument)
    revision, _, path = argument.partition(":")
    side = at_revision(revision, side_at(Path(path), "", by_git=True))
    if not side.in_scope:
        raise _refusal(f"{revision} has no {path}. Give the path from the current folder.")
    side.label = argument
    return side


def sides_for(arguments: list[str]) -> tuple[Side, Side]:
    is_path = [os.path.lexists(argument) for argument in arguments]
    for argument in (one for one, exists in zip(arguments, is_path, strict=True) if exists):
        if argument.isidentifier() and git.commit_named(Path(), argument):
            mend = f"Write ./{argument} for the path, or {argument}~0 for the revision."
            raise _refusal(f"'{argument}' is both a path and a git revision. {mend}")
    if len(arguments) == 2 and all(
        exists or ":" in one for one, exists in zip(arguments, is_path, strict=True)
    ):
        return _two_paths(*map(_one, arguments))
    revisions, path = list(arguments), find_root(Path())
    if arguments and (is_path[-1] or len(arguments) == 3 or _is_named_as_a_path(arguments[-1])):
        path = Path(revisions.pop())
    if len(revisions) > 2:
        raise _refusal(f"That is too many arguments. {_FORMS}")
    for argument, exists in zip(revisions, is_path, strict=False):
        if exists or _is_named_as_a_path(argument):
            missing = arguments[-1] if exists else argument
            raise _refusal(_FORMS if os.path.lexists(missing) else f"There is no file or folder {missing}.")
    now = side_at(path, WORKING_TREE, by_git=True)
    names = _range(revisions[0]) if len(revisions) == 1 else revisions or ["HEAD"]
    old, new = at_revision(names[0], now), at_revision(names[1], now) if names[1:] else now
    if now.scope and not (old.in_scope or new.in_scope or path.is_dir()):
        raise _refusal(f"There is no file or folder {path}, in {old.label} or in {new.label}.")
    return old, new


def _is_named_as_a_path(argument: str) -> bool:
    return argument.lower().endswith((".yaml", ".yml", "/")) and ":" not in argument


def _range(revision: str) -> list[str]:
    """With no end, a range ends at the working tree."""
    start, dots, end = revision.partition("...")
    if not dots:
        start, _, end = revision.partition("..")
    return [revision if dots else start or "HEAD", *filter(None, [end])]
