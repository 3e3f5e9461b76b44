"""The loop that plays games. The same text runs compiled and interpreted."""

from array import array
from collections.abc import Callable, MutableSequence
from typing import Any, ClassVar

from dicewright.engine import flow
from dicewright.engine.advising import Adviser
from dicewright.engine.guided import GuidedSampler
from dicewright.engine.sampling import Sampler
from dicewright.rules.driver import Stateful
from dicewright.rules.game import Game, fresh_copy
from dicewright.simulation.plan import Plan, most_uncounted

CANNOT_OVERFLOW = True

# A game's outcome is the winner's seat, NOBODY (-1) or this.
UNFINISHED = -2
LARGEST_CHUNK = 1 << 15


Column = MutableSequence[Any]


def column(typecode: str, size: int) -> Column:
    """An array of zeros that compiled code can write and Python can read."""
    return array(typecode, bytes(8 * size))


class Recorder(Stateful):
    """Writes a row of its `COLUMNS` for each game, and its `TOTALS` once for a chunk of games."""

    COLUMNS: ClassVar[tuple[str, ...]] = ()
    TOTALS: ClassVar[tuple[str, ...]] = ()


class Meter(Recorder):
    """Watches rounds go by. This one measures nothing."""

    def __init__(self, players: int, rows: int) -> None:
        pass

    def recorders(self) -> list[Recorder]:
        """Itself, and any parts with arrays of their own."""
        return [self]

    def begin_chunk(self) -> None:
        """Clear the totals."""

    def begin_game(self, number: int) -> None:
        """A new game has been set up."""

    def begin_round(self, game: Game) -> None:
        """The next turn may start a round. If it proves uncounted, this is called again."""

    def begin_turn(self, game: Game) -> None:
        """A turn is about to be played."""

    def end_turn(self, game: Game) -> None:
        """It has been."""

    def end_round(self, game: Game, turns: int) -> None:
        """The round has ended, or the game has, after so many turns."""

    def end_game(self, game: Game, row: int, turns: int) -> None:
        """Write this game's row."""


MeterMaker = Callable[[int, int], Meter]


class Kernel(Recorder):
    """Plays a chunk of games, and leaves a row for each."""

    COLUMNS = ("outcome", "turns", "rounds", "marks_rounds", "had_choices")

    def __init__(self, plan: Plan, meter: MeterMaker) -> None:
        rows = min(plan.games, LARGEST_CHUNK)
        self.seed = plan.seed
        self.sampler = Sampler(plan.seed, plan.bots)
        if plan.policy is not None:
            self.sampler = GuidedSampler(plan.seed, plan.bots, plan.policy)
        self.adviser = Adviser(plan.game, plan.advice) if plan.advice else None
        self.game = fresh_copy(plan.game, self.sampler, self.adviser)
        self.meter = meter(self.game.players, rows)
        self.max_turns = plan.max_turns
        self.max_uncounted = most_uncounted(plan.max_turns)
        self.outcome = column("q", rows)
        self.turns = column("q", rows)
        self.rounds = column("q", rows)
        self.marks_rounds = column("q", rows)
        self.had_choices = column("q", rows)
        self.played = 0

    def kind(self) -> object:
        """Kernels of one kind differ only in data."""
        bots = frozenset(pick.func for pick in self.sampler.picks)
        return type(self.sampler), type(self.meter), bots, self.adviser and self.adviser.kind()

    def run(self, first: int, count: int, laps_are_rounds: int) -> int:
        """Play `count` games from number `first`. If one fails, `played` says which."""
        self.played = 0
        self.meter.begin_chunk()
        for row in range(count):
            self.sampler.stream.start(first + row)
            self._play_game(first + row, row, laps_are_rounds)
            self.played = row + 1
        return count

    def _play_game(self, number: int, row: int, laps_are_rounds: int) -> None:
        game, meter = self.game, self.meter
        flow.start(game)
        meter.begin_game(number)
        turns = uncounted = rounds = 0
        places_round = 0  # how far left of the starting seat the dice are
        in_round = marks_rounds = False
        while not game._dw_over and turns < self.max_turns and uncounted < self.max_uncounted:
            if not in_round:
                meter.begin_round(game)
            meter.begin_turn(game)
            places = flow.take_turn(game)
            meter.end_turn(game)
            if game._dw_counted:
                turns += 1
                in_round = True
            else:
                uncounted += 1
            places_round += places if turns else 0
            lapped = places_round >= game.players
            places_round -= game.players if lapped else 0
            marks_rounds |= game._dw_round_ended
            if in_round & (lapped if laps_are_rounds else game._dw_round_ended):
                rounds += 1
                in_round = False
                meter.end_round(game, turns)
        if in_round:
            rounds += 1
            meter.end_round(game, turns)
        self.outcome[row] = game._dw_winner if game._dw_over else UNFINISHED
        self.turns[row] = turns
        self.rounds[row] = rounds
        self.marks_rounds[row] = int(marks_rounds)
        self.had_choices[row] = int(game._dw_chose)
        meter.end_game(game, row, turns)
