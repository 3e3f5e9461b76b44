"""Farkle: roll six dice, set aside the ones that score, and know when to stop."""

from collections import Counter
from collections.abc import Iterator, Sequence
from enum import Enum, auto
from functools import cache
from itertools import combinations

from dicewright import (
    Game,
    Note,
    Track,
    Turn,
    move_name,
    narration,
    option,
    per_seat,
    preset,
    table_view,
)

ALL_DICE = 6
SINGLES = {1: 100, 5: 50}

Dice = tuple[int, ...]


class Call(Enum):
    ROLL = auto()
    BANK = auto()


def points(dice: Dice) -> int:
    """What these dice are worth together, or 0 unless every one of them scores."""
    counts = Counter(dice)
    match list(counts.values()):
        case [1, 1, 1, 1, 1, 1] | [2, 2, 2]:  # A straight, or three pairs.
            return 1500
        case [3, 3]:  # Two triples.
            return 2500
    total = 0
    for face, count in counts.items():
        if count >= 3:
            triple = 1000 if face == 1 else 100 * face
            total += triple * 2 ** (count - 3)  # Each die after the third doubles it.
        elif face in SINGLES:
            total += count * SINGLES[face]
        else:
            return 0
    return total


@cache
def keeps(roll: Dice) -> tuple[Dice, ...]:
    """Every handful that may be set aside from a roll, the most valuable first."""
    handfuls = {dice for size in range(1, len(roll) + 1) for dice in combinations(roll, size)}
    scoring = [dice for dice in sorted(handfuls) if points(dice)]
    return tuple(sorted(scoring, key=points, reverse=True))


@preset("quick", "About ten rounds, with a helping hand", target=5500, catch_up=8)
class Farkle(Game):
    """Roll six dice and keep some that score, then bank or roll the rest.

    If a roll scores nothing, that is a farkle, and the turn's points are lost. Once someone
    reaches the target, everyone else has one last turn to beat them.
    """

    players: int = option(2, low=2, high=8)
    target: int = option(10_000, low=500, help="Points that start the final round")
    opening: int = option(500, low=0, help="Points needed in one turn to get on the board")
    catch_up: int = option(0, low=0, high=100, help="Percent of your deficit added when you bank")

    score: list[int] = per_seat(0)
    at_stake: int = 0
    in_hand: int = ALL_DICE
    to_beat: int | None = None  # In the final round, the seat with the best score.
    closer: int | None = None  # The seat that reached the target first.

    def turn(self) -> None:
        self.score[self.seat] += self.push_your_luck()
        self.at_stake, self.in_hand = 0, ALL_DICE

        if self.closer is None and self.score[self.seat] >= self.target:
            self.closer = self.to_beat = self.seat
        if self.to_beat is not None:
            if self.score[self.seat] > self.score[self.to_beat]:  # A tie is not enough.
                self.to_beat = self.seat
            if self.left(self.seat) == self.closer:
                self.win(self.to_beat)

    def push_your_luck(self) -> int:
        """Roll until you bank or farkle. Returns the points won."""
        while handfuls := keeps(tuple(sorted(self.roll(6) for _ in range(self.in_hand)))):
            kept = self.choose(handfuls, ask="Which dice do you keep?")
            self.at_stake += points(kept)
            self.in_hand -= len(kept)
            if hot_dice := self.in_hand == 0:
                self.in_hand = ALL_DICE
            question = "Hot dice! Roll all six again, or bank?" if hot_dice else "Roll on, or bank?"
            if self.may_bank() and self.choose(list(Call), ask=question) is Call.BANK:
                return self.at_stake + self.bonus()
        return 0

    def may_bank(self) -> bool:
        """Your first points must come to the opening minimum."""
        return self.score[self.seat] > 0 or self.at_stake >= self.opening

    def bonus(self) -> int:
        """The house rule: a share of your gap to the leader, rounded down to a multiple of 50."""
        gap = max(self.score) - self.score[self.seat]
        return gap * self.catch_up // 100 // 50 * 50

    def standing(self, seat: int) -> int:
        return self.score[seat]

    @table_view
    def pieces(self, viewer: int | None) -> Iterator[Track | Note]:
        for seat, score in enumerate(self.score):
            yield Track("score", score, self.target, seat=seat)
        yield Note("at stake", self.at_stake)
        if not self.may_bank():
            yield Note("needed to open", self.opening)
        if self.closer is not None:
            yield Note("final round, best score", max(self.score))

    @move_name
    def label(self, move: Dice | Call, names: Sequence[str]) -> str:
        match move:
            case Call.BANK:
                return f"bank {self.at_stake + self.bonus()}"
            case Call.ROLL:
                return f"roll {self.in_hand} {'die' if self.in_hand == 1 else 'dice'}"
            case _:
                faces = " ".join(map(str, move))
                return f"keep {faces} for {points(move)}"

    @narration
    def tell(self, turn: Turn) -> Iterator[str]:
        if self.score[turn.seat] > turn.before.score[turn.seat]:
            yield f"{turn.name} now has {self.score[turn.seat]}."
        else:
            lost = sum(points(move) for move in turn.moves if not isinstance(move, Call))
            yield f"Farkle! {turn.name} loses {lost}." if lost else "Farkle!"
        if self.closer != turn.before.closer:
            yield f"{turn.name} has reached {self.target}. Everyone else gets one last turn."


@Farkle.strategy
def steady(game: Farkle, moves: Sequence[Dice | Call], threshold: int = 300) -> Dice | Call:
    """Keep the best dice and bank at the threshold, but always roll hot dice."""
    if Call.BANK not in moves:
        return moves[0]
    if game.closer is not None:  # In the final round, only the lead is worth banking.
        total = game.score[game.seat] + game.at_stake + game.bonus()
        return Call.BANK if total > max(game.score) else Call.ROLL
    return Call.BANK if game.at_stake >= threshold and game.in_hand < ALL_DICE else Call.ROLL
