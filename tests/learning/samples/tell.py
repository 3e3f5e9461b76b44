"""Rules with every kind of value that a bot without hooks sees, for a frozen bot."""

from enum import Enum
from typing import NamedTuple

from dicewright import Die, Game, array, per_seat


class Claim(NamedTuple):
    size: int


class Mood(Enum):
    CALM, WILD = range(2)


MOODS = Die(Mood.CALM, Mood.WILD)


class Tell(Game):
    players = 2
    hand: list[list[int]] = per_seat(array(2, 0), secret=True)
    claim: Claim | None = None
    word: str = "hush"
    share: float = 0.25

    def setup(self):
        for seat in range(2):
            self.hand[seat][1] = 9 * self.roll_counts(2, 2, seen_by=seat)[1]

    def turn(self):
        mood = self.roll(MOODS)
        if self.claim is None:
            self.claim = self.choose([Claim(9), Claim(18)])
            self.word, self.share = self.choose(["yes", "no"]), 0.7
        else:
            doubts = self.choose([0, 1])
            is_true = self.hand[0][1] >= self.claim.size or mood is Mood.WILD
            self.win(int(doubts != is_true))
