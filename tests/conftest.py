import os

import keyring
import pytest

from plait_engine.hosts import common
from support.bench import Bench
from support.command import Command
from support.keyrings import SmallKeyring


@pytest.fixture(autouse=True)
def os_keyring(monkeypatch):
    """No test sees the developer's own keys."""
    backend = SmallKeyring()
    monkeypatch.setattr(keyring.core, "_keyring_backend", backend)
    for name in [name for name in os.environ if name.endswith("_API_KEY")]:
        monkeypatch.delenv(name)
    return backend


@pytest.fixture
async def bench(tmp_path, monkeypatch):
    monkeypatch.setattr(common, "FIRST_PAUSE", 0.0001)
    bench = Bench(tmp_path)
    yield bench
    bench.release(*bench.calls)
    await bench.project.aclose()


@pytest.fixture
def command(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    command = Command(tmp_path, capsys)
    yield command
    for process in command.processes:
        process.kill()
        process.wait()
