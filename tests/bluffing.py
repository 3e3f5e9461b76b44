"""A small bluffing game that is not built in, and has no hooks."""

from dicewright import Game, per_seat, solve

EIGHTHS_FOR_A_SHOWDOWN = (5, 6, 7, 8)  # by the number of raises
EIGHTHS_FOR_A_FOLD = (0, 5, 6, 7)


class Nerve(Game):
    """Each hides a die, and may raise. The more is raised, the likelier the better die wins."""

    players = 2
    die: list[int] = per_seat(0, secret=True)
    raises: int = 0

    def setup(self):
        for seat in range(2):
            self.die[seat] = self.roll(6, seen_by=seat)

    def turn(self):
        move = self.choose(["call", *["fold"] * (self.raises > 0), *["raise"] * (self.raises < 3)])
        if move == "raise":
            self.raises += 1
            return
        self.reveal()
        if move == "fold":
            ahead, eighths = self.left(self.seat), EIGHTHS_FOR_A_FOLD[self.raises]
        else:
            ahead = (
                self.roll(2) - 1 if self.die[0] == self.die[1] else int(self.die[1] > self.die[0])
            )
            eighths = EIGHTHS_FOR_A_SHOWDOWN[self.raises]
        self.win(ahead if self.roll(8) <= eighths else self.left(ahead))


def exploitability(game, bot):
    """Exact, for two players and no draws: the mean best reply's gain, with payoffs of ±1."""
    first = solve(game, strategy=["best-response", bot], length=False).win[0]
    second = solve(game, strategy=[bot, "best-response"], length=False).win[1]
    return first.high + second.high - 1
