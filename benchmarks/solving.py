"""Solving: against the Storm model checker, against OpenSpiel, and as games grow."""

import os
import statistics
import time
from collections.abc import Iterator

import pyspiel
from open_spiel.python.algorithms import value_iteration

from dicewright import solve
from measure import Measured, ratios, run_python
from peers import storm_lcr

TOLERANCE = 1e-9
LCR = "lcr:players=6"
# Storm's one solve gives no distribution of lengths, so the first row is like for like.
WAYS = {
    "lcr for six against Storm": ({"length": False}, 5),
    "the same, on one thread": ({"length": False, "threads": 1}, None),
    "the same, with the lengths": ({}, None),
}


def _against_storm() -> Iterator[Measured]:
    ours = solve(LCR)  # which also compiles and tunes
    theirs, seconds = [], {name: list[float]() for name in WAYS}
    for _ in range(9):
        taken, chances, turns = storm_lcr.solve(6, TOLERANCE)
        pairs = zip([*ours.win, ours.turns], [*chances, turns], strict=True)
        assert all(abs(figure.value - other) < 1e-6 for figure, other in pairs), "other rules"
        theirs.append(taken)
        for name, (settings, _) in WAYS.items():
            seconds[name].append(solve(LCR, **settings).seconds)
    for name, own in seconds.items():
        note = f"{statistics.median(own):.2f} s against {statistics.median(theirs):.1f} s"
        samples = [peer / each for peer, each in zip(theirs, own, strict=True)]
        yield Measured(name, samples, "x", at_least=WAYS[name][1], note=note)


def _against_open_spiel() -> Measured:
    game, taken = pyspiel.load_game("pig", {"winscore": 36}), []

    def theirs() -> float:
        started = time.perf_counter()
        value_iteration.value_iteration(game, -1, TOLERANCE, cyclic_game=True)
        taken.append(time.perf_counter() - started)
        return taken[-1]

    samples, ours = ratios(lambda: solve("pig").seconds, theirs, 3)
    note = f"{ours:.1f} s against {statistics.median(taken):.0f} s"
    return Measured("pig to 100 against OpenSpiel's to 36", samples, "x", at_least=10, note=note)


def _growth(length: bool) -> Iterator[Measured]:
    def cost(players: int) -> float:
        result = solve(f"lcr:players={players}", length=length)
        return result.seconds / result.transitions * 1e9

    rounds = [[cost(players) for players in (5, 6, 7)] for _ in range(3)]
    each = ", ".join(f"{statistics.median(costs):.0f}" for costs in zip(*rounds, strict=True))
    name = f"lcr, time a transition, 7 against 5{', with lengths' * length}"
    yield Measured(name, [c[2] / c[0] for c in rounds], "x", at_most=1.5, note=f"{each} ns")


def measure() -> Iterator[Measured]:
    """Every solving figure."""
    yield from _against_storm()
    yield _against_open_spiel()
    yield from _growth(False)
    yield from _growth(True)
    command, cache = "-m dicewright solve lcr:players=7", os.environ["DICEWRIGHT_CACHE"]
    peaks = [run_python(command, cache)[1] * 1024 / 1e9 for _ in range(2)]
    yield Measured("lcr for seven, peak memory", peaks, " GB", at_most=3)
