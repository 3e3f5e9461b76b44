"""First to Six."""

from dicewright import Game, option


class FirstToSix(Game):
    """Take turns to roll one die. The first to roll the top face wins."""

    RULES_VERSION = 1

    players: int = option(2, low=1, high=100)
    sides: int = option(6, low=2, high=1_000_000, help="Sides of the die")
    match_wins: bool = option(False, help="Rolling the same as the roll just before also wins")

    to_match: int = 0

    def turn(self) -> None:
        face = self.roll(self.sides)
        if face in (self.sides, self.to_match):
            self.win(self.seat)
        elif self.match_wins:
            self.to_match = face
