"""`trace`: one game of a run, written out turn by turn."""

import copy
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum
from typing import Any

from dicewright import spelling
from dicewright.catalog import GameLike, StrategyLike
from dicewright.engine import flow
from dicewright.engine.sampling import Sampler
from dicewright.errors import PlayError
from dicewright.rules.die import AnyDie
from dicewright.rules.driver import Driver
from dicewright.rules.game import NOBODY, Game, fresh_copy
from dicewright.rules.moves import Moves
from dicewright.rules.primitives import RULES
from dicewright.simulation import players
from dicewright.simulation.plan import MOST_GAMES, Count, Plan, Settings


@dataclass(frozen=True)
class Transcript:
    """Every roll, choice and change of one game. `error` is what cut it short, if anything did."""

    seed: int
    number: int
    lines: tuple[str, ...]
    error: PlayError | None

    def __str__(self) -> str:
        return "\n".join([*self.lines, *([str(self.error)] if self.error else [])])


def trace(
    game: GameLike,
    *,
    seed: Count | None = None,
    number: Count = 1,
    strategy: StrategyLike | Sequence[StrategyLike] | None = None,
    max_turns: Count | None = None,
) -> Transcript:
    """Play game `number` of `seed` again, interpreted, exactly as `simulate` played it."""
    plan = Plan.of(game, Settings(seed=seed, strategy=strategy, max_turns=max_turns))
    wanted = spelling.count("The game's number", number, 1, MOST_GAMES)
    scribe = _Scribe(plan, wanted)
    try:
        with players.interpreting(scribe.game, plan.seed, lambda: wanted):
            scribe.play()
    except PlayError as error:
        return Transcript(plan.seed, wanted, tuple(scribe.lines), error)
    return Transcript(plan.seed, wanted, tuple(scribe.lines), None)


class _Scribe(Driver):
    """Stands between a game and the sampler, and writes down what passes."""

    def __init__(self, plan: Plan, number: int) -> None:
        self._plan = plan
        self._sampler = Sampler(plan.seed, plan.bots)
        self._sampler.stream.start(number)
        self.game = fresh_copy(plan.game, self)
        self.lines = [f"Game {number} of seed {plan.seed}"]
        self._state: dict[str, Any] = {}

    def play(self) -> None:
        game, plan = self.game, self._plan
        self.lines.append("Setup")
        flow.start(game)
        self._note_changes()
        turns = uncounted = 0
        while not game._dw_over and turns < plan.max_turns and uncounted < plan.max_uncounted:
            heading, who = len(self.lines), f"Seat {game.seat + 1}"
            self.lines.append(f"Turn {turns + 1}, {who}")
            flow.take_turn(game)
            if game._dw_counted:
                turns += 1
            else:
                uncounted += 1
                self.lines[heading] = f"Uncounted, {who}"
            self._note_changes()
        if not game._dw_over:
            self.lines.append(f"Unfinished after {turns} turns")
        else:
            winner = "Nobody" if game._dw_winner == NOBODY else f"Seat {game._dw_winner + 1}"
            self.lines.append(f"{winner} wins after {turns} turn{'s' * (turns != 1)}")

    def _note_changes(self) -> None:
        before, self._state = self._state, snapshot(self.game)
        for name, value in self._state.items():
            if name not in before or before[name] != value:
                self.lines.append(f"  {name} = {show(value)}")

    def _note_roll(self, game: Game, faces: list[Any], seen_by: int | None) -> None:
        if faces and game._dw_role == RULES:
            secretly = "" if seen_by is None else f" (seen by Seat {seen_by + 1})"
            self.lines.append(f"  rolls {' '.join(map(show, faces))}{secretly}")

    def roll(self, game: Game, die: AnyDie, seen_by: int | None) -> int:
        side = self._sampler.roll(game, die, seen_by)
        self._note_roll(game, [die._face(side)], seen_by)
        return side

    def roll_counts(self, game: Game, dice: int, die: AnyDie, seen_by: int | None) -> list[int]:
        counts = self._sampler.roll_counts(game, dice, die, seen_by)
        faces = [die._kind(place) for place, count in enumerate(counts) for _ in range(count)]
        self._note_roll(game, faces, seen_by)
        return counts

    def choose(self, game: Game, moves: Moves[Any]) -> object:
        move = self._sampler.choose(game, moves)
        self.lines.append(f"  chooses {show(move)}")
        return move

    def any_move(self, game: Game, moves: Moves[Any]) -> object:
        return self._sampler.any_move(game, moves)


def snapshot(game: Game) -> dict[str, Any]:
    """A copy of a game's state, declared or not."""
    return {
        name: copy.deepcopy(value) if isinstance(value, list | dict | set) else value
        for name, value in vars(game).items()
        if not name.startswith("_dw_") and name not in game._dw_options
    }


def show(value: object) -> str:
    """A value as the rules would write it, but with enums by name alone."""
    if isinstance(value, Enum):
        return str(value.name)
    if isinstance(value, list):
        return f"[{', '.join(map(show, value))}]"
    if isinstance(value, tuple):
        name = type(value).__name__ if hasattr(value, "_fields") else ""
        return f"{name}({', '.join(map(show, value))})"
    return repr(value)
