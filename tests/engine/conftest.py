"""A module that sets ON_BOTH_HOSTS runs each of its tests embedded, and on Temporal with the mark `real`.

The journal's and the kills' tests are about the embedded host's own file and process. tests/temporal has
their counterparts: one carrier at a time, no secret on record, and a worker that is killed.
"""

import pytest


def pytest_generate_tests(metafunc):
    is_wanted = getattr(metafunc.module, "ON_BOTH_HOSTS", False) and "bench" in metafunc.fixturenames
    if is_wanted and not hasattr(metafunc.function, "only_embedded_because"):
        metafunc.parametrize("host", ["embedded", pytest.param("temporal", marks=pytest.mark.real)])
