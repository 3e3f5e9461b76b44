"""From a table of strategies to a move for every choice."""

import functools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from dicewright import catalog
from dicewright.engine.buffers import Ints
from dicewright.engine.policy import Policy
from dicewright.engine.states import BEFORE_SETUP, SEAT
from dicewright.errors import UnsolvableError
from dicewright.rules.game import Game
from dicewright.rules.strategies import BEST_RESPONSE, OPTIMAL, Bot
from dicewright.solving import components, deviations, exploring
from dicewright.solving.bench import Bench
from dicewright.solving.graph import Graph
from dicewright.solving.settling import ChoiceSettler
from dicewright.solving.space import Space, Task
from dicewright.solving.sweeping import Chooser


@dataclass(frozen=True, eq=False)
class Play:
    """A move for every node of a space. No open seat could do better than its ceiling."""

    space: Space
    picks: Ints
    ceilings: Mapping[int, float] = field(default_factory=dict)
    may_stall: bool = False
    roughness: float = 0.0  # about the most that a seat could gain, here or in the policy followed

    @property
    def graph(self) -> Graph:
        """The game with these moves made."""
        return self.space.graph.following(self.picks)

    @functools.cached_property
    def policy(self) -> Policy:
        """The moves of every seat that plays a solved strategy."""
        space = self.space
        return space.task.policy.extended(space.fingerprints, self.picks[space.choices])

    @functools.cached_property
    def is_best(self) -> bool:
        """Whether there is one best play: one seat chooses, or two share the win between them."""
        task, graph = self.space.task, self.space.graph
        if len(task.open_seats) == 1:
            return True
        if not task.game.players == len(task.open_seats) == 2 or self.may_stall:
            return False
        return all(ending < task.game.players for ending in graph.endings())


def find(bench: Bench, task: Task) -> Play:
    """Solve for the seats that have solved strategies. The task's open seats are ignored."""
    bench.label = catalog.label(task.game)
    replying = [seat for seat, bot in enumerate(task.bots) if _is(bot, BEST_RESPONSE)]
    balanced = [
        seat for seat, bot in enumerate(task.bots) if bot.is_solved and seat not in replying
    ]
    roughness = 0.0
    if balanced:
        # An equilibrium is the same whoever it then plays against.
        seats = range(task.game.players)
        alike = [task.bots[balanced[0]]] * len(seats)
        whole = best_play(bench, replace(task, bots=alike, open_seats=seats))
        if any(_is(bot, OPTIMAL) for bot in task.bots) and not whole.is_best:
            raise UnsolvableError(
                f"A game of {bench.label} may have no winner, so no play is optimal: what suits a "
                "seat depends on what the other wants. Use the strategy equilibrium."
            )
        if len(balanced) == len(seats):
            return whole
        task, roughness = replace(task, policy=whole.policy), whole.roughness
        del whole
    play = best_play(bench, replace(task, open_seats=replying))
    return replace(play, roughness=max(roughness, play.roughness))


def _is(bot: Bot, name: str) -> bool:
    return bot.is_solved and bot.name == name


def best_play(bench: Bench, task: Task, *, checked: bool = True) -> Play:
    """Each open seat's best moves, given the others'; and, if `checked`, how good they are."""
    space = exploring.explore(bench, task)
    graph = space.graph
    if not len(space.choices):
        is_endless = len(task.open_seats) == 2 and _may_never_end(bench, graph)
        return Play(space, np.zeros(graph.nodes, np.int64), may_stall=is_endless)
    seats, columns = np.unique(space.choosers(), return_inverse=True)
    owners = np.zeros(graph.nodes, np.int64)
    owners[space.choices] = columns
    values = np.zeros((graph.nodes, len(seats)))
    values[seats, range(len(seats))] = 1.0
    bench.report("ordering the states")
    found = components.find(bench, graph)
    chooser = Chooser(graph, found, values, np.zeros(1), owners)
    settler = ChoiceSettler(bench, "finding the best moves", graph, found, chooser)
    settler.settle()
    picks = settler.picks
    del found, chooser, settler
    replies = {
        seat: deviations.best_reply(
            bench, graph.following(picks, owners == column), seat, values[:, column]
        )
        for column, seat in enumerate(seats.tolist() if checked else ())
    }
    ceilings = {seat: reply.ceiling for seat, reply in replies.items()}
    gains = (
        top - chance for top, chance in zip(ceilings.values(), values[graph.root], strict=False)
    )
    may_stall = any(reply.can_stall for reply in replies.values())
    return Play(space, picks, ceilings, may_stall, float(max(gains, default=0.0)))


def _may_never_end(bench: Bench, graph: Graph) -> bool:
    found = components.find(bench, graph)
    return bool(found.is_closed[found.of[graph.root :]].any())


def whole_game(game: Game, bots: Sequence[Bot], max_turns: int | None = None) -> Task:
    """The task of solving a game from its setup."""
    policy = Policy.empty(game)
    start = [BEFORE_SETUP if at == SEAT else 0 for at in range(policy.codec.width)]
    return Task(game, bots, (), policy, start, max_turns)
