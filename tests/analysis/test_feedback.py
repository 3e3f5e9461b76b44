"""Feedback, on games whose true figures are known."""

import math

import pytest

from dicewright import Figure, InputError, PlayError, analyze, compare, trace
from dicewright.analysis.feedback import verdict
from support import assert_near

# A round multiplies the gap between two seats by 1 + pull and adds noise, so the gain is `pull`.
PLANTED = """
class Planted(Game):
    players = 2
    pull: float = option(0.0)
    gap: float = 0.0
    played: int = 0

    def turn(self):
        self.gap += self.pull * self.gap + (1 if self.roll(2) == 1 else -1)
        self.played += 1
        self.end_round()
        if self.played == 9:
            self.win(self.gap < 0)

    def standing(self, seat):
        return 100 + (self.gap if seat == 0 else 0)
"""
# A fair walk of nine steps ends against its first step if the other eight sum to -2 or less.
COMEBACK = sum(math.comb(8, ups) for ups in range(4)) / 2**8


@pytest.mark.parametrize(("pull", "said"), [(0.05, "positive"), (0, "neutral"), (-0.2, "negative")])
def test_a_planted_gain_is_recovered(game_from, pull, said):
    result = analyze(game_from(PLANTED, items=f"pull={pull}"), games=200_000, seed=1)
    assert_near(result.gain, pull)
    assert (result.verdict, result.rounds.value) == (said, 9)


def test_intervals_cover_the_truth_95_times_in_100(game_from):
    """Of 400 runs, fewer than 360 or more than 396 cover once in 100,000, for each figure."""
    walk = game_from(PLANTED)
    truths = {"gain": 0, "first_loser_wins": COMEBACK, "win": 6 / 11, "turns": 6}
    covered = dict.fromkeys(truths, 0)
    for seed in range(400):
        fair, sixes = (analyze(g, games=1000, seed=seed, threads=1) for g in (walk, "first-to-six"))
        seen = [fair.gain, fair.first_loser_wins, sixes.win[0], sixes.turns]
        for (name, truth), figure in zip(truths.items(), seen, strict=True):
            covered[name] += figure.low <= truth <= figure.high
    print(covered)
    assert all(360 <= times <= 396 for times in covered.values()), covered


def test_leads_are_taken_over_the_seats_that_began_the_round(game_from):
    game = game_from("""
        ROUNDS = [(6, 3, 0, 9), (9, 0, 0, 50), (9, 0, 0, 50)]
        class Fixed(Game):
            players = 4
            step: int = 0
            def turn(self):
                self.step += 1
                self.end_round()
                if self.step == 2:
                    self.win(2)
            def standing(self, seat):
                return ROUNDS[self.step][seat]
            def still_in(self, seat):
                return seat < 3 - self.step
    """)
    result = analyze(game, games=2, interpret=True)
    # Leads (3, 0, -3) change by (3, -3, 0); then leads (4.5, -4.5) stay as they are.
    assert result.gain.value == pytest.approx(9 / (18 + 40.5))
    assert (result.first_loser_wins.value, result.verdict) == (1, "unclear")


@pytest.mark.parametrize("game", ["first-to-six", "over-under", "liars-dice:duel"])
def test_without_a_standing_or_a_lead_the_figures_are_null(game):
    result = analyze(game, games=50, seed=1, interpret=True)
    assert (result.gain, result.verdict, result.first_loser_wins) == (None, None, None)


@pytest.mark.parametrize(
    ("low", "high", "said"),
    [
        (0.006, 0.1, "positive"),
        (-0.1, -0.006, "negative"),
        (-0.005, 0.005, "neutral"),
        (0.001, 0.1, "unclear"),
        (-0.01, 0.01, "unclear"),
    ],
)
def test_verdicts(low, high, said):
    assert verdict(Figure((low + high) / 2, low, high), 1000) == said


@pytest.mark.parametrize(
    ("start", "message"),
    [
        ("100 +", "returned None"),
        ("return self.roll(6) +", "may not roll"),
        ("self.played = 1 + 0 *", "may only look"),
    ],
)
def test_a_standing_must_be_a_number_and_only_look(game_from, start, message):
    game = game_from(PLANTED.replace("return 100 +", start))
    with pytest.raises(PlayError, match=message) as caught:
        analyze(game, seed=1)
    assert trace(game, seed=1, number=caught.value.number).error.reason == caught.value.reason


def test_compare_is_an_analysis_of_each_with_one_seed():
    classic, house = compare("liars-dice", "liars-dice:house", games=5000).variants
    assert classic.seed == house.seed
    assert house.gain == analyze("liars-dice:house", games=5000, seed=house.seed).gain
    with pytest.raises(InputError, match="two games or more"):
        compare("lcr")
