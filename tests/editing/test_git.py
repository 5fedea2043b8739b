import os
import subprocess

import pytest

from editing.flows import refused
from plait import git


def run(folder, *arguments):
    done = subprocess.run(["git", "-C", str(folder), *arguments], check=True, capture_output=True, text=True)
    return done.stdout


@pytest.fixture
def repo(tmp_path, monkeypatch):
    for name in [name for name in os.environ if name.startswith("GIT_") or name == "EMAIL"]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    monkeypatch.setenv("GIT_CEILING_DIRECTORIES", str(tmp_path))
    folder = tmp_path / "仓库"
    (folder / "project").mkdir(parents=True)
    assert not git.is_repository(folder)
    git.init(folder)
    run(folder, "config", "user.name", "Test")
    run(folder, "config", "user.email", "test@example.com")
    return folder


def test_head_gives_the_exact_text_or_none(repo, tmp_path):
    path, text = repo / "project/流程 1.yaml", "\ufeffa: 故事\r\nb: 1"
    path.write_bytes(text.encode())
    assert git.is_repository(path.parent) and git.head_text(path) is None
    assert git.commit([path], "Add") == run(repo, "rev-parse", "--short", "HEAD").strip()
    path.write_text("changed")
    assert git.head_text(path) == text
    path.unlink()
    path.parent.rmdir()
    assert git.head_text(path) == text
    assert git.head_text(repo / "new.yaml") is git.head_text(tmp_path / "outside.yaml") is None


def test_a_commit_takes_only_its_own_paths(repo):
    for name in ("[ab].yaml", "a.yaml", "staged.txt", "old.yaml"):
        (repo / name).write_text(name)
    git.commit([repo / "old.yaml"], "Start")
    (repo / "old.yaml").unlink()
    run(repo, "add", "staged.txt")
    git.commit([repo / "[ab].yaml", repo / "old.yaml", repo / "absent.layout.json"], "--amend $(date) 中文")
    assert run(repo, "show", "--name-status", "--format=%s").split("\n")[::-1][1:] == [
        *("D\told.yaml", "A\t[ab].yaml", "", "--amend $(date) 中文")
    ]
    assert run(repo, "status", "--porcelain") == "A  staged.txt\n?? a.yaml\n"


def test_a_commit_that_cannot_be_made_says_why_and_stages_nothing(repo, tmp_path, monkeypatch):
    path, hook = repo / "a.yaml", repo / ".git/hooks/pre-commit"
    assert "nothing to commit" in refused(git.commit, [path], "Add")
    path.write_text("a")
    assert "needs a message" in refused(git.commit, [path], " ")
    assert "git init" in refused(git.commit, [tmp_path / "a.yaml"], "Add")
    hook.parent.mkdir(exist_ok=True)
    hook.write_text("#!/bin/sh\necho lint failed; exit 1\n")
    hook.chmod(0o755)
    assert "lint failed" in refused(git.commit, [path], "Add")
    run(repo, "config", "--remove-section", "user")
    run(repo, "config", "user.useConfigOnly", "true")
    assert "user.email" in refused(git.commit, [path], "Add")
    assert run(repo, "status", "--porcelain") == "?? a.yaml\n"
    monkeypatch.setenv("PATH", str(tmp_path))
    assert "Install it" in refused(git.commit, [path], "Add")
    assert (git.head_text(path), git.is_repository(repo), git.changed_files(repo)) == (None, False, [])


def test_changed_files_are_named_from_the_project_and_hold_no_secrets(repo, tmp_path):
    root = repo / "project"
    (root / ".plait").mkdir()
    for name in ("same.yaml", "改.yaml", "gone.yaml", "../outside.txt", ".gitignore"):
        (root / name).write_text("*.log\n")
    git.commit([root], "Start")
    (root / "gone.yaml").unlink()
    for name in ("改.yaml", "new one.yaml", ".env", ".env.local", ".env.example", ".plait/runs.db", "x.log"):
        (root / name).write_text("new")
    assert git.changed_files(root) == [".env.example", "gone.yaml", "new one.yaml", "改.yaml"]
    assert git.changed_files(tmp_path) == []


def test_reading_runs_nothing_that_the_repository_configures(repo, tmp_path):
    path, marker, script = repo / "a.yaml", tmp_path / "ran", repo / ".git/hooks/post-index-change"
    path.write_text("one")
    (repo / ".gitattributes").write_text("*.yaml filter=a=b diff=own\n")
    git.commit([path, repo / ".gitattributes"], "Start")
    script.parent.mkdir(exist_ok=True)
    script.write_text(f"#!/bin/sh\ntouch '{marker}'\n")
    script.chmod(0o755)
    for name in (
        "filter.a=b.clean",
        "filter.a=b.smudge",
        "diff.own.textconv",
        "core.fsmonitor",
        "core.pager",
    ):
        run(repo, "config", name, str(script))
    run(repo, "config", "filter.a=b.required", "true")
    path.write_text("two")
    assert (git.head_text(path), git.is_repository(repo), git.changed_files(repo)) == (
        "one",
        True,
        ["a.yaml"],
    )
    assert not marker.exists()
    run(repo, "status")
    assert marker.exists()


def test_a_diff_shows_changed_lines_whatever_their_endings():
    diff = git.unified_diff("a\nb\u2028c\n", "a\r\nb\u2028d", "f.yaml")
    assert diff == "--- a/f.yaml\n+++ b/f.yaml\n@@ -1,2 +1,2 @@\n a\n-b\u2028c\n+b\u2028d\n"
    assert git.unified_diff("a\n", "a\r\n", "f.yaml") == ""
