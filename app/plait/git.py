"""What Plait asks of git. Only `commit`, which the user asks for, may run a repository's hooks or filters."""

import io
import os
import posixpath
import re
import subprocess
from collections.abc import Iterable, Mapping
from contextlib import suppress
from difflib import unified_diff as diff_lines
from pathlib import Path
from typing import Literal, NamedTuple

from plait.folders import STATE_FOLDER
from plait_engine import limits
from plait_engine.errors import Invalid
from plait_engine.language import tr

# A partial clone fetches a missing file on demand, through a command that the repository's settings name.
_OFFLINE = {"GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": ""}
# Otherwise `git status` refreshes the index, which runs a hook.
_READ_ONLY = {"GIT_OPTIONAL_LOCKS": "0"}
_PRIVATE = re.compile(rf"(?:^|/)(?:\.env(?:\.(?!example$)[^/]*)?$|{re.escape(STATE_FOLDER)}/)")
_READ_SECONDS = 20
_NAMED = ("refs/heads", "refs/remotes", "refs/tags")


def head_text(path: Path) -> str | None:
    """The file's exact text at HEAD. None outside git, for a new file, and for one that is not such text."""
    path = path.resolve()
    folder = next(parent for parent in path.parents if parent.is_dir())
    blob = f"HEAD:./{path.relative_to(folder).as_posix()}"
    size = _read(folder, "cat-file", "-s", blob)
    if (
        size
        and int(size) <= limits.FILE_BYTES
        and (data := _read(folder, "cat-file", "blob", blob)) is not None
    ):
        with suppress(UnicodeDecodeError):
            return data.decode("utf-8")
    return None


def is_repository(folder: Path) -> bool:
    """Whether a folder is in a git work tree, at any depth."""
    return (_read(folder, "rev-parse", "--is-inside-work-tree") or b"").strip() == b"true"


def is_shallow(folder: Path) -> bool:
    return (_read(folder, "rev-parse", "--is-shallow-repository") or b"").strip() == b"true"


def changed_files(root: Path) -> list[str]:
    """The files under a folder that differ from HEAD, new and deleted ones too, but never its secrets."""
    prefix = _read(root, "rev-parse", "--show-prefix")
    if prefix is None:
        return []
    # To compare a file, git passes it through whatever filter the repository names for it.
    settings = (_read(root, "config", "-z", "--list", "--name-only") or b"").split(b"\0")
    filters = [os.fsdecode(name) for name in settings if name.startswith(b"filter.")]
    blanked = {"GIT_CONFIG_COUNT": str(len(filters))}
    for number, name in enumerate(filters):
        blanked |= {f"GIT_CONFIG_KEY_{number}": name, f"GIT_CONFIG_VALUE_{number}": ""}
    options = ("-z", "--porcelain", "--untracked-files=all", "--no-renames", "--ignore-submodules=all")
    lines = (_read(root, "status", *options, ".", variables=blanked) or b"").split(b"\0")
    names = {os.fsdecode(line[3:].removeprefix(prefix.removesuffix(b"\n"))) for line in lines if line}
    return sorted(name for name in names if not _PRIVATE.search(name))


def unified_diff(old: str, new: str, name: str) -> str:
    """Line endings are not compared, since git may store others than it checks out."""
    before, after = (re.split(r"\r?\n", text.rstrip("\r\n")) if text else [] for text in (old, new))
    return "".join(f"{line}\n" for line in diff_lines(before, after, f"a/{name}", f"b/{name}", lineterm=""))


def commit_named(folder: Path, revision: str) -> str | None:
    """The full hash of a branch, a tag or any other name for a commit."""
    found = _read(folder, "rev-parse", "--verify", "--quiet", "--end-of-options", f"{revision}^{{commit}}")
    return found.decode().strip() if found and not found.startswith(b"^") else None


def merge_base(folder: Path, first: str, second: str) -> str | None:
    """Of two hashes."""
    return (_read(folder, "merge-base", first, second) or b"").decode().strip() or None


class Revision(NamedTuple):
    name: str
    subject: str
    kind: Literal["branch", "tag", "commit"]


def revisions(folder: Path, most: int = 200) -> list[Revision]:
    """The branches and tags, and then the commits that touched a folder, the latest first."""
    form = "--format=%(refname)%00%(refname:short)%00%(subject)"
    refs = _read(folder, "for-each-ref", "--sort=-creatordate", f"--count={most}", form, *_NAMED) or b""
    log = _read(folder, "log", "--no-show-signature", f"-{most}", "--format=%x00%h%x00%s", "--", ".") or b""
    rows = (line.decode("utf-8", "replace").split("\0", 2) for line in (refs + log).split(b"\n") if line)
    return [
        Revision(name, subject, "tag" if full.startswith("refs/tags/") else "branch" if full else "commit")
        for full, name, subject in rows
    ]


def files_at(folder: Path, commit_hash: str) -> list[str]:
    """The files that a commit has under a folder, by their paths from it, but never its secrets."""
    listing = _read(folder, "ls-tree", "-r", "-z", commit_hash)
    if listing is None:
        raise Invalid.because(
            "git",
            tr(
                "Git cannot list the files of {commit_hash}. Fetch that commit.", commit_hash=commit_hash[:10]
            ),
        )
    entries = (line.partition(b"\t") for line in listing.split(b"\0"))
    return _shareable(name for kind, _, name in entries if b" blob " in kind)


def files_now(folder: Path) -> list[str]:
    """Those of the working tree under a folder that git does not ignore."""
    names = _read(folder, "ls-files", "-z", "--cached", "--others", "--exclude-standard") or b""
    return [name for name in _shareable(names.split(b"\0")) if (folder / name).is_file()]


def _shareable(names: Iterable[bytes]) -> list[str]:
    return sorted({name for name in map(os.fsdecode, names) if name and not _PRIVATE.search(name)})


def contents_at(folder: Path, commit_hash: str, names: Iterable[str]) -> dict[str, bytes]:
    """Files by their paths from a folder. One that the commit lacks is left out."""
    prefix = os.fsdecode((_read(folder, "rev-parse", "--show-prefix") or b"").removesuffix(b"\n"))
    # Git gives up on the whole batch at a path that leaves the repository.
    paths = {
        name: posixpath.normpath(posixpath.join(prefix, name))
        for name in names
        if not re.search("[\r\n\0]", name)
    }
    paths = {name: path for name, path in paths.items() if not path.startswith(("../", "/"))}
    asked = b"".join(os.fsencode(f"{commit_hash}:{path}\n") for path in paths.values())
    batch = _read(folder, "cat-file", "--batch", "--follow-symlinks", given=asked)
    if batch is None:
        raise Invalid.because(
            "git",
            tr(
                "Git cannot read the files of {commit_hash}. Fetch that commit.", commit_hash=commit_hash[:10]
            ),
        )
    stream, found = io.BytesIO(batch), dict[str, bytes]()
    for name in paths:
        *words, size = stream.readline().split()
        if size.isdigit():
            data = stream.read(int(size) + 1)[:-1]
            found |= {name: data} if words[-1] == b"blob" else {}
    return found


def init(folder: Path) -> None:
    _change(folder, "init")


def commit(paths: Iterable[Path], message: str) -> str:
    """Commits these files as they are on disk, and nothing else that is staged. Gives the short hash."""
    files = [path.resolve() for path in paths]
    if not message.strip():
        raise Invalid.because("git", tr("A commit needs a message. Say what changed."))
    nothing = Invalid.because(
        "nothing-to-commit", tr("There is nothing to commit: these files are as HEAD has them.")
    )
    if not files:
        raise nothing
    folder = next(parent for parent in files[0].parents if parent.is_dir())
    _change(folder, "--version")
    if not is_repository(folder):
        raise Invalid.because(
            "no-repository", tr("This folder is in no git repository. Run `git init` in it."), str(folder)
        )
    if any(_read(folder, "var", role) is None for role in ("GIT_AUTHOR_IDENT", "GIT_COMMITTER_IDENT")):
        raise Invalid.because(
            "no-identity",
            tr(
                'Git does not know who you are. Run `git config --global user.name "Your Name"` and '
                "`git config --global user.email you@example.com`, then commit again."
            ),
        )
    changed = [
        str(file) for file in files if _change(folder, "status", "-z", "--untracked-files", "--", str(file))
    ]
    if not changed:
        raise nothing
    new = _change(folder, "ls-files", "-z", "--others", "--exclude-standard", "--", *changed).split("\0")[:-1]
    _change(folder, "add", "--intent-to-add", "--", *new)
    try:
        _change(folder, "commit", "--only", f"--message={message}", "--", *changed)
    except Invalid:
        if new:
            _change(folder, "rm", "--cached", "--force", "--", *new)
        raise
    return _change(folder, "rev-parse", "--short", "HEAD")


def _git(
    folder: Path,
    arguments: Iterable[str],
    variables: Mapping[str, str],
    timeout: float | None = None,
    given: bytes = b"",
) -> subprocess.CompletedProcess[bytes]:
    return subprocess.run(
        ["git", "-C", str(folder), "--no-pager", "-c", "core.fsmonitor=", *arguments],
        env={**os.environ, **variables},
        input=given,
        capture_output=True,
        timeout=timeout,
        check=False,
    )


def _read(
    folder: Path, *arguments: str, variables: Mapping[str, str] | None = None, given: bytes = b""
) -> bytes | None:
    """None if the command fails."""
    try:
        done = _git(folder, arguments, {**_OFFLINE, **_READ_ONLY, **(variables or {})}, _READ_SECONDS, given)
    except (OSError, subprocess.TimeoutExpired):
        return None
    return None if done.returncode else done.stdout


def _change(folder: Path, *arguments: str) -> str:
    # As an option or a variable, "literal" would be inherited by hooks, whose own patterns would fail.
    split = arguments.index("--") + 1 if "--" in arguments else len(arguments)
    try:
        done = _git(folder, [*arguments[:split], *(f":(literal){name}" for name in arguments[split:])], {})
    except FileNotFoundError:
        raise Invalid.because(
            "no-git", tr("Git was not found. Install it, and see that it is on PATH.")
        ) from None
    if done.returncode:
        words = (done.stderr or done.stdout).decode("utf-8", "replace").strip()[-2000:]
        words = words or tr("a hook refused it")
        raise Invalid.because("git", tr("`git {command}` failed: {words}", command=arguments[0], words=words))
    return os.fsdecode(done.stdout).removesuffix("\n")
