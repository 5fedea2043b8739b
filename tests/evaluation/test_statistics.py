"""Seeded simulations. A row has its own difficulty, so its repeats are far from independent."""

import random
from statistics import fmean

import pytest

from plait.evaluation import statistics
from plait.evaluation.baselines import Baseline, RowScores, Standing
from plait.evaluation.comparing import changes_in
from plait.evaluation.statistics import interval


@pytest.fixture
def fewer_shuffles(monkeypatch):
    monkeypatch.setattr(statistics, "_SHUFFLES", 1000)


def difficulties(chance, rows):
    return [chance.betavariate(1.2, 0.4) for _ in range(rows)]  # The mean is 0.75.


def drawn(chance, rates, repeats, scorers=1, noisy=True):
    rows = {}
    for number, rate in enumerate(rates):
        each = {f"s{n}": [100 * (chance.random() < rate) for _ in range(repeats)] for n in range(scorers)}
        rows[str(number)] = RowScores(
            "key", {"passed": list(map(min, zip(*each.values(), strict=True)))} | each
        )
    return Baseline(dict.fromkeys(each, "rule"), {"v": Standing(0, 0, 0, False, noisy, rows)})


def verdict(old, new, tolerance=0):
    [change] = changes_in("e", old, new, tolerance)
    return change.verdict


def alarms(trials, rows, repeats, harm, scorers=1):
    chance, raised = random.Random(1), 0
    for _ in range(trials):
        rates = difficulties(chance, rows)
        sides = (
            drawn(chance, [rate * factor for rate in rates], repeats, scorers) for factor in (1, 1 - harm)
        )
        raised += verdict(*sides) == "worse"
    return raised / trials


@pytest.mark.parametrize(("rows", "repeats"), [(5, 20), (20, 1), (20, 10), (100, 3)])
def test_the_interval_holds_the_true_score(rows, repeats):
    chance, held = random.Random(rows), 0
    for _ in range(400):
        means = [
            fmean(100 * (chance.random() < r) for _ in range(repeats)) for r in difficulties(chance, rows)
        ]
        _, low, high = interval(means)
        held += low <= 75 <= high
    assert held / 400 >= 0.93


def test_a_few_rows_that_agree_are_no_certainty():
    assert interval([100] * 4)[1] < 50
    assert interval([100] * 400)[1] > 98
    assert [round(figure) for figure in interval([100] * 30 + [0] * 10)] == [75, 60, 86]


@pytest.mark.parametrize(("rows", "repeats", "scorers"), [(40, 1, 1), (30, 3, 1), (15, 3, 4)])
def test_noise_is_seldom_taken_for_a_regression(fewer_shuffles, rows, repeats, scorers):
    assert alarms(150, rows, repeats, 0, scorers) <= 0.04


@pytest.mark.parametrize(("rows", "repeats"), [(50, 3), (200, 1)])
def test_a_fall_of_fifteen_points_is_found(fewer_shuffles, rows, repeats):
    assert alarms(40, rows, repeats, 0.2) >= 0.85


def test_one_row_that_always_breaks_is_found_with_repeats():
    chance, rates = random.Random(0), [1] * 50
    broken = [0, *rates[1:]]
    assert verdict(drawn(chance, rates, 5), drawn(chance, broken, 5)) == "worse"
    assert verdict(drawn(chance, broken, 5), drawn(chance, rates, 5)) == "better"
    assert verdict(drawn(chance, rates, 1), drawn(chance, broken, 1)) == "same"
    assert verdict(drawn(chance, rates, 5), drawn(chance, broken, 5), tolerance=2) == "same"


def test_without_a_real_model_any_fall_is_real():
    chance = random.Random(0)
    assert verdict(drawn(chance, [1, 1], 1, noisy=False), drawn(chance, [1, 0], 1, noisy=False)) == "worse"


def test_the_sides_may_have_different_repeats():
    chance = random.Random(0)
    assert verdict(drawn(chance, [1] * 9, 5), drawn(chance, [1] * 5 + [0] * 4, 1)) == "worse"
