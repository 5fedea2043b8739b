import shutil
import subprocess

import pytest

from support.bench import workflow_text


@pytest.fixture
def diff(command):
    """Compares two folders. A side is a workflow's body, or files by name. Gives the JSON."""

    def compare(old, new, *options):
        for side, files in (("old", old), ("new", new)):
            shutil.rmtree(command.root / side, ignore_errors=True)
            files = files if isinstance(files, dict) else {"flow.yaml": workflow_text(files)}
            for name, text in {"plait.yaml": "", **files}.items():
                (path := command.root / side / name).parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(text if isinstance(text, bytes) else text.encode())
        done = command("diff", "old", "new", *(options or ["--json"]))
        assert done.status in (0, 1), done
        return done if options else done.json

    return compare


@pytest.fixture
def git(command, monkeypatch):
    """Runs git in the command's folder, which is a repository."""
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(command.root / ".gitconfig"))
    for role in ("AUTHOR", "COMMITTER"):
        monkeypatch.setenv(f"GIT_{role}_NAME", "test")
        monkeypatch.setenv(f"GIT_{role}_EMAIL", "test@example.com")

    def run(*arguments):
        if arguments[0] == "commit":
            run("add", "--all")
        return subprocess.run(["git", *arguments], cwd=command.root, check=True, capture_output=True).stdout

    run("init", "--initial-branch=main")
    return run
