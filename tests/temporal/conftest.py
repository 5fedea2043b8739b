import pytest

from support.temporal import new_queue


@pytest.fixture
def host():
    return "temporal"


@pytest.fixture
def address(temporal):
    return new_queue(temporal)
