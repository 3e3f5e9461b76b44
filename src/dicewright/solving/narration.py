"""One turn played again by the interpreter, to put into words what machine code only counted."""

import inspect
import math
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any, cast

from dicewright import frames
from dicewright.engine import watchdog
from dicewright.engine.enumerating import MOST_QUESTIONS, EndlessPath, Enumerator
from dicewright.engine.states import BEFORE_SETUP, SEAT
from dicewright.errors import EndlessTurnError, Location, RuleError, UnsolvableError, describe
from dicewright.rules.die import AnyDie, Counts
from dicewright.rules.game import Game
from dicewright.rules.moves import Moves
from dicewright.rules.primitives import RULES
from dicewright.rules.strategies import RANDOM
from dicewright.solving.packing import Packing
from dicewright.solving.space import Space, Task
from dicewright.solving.turns import DONE, TURN_TOO_WIDE, Turn
from dicewright.spelling import show

_MOST_EVENTS_SHOWN = 12
_LONGEST_POSITION = 300
SPLIT_THE_TURN = (
    "Write each pass of a loop, or each part of the turn, as a turn of its own: keep what it needs "
    "in fields, and call self.pass_to(self.seat)."
)


@dataclass(frozen=True)
class Question:
    """An open choice: what has happened in the turn so far, what is asked, and the moves."""

    so_far: str
    ask: str
    moves: tuple[str, ...]


class Narrator(Enumerator):
    """Writes down the path in hand, and each open choice by its fingerprint."""

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self.questions: dict[int, Question] = {}
        self.events: list[str] = []
        self.lines: Counter[Location | None] = Counter()
        self.is_finding_lines = False

    def begin_path(self, trail: int, is_noting: bool) -> None:
        super().begin_path(trail, is_noting)
        self.events = []

    def roll(self, game: Game, die: AnyDie, seen_by: int | None) -> int:
        side = super().roll(game, die, seen_by)
        if game._dw_role == RULES:
            self.events.append(f"rolled {show(die._face(side))}")
        return side

    def roll_counts(self, game: Game, dice: int, die: AnyDie, seen_by: int | None) -> Counts:
        counts = super().roll_counts(game, dice, die, seen_by)
        faces = [show(die._kind(place)) for place, n in enumerate(counts) for _ in range(n)]
        if faces and game._dw_role == RULES:
            self.events.append(f"rolled {' '.join(faces)}")
        return counts

    def choose(self, game: Game, moves: Moves[Any]) -> object:
        if self.is_noting and self.asked == self.base:
            names = tuple(map(show, moves._distinct()))
            self.questions[self.guide.trail] = Question(", ".join(self.events), game.asking, names)
        move = super().choose(game, moves)
        self.events.append(f"chose {show(move)}")
        return move

    def _ask(self, branches: int) -> int:
        if self.is_finding_lines:
            self.lines[_line_of_rules()] += round(100 * math.log(branches + 1))
        return super()._ask(branches)


def _line_of_rules() -> Location | None:
    frame = inspect.currentframe()
    while frame is not None and not frames.is_rules(frame.f_code.co_filename):
        frame = frame.f_back
    return Location(frame.f_code.co_filename, frame.f_lineno) if frame else None


def questions(space: Space, state: int) -> dict[int, Question]:
    """The open choices in a state's turn, by fingerprint."""
    turn = space.task.turn(space.packing, Narrator)
    for at, word in enumerate(space.row(state)):
        turn.row[at] = word
    while (status := turn.play(state)) == TURN_TOO_WIDE:
        turn.clear()
        turn.make_room(4 * turn.size)
    assert status == DONE
    return cast(Narrator, turn.driver).questions


def setups(task: Task) -> Iterator[Game]:
    """The game as each path through `setup` leaves it."""
    trying_all = replace(task, bots=[RANDOM.bot({})] * task.game.players, open_seats=())
    turn = trying_all.turn(Packing(task.policy.codec))
    turn.row[SEAT] = BEFORE_SETUP
    while True:
        try:
            turn.play_path(0, False)
        except (Exception, SystemExit, EndlessPath):
            replay_path(trying_all, turn)
            raise
        yield turn.game
        if turn.driver.advance() < 0:
            return


def replay_path(task: Task, stopped: Turn) -> Location | None:
    """Play the path at which a turn stopped. Raises what the rules do, or else says which line
    branches most."""
    turn = task.turn(stopped.packing, Narrator)
    narrator = cast(Narrator, turn.driver)
    narrator.is_finding_lines = True
    turn.row = stopped.row
    for name in ("answers", "branches", "base", "known", "opens_all"):
        setattr(narrator, name, getattr(stopped.driver, name))
    try:
        with watchdog.watching(turn.game):
            turn.play_path(turn.first_trail(), True)
    except EndlessPath:
        place = narrator.lines.most_common(1)[0][0]
        raise UnsolvableError(
            f"{_at(place)}This turn can go on rolling or choosing without end, or more than "
            f"{MOST_QUESTIONS:,} times, so its outcomes cannot be listed. {SPLIT_THE_TURN}"
        ) from None
    except (Exception, SystemExit) as error:
        raise failure(task, turn.row, error, narrator.events) from error
    return next((place for place, _ in narrator.lines.most_common(1)), None)


def failure(
    task: Task, row: Sequence[int], error: BaseException, events: Sequence[str] = ()
) -> RuleError:
    """An error in the rules, with the way to it."""
    story = ", ".join([*events[:_MOST_EVENTS_SHOWN], *["..."] * (len(events) > _MOST_EVENTS_SHOWN)])
    where = "in setup"
    if row[SEAT] != BEFORE_SETUP:
        fields = ", ".join(f"{name}={show(value)}" for name, value in task.values(row).items())
        fields = fields if len(fields) <= _LONGEST_POSITION else f"{fields[:_LONGEST_POSITION]}..."
        where = f"in a turn of Seat {row[SEAT] + 1}" + f" that starts from {fields}" * bool(fields)
    place = next(reversed(frames.rules_frames(error)), None)
    after = f". So far in it: {story}" * bool(story)
    return RuleError(f"{_at(place)}{describe(error)}\nThat happens {where}{after}.")


@contextmanager
def interpreting(task: Task, turn: Turn) -> Iterator[None]:
    """Explain whatever goes wrong while the interpreter plays this turn's paths."""
    try:
        with watchdog.watching(turn.game):
            yield
    except MemoryError:
        raise
    except (Exception, SystemExit, EndlessPath) as error:
        if not isinstance(error, EndlessTurnError):  # that one is not worth waiting for again
            replay_path(task, turn)
        raise failure(task, turn.row, error) from error


def _at(place: Location | None) -> str:
    return f"{place}: " if place else ""
