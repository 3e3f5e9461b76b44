"""What measuring feedback costs, and how long a search takes."""

import functools
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator

from dicewright import Simulation, analyze, simulate, tune
from measure import Measured, ratios, run_python
from released import FIRST_RELEASE, installed

SEARCHES = 3
LCR = "-m dicewright analyze lcr --games 1e6 --threads 1 --seed 1 --json"
COMPARISON = "-m dicewright compare liars-dice liars-dice:house --seed 1"


def _analyze_against_simulate(game: str, games: int) -> Iterator[Measured]:
    def seconds(verb: Callable[..., Simulation], count: int = games) -> float:
        return verb(game, games=count, seed=1, threads=1).seconds

    for verb in (simulate, analyze):
        seconds(verb, 20 * games)  # long enough to be specialised, as every later run then is
    samples, _ = ratios(lambda: seconds(simulate), lambda: seconds(analyze))
    yield Measured(f"analyze against simulate, {game}", samples, "x")


def _against_one_game_at_a_time() -> Iterator[Measured]:
    with installed(FIRST_RELEASE) as peer, tempfile.TemporaryDirectory() as folder:

        def lcr(python: str) -> float:
            settings = os.environ | {"DICEWRIGHT_CACHE": f"{folder}/lcr"}
            printed = subprocess.check_output([python, *LCR.split()], env=settings)
            return json.loads(printed)["seconds"]

        def cached(python: str) -> float:
            return run_python(COMPARISON, f"{folder}/comparison", python)[0]

        def edited(python: str) -> float:
            return run_python(COMPARISON, tempfile.mkdtemp(dir=folder), python)[0]

        for name, seconds, target in (
            ("analyze lcr", lcr, 4),
            ("compare liars-dice, cached", cached, 1.5),
            ("compare liars-dice, after an edit", edited, 1.5),
        ):
            seconds(sys.executable)
            runs = (functools.partial(seconds, python) for python in (peer, sys.executable))
            samples, theirs = ratios(*runs, times=5)
            note = f"it took {theirs:.1f} s"
            yield Measured(f"{name}, against {FIRST_RELEASE}", samples, "x", None, target, note)


def _search() -> Measured:
    ranges, times = ("dice=4..7", "house_dice=0..7", "comeback=0..2"), []
    for seed in range(SEARCHES):
        started = time.perf_counter()
        found = tune("liars-dice", *ranges, targets=["|gain|<0.01", "turns<231"], seed=seed)
        times.append(time.perf_counter() - started)
        assert found.reached
    full_grid = len(found.tried) * found.best[0].games
    note = f"{found.games_played / full_grid:.0%} of the games of a full sweep"
    return Measured("tune liars-dice over 96 combinations", times, " s", at_most=60, note=note)


def measure() -> Iterator[Measured]:
    """Every figure of the analyses."""
    yield from _analyze_against_simulate("liars-dice", 15_000)
    yield from _analyze_against_simulate("lcr", 100_000)
    yield from _against_one_game_at_a_time()
    yield _search()
