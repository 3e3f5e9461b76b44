"""How much of a game's outcome is settled as it goes on, and whether the standing sees that.

If two continuations of a game from some round have the same outcome with chance s, and from its
setup with chance s₀, then (s − s₀) / (1 − s₀) is settled by that round. It is the share of the
outcome's variance that play has decided so far.
"""

import math
from collections import Counter
from dataclasses import dataclass

import numpy as np

from dicewright.analysis.leaders import TENTHS
from dicewright.analysis.standings import Standings
from dicewright.engine.primitives import compact
from dicewright.engine.stream import Stream
from dicewright.figures import FEW_SAMPLES, Figure
from dicewright.simulation import batches
from dicewright.simulation.batches import BATCHES, Estimate, Sums
from dicewright.simulation.kernel import Recorder, outcome_of
from dicewright.simulation.playout import NEVER, column
from dicewright.simulation.snapshots import NOW, ROUND, SETUP, Snapshots

CANNOT_OVERFLOW = STAYS_IN_BOUNDS = True

_MARKS = TENTHS + 1  # the setup, and each tenth
_AGREED, _BY_PLAY, _BY_STANDING, _SUMS = range(4)
_FINE = 1 << 30
# A standing is blind where this much is settled, and by three standard errors it foretells less
# than this part of what a continuation does. One that counts everything foretells as much or more.
_MUCH, _LITTLE, _SURELY = 0.15, 0.5, 3.0


class SettledRecorder(Recorder):
    """Continues each game from each mark with other dice. This runs inside the compiled loop.

    A mark between two rounds is moved to one of them by lot, so that on average it is in place.
    The continuation from one mark parts from all later ones, and from the game itself, at that
    mark, so it is compared with each of them. The one from the setup is the game's twin.
    """

    TOTALS = ("continued",)

    def __init__(
        self, snapshots: Snapshots, standings: Standings | None, seed: int, mean_rounds: float
    ) -> None:
        self.snapshots, self.playout, self.standings = snapshots, snapshots.playout, standings
        self.mean_rounds, self.is_on = mean_rounds, mean_rounds > 0
        self.players = players = self.playout.game.players
        self.lots = Stream(~seed)
        self.continued = column("q", BATCHES * _MARKS * _SUMS)
        self.outcomes = column("q", _MARKS + 1)  # the game's own comes last
        self.gaps = column("d", _MARKS * players)  # its standings, less the twin's
        self.begin_game(0)

    @compact
    def begin_chunk(self) -> None:
        for at in range(len(self.continued)):
            self.continued[at] = 0

    def begin_game(self, number: int) -> None:
        self.lots.start(-number)
        self.lot = self.lots.below(_FINE) / _FINE
        self.batch, self.reached = number % BATCHES, 1

    def _round_at(self, mark: int) -> int:
        return int(self.mean_rounds * mark / TENTHS + self.lot)

    @compact
    def begin_round(self, rounds: int) -> None:
        """The game goes on after so many rounds."""
        while self.is_on and self.reached < _MARKS and self._round_at(self.reached) <= rounds:
            if self.standings is not None:
                for seat in range(self.players):
                    self.gaps[self.reached * self.players + seat] = self.standings.values[seat]
            self.snapshots.save(NOW)
            self.snapshots.branch(ROUND, self.reached)
            self.playout.play(NEVER, False)
            self.outcomes[self.reached] = outcome_of(self.playout.game)
            self.snapshots.load(NOW)
            self.reached += 1

    @compact
    def end_game(self) -> None:
        """It has stopped."""
        if not self.is_on:
            return
        outcomes = self.outcomes
        outcomes[0] = outcome_of(self.playout.game)
        for mark in range(self.reached, _MARKS + 1):
            outcomes[mark] = outcomes[0]
        both_reached = self._play_twin() if self.playout.rounds > 0 else 0
        both_reached *= self.players > 1  # with no rival, a standing has nothing to be blind to
        for mark in range(_MARKS):
            at = (self.batch * _MARKS + mark) * _SUMS
            for later in range(mark + 1, _MARKS + 1):
                agrees = outcomes[mark] == outcomes[later]
                self.continued[at + _AGREED] += agrees
                if 0 < mark < both_reached:
                    self.continued[at + _BY_PLAY] += agrees - (outcomes[0] == outcomes[later])
                    own, twins = self._gap(mark, outcomes[later]), self._gap(mark, outcomes[0])
                    self.continued[at + _BY_STANDING] += (own > twins) - (own < twins)

    def _play_twin(self) -> int:
        """Returns how many marks both reached, if there is a standing to compare them by."""
        playout, now, mark = self.playout, self.standings, 1
        self.snapshots.branch(SETUP, 0)
        if now is not None:
            now.clear()
        while playout.play(playout.rounds + 1, True):
            if now is not None:
                now.advance()
                while mark < self.reached and self._round_at(mark) < playout.rounds:
                    for seat in range(self.players):
                        self.gaps[mark * self.players + seat] -= now.values[seat]
                    mark += 1
        self.outcomes[0] = outcome_of(playout.game)
        return mark

    def _gap(self, mark: int, outcome: int) -> float:
        """How much better a winner stood than in the twin."""
        return self.gaps[mark * self.players + outcome] if outcome >= 0 else 0.0


@dataclass(frozen=True)
class Settling:
    """`blind_at` is a share of the game at which the standing is blind: halfway, if it is there."""

    settled: tuple[Figure, ...] | None = None
    settled_by_setup: Figure | None = None
    blind_at: float | None = None


def summarise(totals: Sums, outcomes: Counter[tuple[int, int]]) -> Settling:
    """From the recorder's totals, and the games' own outcomes counted by (batch, outcome)."""
    if outcomes.total() < FEW_SAMPLES:
        return Settling()
    sums = totals.reshape(BATCHES, _MARKS, _SUMS).transpose(2, 1, 0)
    by_outcome = [
        np.array([outcomes[batch, outcome] for batch in range(BATCHES)], object)
        for outcome in sorted({outcome for _, outcome in outcomes})
    ]
    games = sum(by_outcome[1:], by_outcome[0])

    def mean(above: Sums, comparisons: int = 1) -> Estimate:
        estimate = Estimate.ratio(above, games * comparisons)
        assert estimate is not None
        return estimate

    certain = mean(games)
    doubts = [certain - mean(sums[_AGREED, mark], _MARKS - mark) for mark in range(_MARKS)]
    at_first = certain - batches.total(mean(each) * mean(each) for each in by_outcome)
    # Rare upsets are too few to measure anything by.
    if at_first.value * outcomes.total() < FEW_SAMPLES:
        return Settling()
    by_setup = _share(certain - doubts[0] / at_first)
    if doubts[0].value * outcomes.total() < FEW_SAMPLES:
        return Settling(settled_by_setup=by_setup)

    def is_blind(mark: int) -> bool:
        by_play, by_standing = (
            mean(sums[n, mark], _MARKS - mark) for n in (_BY_PLAY, _BY_STANDING)
        )
        lack = by_play * _LITTLE - by_standing * math.copysign(1, by_standing.value)
        is_much = by_play.value >= _MUCH * doubts[0].value
        return is_much and lack.value > _SURELY * math.sqrt(lack.variance)

    marks = sorted(range(1, _MARKS), key=lambda mark: abs(2 * mark - TENTHS))
    return Settling(
        tuple(_share(certain - doubt / doubts[0]) for doubt in doubts[1:]),
        by_setup,
        next((mark / TENTHS for mark in marks if is_blind(mark)), None),
    )


def _share(estimate: Estimate) -> Figure:
    figure = estimate.figure()
    return Figure(*(min(max(each, 0.0), 1.0) for each in (figure.value, figure.low, figure.high)))
