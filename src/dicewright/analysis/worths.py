"""What each move is worth to the seat that may make it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from dicewright.engine.states import CLOCK, SEAT
from dicewright.simulation import figures
from dicewright.simulation.figures import Figure
from dicewright.solving import narration, plays, residuals
from dicewright.solving.bench import Bench
from dicewright.solving.chains import Chain, Expected
from dicewright.solving.plays import Play
from dicewright.solving.rational import Fractions
from dicewright.solving.rounding import ROUNDOFF
from dicewright.solving.turns import ON_TRIAL


@dataclass(frozen=True)
class MoveWorth:
    """The mover's chance of winning if it makes this move."""

    move: str
    win: Figure
    is_best: bool


@dataclass(frozen=True)
class Choice:
    """One choice that a turn may come to, after the rolls and moves in `so_far`."""

    so_far: str
    moves: tuple[MoveWorth, ...]


def of_actions(bench: Bench, play: Play, chain: Chain, seat: int, tolerance: float) -> Expected:
    """A seat's chance after each action. The chain is the play's, and covers every node."""
    graph = play.space.graph
    values, error = chain.chance_of(seat, tolerance / 2)
    return Expected(
        residuals.means(bench, graph, values), error + 2 * ROUNDOFF + graph.chance_error
    )


def at_root(
    bench: Bench, play: Play, tolerance: float, exact: Fractions | None
) -> tuple[Choice, ...]:
    """The choices of the first turn. Later turns are played by the seats' strategies."""
    task = play.space.task
    seat = task.start[SEAT]
    if play.space.had_choices and seat not in task.open_seats:
        start = [ON_TRIAL if at == CLOCK else word for at, word in enumerate(task.start)]
        play = plays.best_play(bench, replace(task, start=start), checked=False)
        exact = exact and Fractions(bench, play)
        play = exact.play if exact else play
    space, graph = play.space, play.space.graph
    own = np.flatnonzero(space.homes[space.choices] == graph.root)
    if not len(own):
        return ()
    worths = of_actions(bench, play, Chain(bench, play.graph, everywhere=True), seat, tolerance)
    asked = narration.questions(space, graph.root)

    def moves(node: int, names: tuple[str, ...]) -> Iterator[MoveWorth]:
        for move, name in enumerate(names):
            action = int(graph.first_action[node]) + move
            win = figures.bounded(*worths.at(action), 1.0)
            win = figures.exactly(exact.worth(action, seat)) if exact else win
            yield MoveWorth(name, win, bool(move == play.picks[node]))

    pairs = ((space.choices[at], asked[space.fingerprints[at]]) for at in own)
    return tuple(Choice(each.so_far, tuple(moves(node, each.moves))) for node, each in pairs)
