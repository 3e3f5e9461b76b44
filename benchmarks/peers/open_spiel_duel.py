"""OpenSpiel's `liars_dice`, which is the duel: its C++ CFR+, and its judgement of a strategy."""

import itertools
import re
import time
from collections.abc import Iterable
from typing import Any

import pyspiel

_CHECK_EVERY = 10
_SIDES = 6


def iterations_to_reach(sought: float) -> int:
    """To the nearest ten above."""
    game = pyspiel.load_game("liars_dice")
    solver = pyspiel.CFRPlusSolver(game)
    for done in itertools.count(_CHECK_EVERY, _CHECK_EVERY):
        for _ in range(_CHECK_EVERY):
            solver.evaluate_and_update_policy()
        if pyspiel.exploitability(game, solver.average_policy()) <= sought:
            return done
    raise AssertionError


def seconds_for(iterations: int) -> float:
    """Building the solver and iterating, with no check of the exploitability."""
    game, started = pyspiel.load_game("liars_dice"), time.perf_counter()
    solver = pyspiel.CFRPlusSolver(game)
    for _ in range(iterations):
        solver.evaluate_and_update_policy()
    return time.perf_counter() - started


def exploitability(situations: Iterable[Any]) -> float:
    """Of Dicewright's strategy. Both must have the very same information sets and moves."""
    game = pyspiel.load_game("liars_dice")
    table = {}
    for each in situations:
        state = game.new_initial_state()
        for _ in range(2):  # the other seat's die makes no difference to what this one knows
            state.apply_action(int(each.holding) - 1)
        for bid in re.findall(r"Bid\(.*?\)", each.facing):
            state.apply_action(_action(bid))
        moves = sorted((_action(move.move), move.chance) for move in each.moves)
        assert (state.current_player(), state.legal_actions()) == (each.seat, [a for a, _ in moves])
        table[state.information_state_string()] = moves
    assert table.keys() == pyspiel.UniformRandomPolicy(game).policy_table().keys()
    return pyspiel.exploitability(game, pyspiel.TabularPolicy(table))


def _action(move: str) -> int:
    if move == "LIAR":
        return 2 * _SIDES
    quantity, face = map(int, re.findall(r"\d+", move))
    return (quantity - 1) * _SIDES + face - 1
