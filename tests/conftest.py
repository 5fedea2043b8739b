import os
import re

import keyring
import pytest

from plait_engine.hosts import common
from support.bench import Bench
from support.command import Command
from support.keyrings import SmallKeyring
from support.temporal import TemporalBench, temporal_server

_IS_TEMPORAL = re.compile("TEMPORAL_|PLAIT_TEMPORAL(_STORE)?$")


@pytest.fixture(autouse=True)
def os_keyring(monkeypatch):
    """No test sees the developer's own keys."""
    backend = SmallKeyring()
    monkeypatch.setattr(keyring.core, "_keyring_backend", backend)
    for name in [name for name in os.environ if name.endswith("_API_KEY") or _IS_TEMPORAL.match(name)]:
        monkeypatch.delenv(name)
    return backend


@pytest.fixture(scope="session")
def temporal():
    with temporal_server() as server:
        yield server


@pytest.fixture
def host():
    return "embedded"


@pytest.fixture
def server_of_host(host, request):
    return request.getfixturevalue("temporal") if host == "temporal" else None


@pytest.fixture
async def bench(tmp_path, monkeypatch, server_of_host):
    monkeypatch.setattr(common, "FIRST_PAUSE", 0.0001)
    bench = TemporalBench(tmp_path, server_of_host) if server_of_host else Bench(tmp_path)
    await bench.start()
    yield bench
    bench.release(*bench.calls)
    await bench.close()


@pytest.fixture
def command(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    command = Command(tmp_path, capsys)
    yield command
    for process in command.processes:
        process.kill()
        process.wait()
