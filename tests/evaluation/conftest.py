import pytest

from support.evaluating import Lab


@pytest.fixture
def lab(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    return Lab(tmp_path, capsys)
