from itertools import count

import pytest

from support.exports import Imported, export, saved


@pytest.fixture
def imported(tmp_path):
    numbers = count()

    def import_it(nodes, edges=None, *, left=(), **more):
        made = Imported(saved(tmp_path, export(nodes, edges, **more)), tmp_path / f"out{next(numbers)}")
        assert [node.id for node in made.report.left] == list(left), made.report.left
        return made

    return import_it
