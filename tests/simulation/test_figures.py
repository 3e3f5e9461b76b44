"""Intervals and exact sums."""

from collections import Counter
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from dicewright.simulation import figures
from dicewright.simulation.tally import counts, exact_sum


@given(st.lists(st.floats(allow_nan=False, allow_infinity=False)))
def test_exact_sum_is_exact(values):
    assert exact_sum(np.array(values, float)) == sum(map(Fraction, values))


@given(st.lists(st.integers(0, 10**12)))
def test_counts(values):
    assert counts(np.array(values, np.int64)) == Counter(values)


@pytest.mark.parametrize(("samples", "t"), [(2, 12.706), (6, 2.571), (11, 2.228), (121, 1.980)])
def test_students_t_matches_the_tables(samples, t):
    assert figures.student(samples) == pytest.approx(t, abs=0.001)


def test_something_never_seen_still_has_an_interval():
    assert figures.share(0, 100) == figures.Figure(0, 0, pytest.approx(0.0370, abs=1e-4))
    assert figures.share(100, 100) == figures.Figure(1, pytest.approx(0.9630, abs=1e-4), 1)


def test_one_game_says_nothing_about_the_mean():
    assert figures.mean({7: 1}, 500) == figures.Figure(7, 0, 500)
