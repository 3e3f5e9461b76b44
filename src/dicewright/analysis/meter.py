"""Follow the standings from round to round. This runs inside the compiled loop.

A seat's *lead* is its standing at the start of a round minus the mean of the seats still in. Its
*change* is its lead at the end of the round, over the same seats, minus that.
"""

from dicewright.engine import flow
from dicewright.rules.game import NOBODY, Game
from dicewright.simulation.kernel import Column, Meter, column

CANNOT_OVERFLOW = True


class FeedbackMeter(Meter):
    """For each game: the sums of lead × change and of lead², and the first to be alone in last."""

    COLUMNS = ("growth", "spread", "first_loser")

    def __init__(self, players: int, rows: int) -> None:
        self.growth = column("d", rows)
        self.spread = column("d", rows)
        self.first_loser = column("q", rows)
        # The first `count` places of these hold the seats that began the round.
        self.seats = column("q", players)
        self.leads = column("d", players)
        self.earlier_leads = column("d", players)
        self.count = 0
        self.begin_game()

    def begin_game(self) -> None:
        self.game_growth = self.game_spread = 0.0
        self.game_loser = NOBODY

    def begin_round(self, game: Game) -> None:
        self.count = 0
        for seat in range(game.players):
            if flow.is_in(game, seat):
                self.seats[self.count] = seat
                self.count += 1
        self._read_leads(game, self.earlier_leads)

    def end_round(self, game: Game) -> None:
        self._read_leads(game, self.leads)
        for place in range(self.count):
            lead = self.earlier_leads[place]
            self.game_growth += lead * (self.leads[place] - lead)
            self.game_spread += lead * lead
        if self.game_loser == NOBODY:
            self.game_loser = self._alone_in_last(self.earlier_leads)
        if self.game_loser == NOBODY:
            self.game_loser = self._alone_in_last(self.leads)

    def end_game(self, row: int) -> None:
        self.growth[row] = self.game_growth
        self.spread[row] = self.game_spread
        self.first_loser[row] = self.game_loser

    def _read_leads(self, game: Game, leads: Column) -> None:
        # Measured from the first seat, so that equal standings give leads of exactly 0.
        origin = total = 0.0
        for place in range(self.count):
            standing = flow.standing(game, self.seats[place])
            origin = origin if place else standing
            leads[place] = standing - origin
            total += standing - origin
        mean = total / max(self.count, 1)
        for place in range(self.count):
            leads[place] -= mean

    def _alone_in_last(self, leads: Column) -> int:
        last, tied = 0, self.count < 2
        for place in range(1, self.count):
            if leads[place] <= leads[last]:
                last, tied = place, leads[place] == leads[last]
        return NOBODY if tied else self.seats[last]
