"""Bounds stay true, and nothing hangs, where games are very long or never end."""

import math
from fractions import Fraction

import pytest

from dicewright import solve
from support import holds


@pytest.mark.parametrize(("line", "goal"), [(51, 1000), (50, 300), (52, 400)])
def test_gamblers_ruin(line, goal):
    start, up = goal // 2, Fraction(101 - line, 100)
    wins, turns = Fraction(1, 2), Fraction(start * start)
    if (odds := (1 - up) / up) != 1:
        wins = (1 - odds**start) / (1 - odds**goal)
        turns = (start - goal * wins) / (1 - 2 * up)
    result = solve(f"over-under:line={line},bankroll={start},goal={goal}")
    assert holds(result.win[0], wins)
    assert holds(result.turns, turns)
    assert result.converged


def test_lengths_too_long_to_list_are_accounted_for():
    result = solve("first-to-six:sides=100000")
    assert holds(result.win[0], Fraction(100_000, 199_999))
    assert holds(result.turns, 100_000)
    assert result.length_beyond == pytest.approx(math.exp(-1), abs=1e-4)
    assert sum(result.length.values()) + result.length_beyond == pytest.approx(1, abs=1e-8)
    assert "leaves out the longest 36.8%" in " ".join(str(result).split())


RARE = """
    class Rare(Game):
        players = 2
        run: int = option(5)
        sixes: int = 0

        def turn(self):
            self.sixes = self.sixes + 1 if self.roll(6) == 6 else 0
            if self.sixes == self.run:
                self.win(self.seat)
"""


def test_a_mean_that_no_float_holds_to_the_tolerance_says_so(game_from):
    result = solve(game_from(RARE, items="run=12"), interpret=True, length=False)
    assert holds(result.turns, (6**13 - 6) // 5)
    assert 1e-9 < result.turns.margin < 1e-3
    assert not result.converged
    assert "Not every bound" in str(result)


def test_a_looser_tolerance_is_still_true():
    tight, loose = (solve("lcr:players=5", tolerance=each) for each in (1e-9, 1e-3))
    for exact, rough in zip([*tight.win, tight.turns], [*loose.win, loose.turns], strict=True):
        assert holds(rough, exact.value)
        assert exact.margin < rough.margin <= 1e-3


TRAP = """
    class Trap(Game):
        players = 2
        size: int = option(1)
        odds: int = option(6)
        place: int = 0

        def turn(self):
            if self.place > 0:
                self.place = self.place % self.size + 1
            elif (face := self.roll(self.odds)) == 1:
                self.place = 1
            elif face == 6:
                self.win(self.seat)
"""


@pytest.mark.parametrize("size", [1, 150_000])  # the larger has a second thread to call off
def test_a_game_that_may_never_end(game_from, size):
    result = solve(game_from(TRAP, items=f"size={size}"), threads=2)
    assert all(map(holds, [*result.win, result.unfinished], [Fraction(n, 10) for n in (3, 2, 5)]))
    assert holds(result.turns, 3)
    assert sum(result.length.values()) == pytest.approx(0.5)
    assert "never ends 50.00% of the time" in " ".join(str(result).split())


def test_a_game_that_never_ends(game_from):
    result = solve(game_from(TRAP, items="odds=5"), interpret=True)
    assert (result.unfinished.low, result.turns, result.length) == (1, None, {})
    assert str(result).startswith("The game never ends.")


def test_a_turn_limit_cuts_games_off_as_in_simulate():
    result = solve("first-to-six", max_turns=3, fractions=True)
    assert [each.fraction for each in (*result.win, result.unfinished)] == [
        "61/216",
        "5/36",
        "125/216",
    ]
    assert list(result.length) == ["1", "2", "3"]


def test_more_dice_than_a_float_counts_exactly(game_from):
    rules = """
        class Many(Game):
            players = 1

            def turn(self):
                self.win(0) if self.roll_counts(70, Die(0, 0, 1))[1] > 25 else self.draw()
    """
    result = solve(game_from(rules), interpret=True)
    ways = sum(math.comb(70, ones) * 2 ** (70 - ones) for ones in range(26, 71))
    assert holds(result.win[0], Fraction(ways, 3**70))
    assert result.win[0].margin < 1e-12


def test_a_long_road_to_a_slow_ending(game_from):
    """Large enough to be swept as one, and slow enough to need elimination."""
    rules = """
        class Road(Game):
            players = 2
            place: int = 0

            def turn(self):
                if self.place < 21_000:
                    self.place += 1
                elif self.place == 21_000:
                    self.place += self.roll(100) == 1
                    self.pass_to(self.seat)
                elif self.roll(60) == 1:
                    self.win(self.seat)
    """
    result = solve(game_from(rules), length=False)
    assert holds(result.win[0], Fraction(60, 119))
    assert holds(result.turns, 21_160)
    assert result.course().sample[0][0] == pytest.approx(60 / 119)
