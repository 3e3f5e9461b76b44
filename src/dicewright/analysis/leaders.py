"""Who leads as a game goes on: how often that changes, and how early it tells the winner."""

import math

from dicewright.engine.stream import Stream
from dicewright.rules.game import NOBODY, Game
from dicewright.simulation.kernel import Column, Recorder, column

CANNOT_OVERFLOW = True

TENTHS = 10
MOST_SPELLS = 4096


class LeaderRecorder(Recorder):
    """Keeps a game's spells in the lead until its length is known. It runs in the compiled loop.

    Of seats that are level, the leader is the one with the highest lot in this game. When there
    are too many spells to keep, only the last to begin in each `grain` turns is kept.
    """

    COLUMNS = ("lead_changes",)
    TOTALS = ("leader_won",)

    def __init__(self, players: int, rows: int, seed: int) -> None:
        self.lead_changes = column("q", rows)
        self.leader_won = column("q", TENTHS)
        self.began = column("q", MOST_SPELLS)
        self.holders = column("q", MOST_SPELLS)
        self.lots = column("q", players)
        self.stream = Stream(~seed)  # no game's dice have a negative seed
        self.begin_game(0)

    def begin_chunk(self) -> None:
        for tenth in range(TENTHS):
            self.leader_won[tenth] = 0

    def begin_game(self, number: int) -> None:
        self.stream.start(number)
        for seat in range(len(self.lots)):
            self.lots[seat] = self.stream.bits()
        self.began[0], self.holders[0] = 0, NOBODY
        self.latest = self.changes = 0
        self.grain = 1
        self.last_alone = NOBODY

    def first_of(self, seats: Column, standings: Column, count: int) -> tuple[int, bool]:
        """The leader among the first `count` seats, and whether it is alone."""
        best, leader, lot, level = -math.inf, NOBODY, 0, 0
        for place in range(count):
            standing, seat = standings[place], seats[place]
            own_lot = self.lots[seat]
            is_ahead, is_level = standing > best, standing == best
            level = 0 if is_ahead else level + is_level
            if is_ahead | (is_level & (own_lot > lot)):
                best, leader, lot = standing, seat, own_lot
        return leader, count > 0 and not level

    def note(self, turns: int, leader: int, is_alone: bool) -> None:
        """After so many turns this seat led."""
        if is_alone:
            self.changes += (self.last_alone != NOBODY) & (self.last_alone != leader)
            self.last_alone = leader
        if leader != self.holders[self.latest]:
            while self.latest + 1 == len(self.began):
                self._thin_out()
            self.latest += 1
            self.began[self.latest], self.holders[self.latest] = turns, leader

    def _thin_out(self) -> None:
        self.grain *= 2
        kept = 0
        for at in range(1, self.latest + 1):
            kept += self.began[at] // self.grain != self.began[kept] // self.grain
            self.began[kept], self.holders[kept] = self.began[at], self.holders[at]
        self.latest = kept

    def end_game(self, game: Game, row: int, turns: int) -> None:
        self.lead_changes[row] = self.changes
        spell = 0
        for tenth in range(TENTHS if game._dw_over else 0):
            while spell < self.latest and self.began[spell + 1] * TENTHS <= (tenth + 1) * turns:
                spell += 1
            leader = self.holders[spell]
            self.leader_won[tenth] += (leader != NOBODY) & (leader == game._dw_winner)
