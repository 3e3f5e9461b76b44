"""Follow the standings from round to round. This runs inside the compiled loop.

A seat's *lead* is its standing at the start of a round minus the mean of the seats still in. Its
*change* is its lead at the end of the round, over the same seats, minus that.
"""

import functools
from dataclasses import dataclass

from dicewright.analysis.curve import CurveRecorder
from dicewright.analysis.leaders import LeaderRecorder
from dicewright.analysis.samples import SampleRecorder
from dicewright.engine import flow
from dicewright.rules.game import NOBODY, Game
from dicewright.simulation.kernel import Column, Meter, MeterMaker, Recorder, column
from dicewright.simulation.plan import Plan

CANNOT_OVERFLOW = True


@dataclass(frozen=True)
class Scale:
    """What the meter must know of a game beforehand: the size of its leads, and its length."""

    bin_width: float = 1.0
    early_rounds: int = 0


def meter_for(plan: Plan, scale: Scale | None = None) -> MeterMaker:
    """What watches a game for feedback. Without a standing there is nothing to watch."""
    if not plan.game._dw_schema.defines("standing"):
        return Meter
    return functools.partial(FeedbackMeter, seed=plan.seed, scale=scale or Scale())


class FeedbackMeter(Meter):
    """For each game, sums over its rounds and seats: of lead × change, lead² and lead × fell."""

    COLUMNS = ("growth", "spread", "falls", "early_growth", "early_spread", "first_loser")

    def __init__(self, players: int, rows: int, seed: int, scale: Scale) -> None:
        self.growth = column("d", rows)
        self.spread = column("d", rows)
        self.falls = column("d", rows)
        self.early_growth = column("d", rows)  # the same, over the early rounds
        self.early_spread = column("d", rows)
        self.first_loser = column("q", rows)
        self.early_rounds = scale.early_rounds
        self.curve = CurveRecorder(scale.bin_width)
        self.leaders = LeaderRecorder(players, rows, seed)
        self.samples = SampleRecorder()
        # The first `count` places of these hold the seats that began the round.
        self.seats = column("q", players)
        self.before = column("d", players)
        self.after = column("d", players)
        self.count = 0
        self.begin_game(0)

    def recorders(self) -> list[Recorder]:
        return [self, self.curve, self.leaders, self.samples]

    def begin_chunk(self) -> None:
        self.curve.begin_chunk()
        self.leaders.begin_chunk()
        self.samples.begin_chunk()

    def begin_game(self, number: int) -> None:
        self.game_growth = self.game_spread = self.game_falls = 0.0
        self.game_early_growth = self.game_early_spread = 0.0
        self.game_loser = NOBODY
        self.rounds = self.round_began = 0
        self.curve.begin_game(number)
        self.leaders.begin_game(number)
        self.samples.begin_game(number)

    def begin_round(self, game: Game) -> None:
        count = 0
        for seat in range(game.players):
            if flow.is_in(game, seat):
                self.seats[count] = seat
                self.before[count] = flow.standing(game, seat)
                count += 1
        self.count = count

    def end_round(self, game: Game, turns: int) -> None:
        count = self.count
        for place in range(count):
            self.after[place] = flow.standing(game, self.seats[place])
        self._measure_leads(count)
        self.rounds += 1
        if self.rounds <= self.early_rounds:
            self.game_early_growth, self.game_early_spread = self.game_growth, self.game_spread
        if self.game_loser == NOBODY and count > 1:
            self.game_loser = self._alone_in_last(self.before)
            if self.game_loser == NOBODY:
                self.game_loser = self._alone_in_last(self.after)
        self.leaders.note(self.round_began, *self.leaders.first_of(self.seats, self.before, count))
        self.samples.note_round(self.seats, self.before, self.after, count)
        self.round_began = turns

    def end_game(self, game: Game, row: int, turns: int) -> None:
        self.growth[row] = self.game_growth
        self.spread[row] = self.game_spread
        self.falls[row] = self.game_falls
        self.early_growth[row] = self.game_early_growth
        self.early_spread[row] = self.game_early_spread
        self.first_loser[row] = self.game_loser
        if turns:
            self._note_last_leader(game, turns)
        self.leaders.end_game(game, row, turns)
        self.samples.end_game(game)

    def _measure_leads(self, count: int) -> None:
        # Measured from the first seat, so that equal standings give leads of exactly 0.
        first_before, first_after = self.before[0], self.after[0]
        mean_before = mean_after = 0.0
        for place in range(1, count):
            mean_before += self.before[place] - first_before
            mean_after += self.after[place] - first_after
        mean_before /= max(count, 1)
        mean_after /= max(count, 1)
        for place in range(count if count > 1 else 0):
            before, after = self.before[place], self.after[place]
            lead = before - first_before - mean_before
            change = after - first_after - mean_after - lead
            fell = 1.0 if after < before else 0.0
            self.game_growth += lead * change
            self.game_spread += lead * lead
            self.game_falls += lead * fell
            self.curve.note(lead, change, fell)

    def _note_last_leader(self, game: Game, turns: int) -> None:
        for place in range(self.count):  # uncounted turns may have followed the last round
            self.after[place] = flow.standing(game, self.seats[place])
        self.leaders.note(turns, *self.leaders.first_of(self.seats, self.after, self.count))

    def _alone_in_last(self, standings: Column) -> int:
        last, tied = 0, False
        for place in range(1, self.count):
            if standings[place] <= standings[last]:
                last, tied = place, standings[place] == standings[last]
        return NOBODY if tied else self.seats[last]
