"""What measuring feedback costs, and how long a search takes."""

import time
from collections.abc import Callable, Iterator

from dicewright import Simulation, analyze, simulate, tune
from measure import Measured, ratios

SEARCHES = 3


def _analyze_against_simulate(game: str, games: int, target: float | None) -> Iterator[Measured]:
    def seconds(verb: Callable[..., Simulation], count: int = games) -> float:
        return verb(game, games=count, seed=1, threads=1).seconds

    def against(name: str) -> Measured:
        samples, _ = ratios(lambda: seconds(simulate), lambda: seconds(analyze))
        return Measured(name, samples, "x", at_most=target)

    yield against(f"analyze against simulate, {game}, untuned")
    for verb in (simulate, analyze):
        seconds(verb, 20 * games)
    yield against(f"analyze against simulate, {game}")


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
    yield from _analyze_against_simulate("liars-dice", 15_000, 1.3)
    yield from _analyze_against_simulate("lcr", 300_000, None)
    yield _search()
