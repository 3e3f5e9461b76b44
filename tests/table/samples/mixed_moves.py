"""A game with no hooks, every kind of move, and state outside its fields. Frozen logs are of it."""

from enum import Enum
from typing import NamedTuple

from dicewright import Die, Game, option, per_seat


class Call(Enum):
    PASS = 0


class Bet(Enum):
    PASS = 0


class Raise(NamedTuple):
    by: int


class MixedMoves(Game):
    players = 2
    share: float = option(0.5)

    peeked: list[int] = per_seat(0, secret=True)
    score: list[int] = per_seat(0)
    seen: list[int] = []

    def setup(self):
        self.points = self.score  # a second name for a field's list
        self.pass_to(self.choose([0, 1], ask="Who starts?"))

    def turn(self):
        me = self.seat
        self.seen.append(self.roll(Die(0, 0, 1, 2)))
        self.points[me] += 1
        self.peeked[me] = self.roll(4, seen_by=me)
        for _ in range(2):
            move = self.choose([Call.PASS, Bet.PASS, Raise(1), (1, 2), "hint", 3, 3, None])
            gain = self.peeked[me] if move in (Bet.PASS, Raise(1)) else len(self.seen) % 2
            self.score[me] += gain
        if self.score[me] * self.share >= 8:
            self.reveal()
            self.win(me)
