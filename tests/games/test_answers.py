"""The built-in games against outside facts.

About 250 figures are each allowed five standard errors: a false alarm once in 7,000 seeds.
"""

import pytest

from dicewright import analyze, simulate
from known_answers import EXACT, SAMPLED
from support import assert_near


@pytest.mark.parametrize(("game", "strategy", "wins", "nobody", "turns"), EXACT)
def test_exact_answers(game, strategy, wins, nobody, turns):
    result = simulate(game, games=100_000, seed=1, strategy=strategy)
    assert result.compiled
    for figure, wanted in zip([*result.win, result.nobody], [*wins, nobody], strict=True):
        assert_near(figure, wanted)
    assert_near(result.turns, turns)


@pytest.mark.parametrize(("game", "strategy", "known"), SAMPLED)
def test_liars_dice_against_another_simulator(game, strategy, known):
    result = analyze(game, games=10_000, seed=1, strategy=strategy)
    ours = [result.turns, result.rounds, result.gain, result.first_loser_wins]
    for figure, (wanted, error) in zip(ours, known, strict=True):
        assert_near(figure, wanted, error)


def test_chutes_and_ladders_published_values():
    assert_near(simulate("chutes-and-ladders:players=1", seed=1).turns, 39.2251223082)
    assert_near(simulate("chutes-and-ladders", games=10**6, seed=1).win[0], 0.507912)


def test_an_odd_length_means_that_the_first_seat_won_first_to_six():
    first, second = simulate("first-to-six", seed=1).length_by_winner
    assert {int(turns) % 2 for turns in first} == {1}
    assert {int(turns) % 2 for turns in second} == {0}
