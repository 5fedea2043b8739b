import pytest

from support.cases import cases_on


@pytest.fixture
def cases(bench):
    yield from cases_on(bench)
