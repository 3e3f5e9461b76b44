"""The sampling driver: dice from a random stream, choices from bots."""

from collections.abc import Sequence
from typing import Any

from dicewright.engine.primitives import is_compiled
from dicewright.engine.stream import Stream
from dicewright.rules.die import AnyDie
from dicewright.rules.driver import Driver
from dicewright.rules.game import Game, no_legal_move
from dicewright.rules.moves import Moves
from dicewright.rules.primitives import BOT, act_as
from dicewright.rules.strategies import Bot

_BLIND_DRAWS = 64


class Sampler(Driver):
    """Answers every question at once, so that a game plays itself."""

    def __init__(self, seed: int, bots: Sequence[Bot]) -> None:
        self.stream = Stream(seed)
        self.picks = [bot.pick for bot in bots]

    def roll(self, game: Game, die: AnyDie, seen_by: int | None) -> int:
        return self.stream.below(die._sides())

    def choose(self, game: Game, moves: Moves[Any]) -> object:
        # Compiled code skips this search: no answer can be legal, so the game comes back here.
        if not is_compiled() and not moves:
            raise no_legal_move(game)
        return act_as(game, BOT, self.picks[game._dw_seat], game, moves)

    def any_move(self, game: Game, moves: Moves[Any]) -> object:
        # Drawing until a move is legal is uniform, and spares filtering a long list.
        candidates = moves._candidates
        for _ in range(_BLIND_DRAWS):
            move = candidates[self.stream.below(len(candidates))]
            if moves._allows(move):
                return move
        return moves[self.stream.below(len(moves))]
