import pytest

from plait.server import keeper
from support.served import Served


@pytest.fixture
async def served(tmp_path, monkeypatch):
    monkeypatch.setattr(keeper, "ROUND_SECONDS", 0.02)
    made = Served(tmp_path)
    yield made
    made.released.set()
    await made.stop()
