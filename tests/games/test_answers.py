"""The built-in games against outside facts.

About 250 figures are each allowed five standard errors: a false alarm once in 7,000 seeds.
"""

import pytest

from dicewright import analyze, simulate, solve
from known_answers import EXACT, SAMPLED
from support import assert_near


@pytest.mark.parametrize(("game", "strategy", "nobody", "turns", "wins"), EXACT)
def test_simulated_answers(game, strategy, nobody, turns, wins):
    result = simulate(game, games=100_000, seed=1, strategy=strategy)
    assert result.compiled
    for figure, wanted in zip([*result.win, result.nobody], [*wins, nobody], strict=True):
        assert_near(figure, wanted)
    assert_near(result.turns, turns)


def agrees(figure, wanted, digits):
    """Within the figure's bounds, once the known value's own rounding is allowed for."""
    slack = 10.0**-digits
    return figure.margin <= 1e-9 and figure.low - slack <= wanted <= figure.high + slack


@pytest.mark.parametrize(("game", "strategy", "nobody", "turns", "wins"), EXACT)
def test_solved_answers(game, strategy, nobody, turns, wins):
    result = solve(game, strategy=strategy)
    assert result.compiled
    assert result.converged
    for figure, wanted in zip([*result.win, result.nobody], [*wins, nobody], strict=True):
        assert agrees(figure, wanted, 11)
    assert agrees(result.turns, turns, 9)
    assert abs(sum(result.length.values()) - 1) <= result.length_error <= 1e-9
    mean = sum(int(turns) * share for turns, share in result.length.items())
    assert mean == pytest.approx(turns, abs=1e-5)


@pytest.mark.parametrize(
    ("game", "strategy", "play", "first_seat", "digits"),
    [
        ("pig", "optimal", "optimal", 0.5305927253, 10),  # Neller and Presser give 53.06%
        ("pig:target=20", None, "optimal", 0.6155585498, 10),
        ("pig", ["best-response", "hold-at"], "best-response", 0.587368, 6),
        pytest.param(
            "pig", ["equilibrium", "hold-at"], "fixed", 0.571498, 6, marks=pytest.mark.full
        ),
        ("chutes-and-ladders", None, None, 0.507912, 6),
    ],
)
def test_published_chances(game, strategy, play, first_seat, digits):
    result = solve(game, strategy=strategy, length=False)
    assert (result.play, result.converged) == (play, True)
    assert agrees(result.win[0], first_seat, digits)


def test_published_length_of_chutes_and_ladders():
    assert agrees(solve("chutes-and-ladders:players=1").turns, 39.2251223082, 10)


def test_published_fractions_of_first_to_six():
    def fractions(game, **more):
        result = solve(game, fractions=True, **more)
        return [each.fraction for each in (*result.win, result.turns)]

    assert fractions("first-to-six") == ["6/11", "5/11", "6"]
    assert fractions("first-to-six:match_wins") == ["1/2", "1/2", "7/2"]
    assert fractions("first-to-six:match_wins", at="seat=2,to_match=4") == ["2/5", "3/5", "3"]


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
