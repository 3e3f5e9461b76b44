"""Whole commands: how long they take to start, and how much memory they hold."""

import tempfile
from collections.abc import Iterator

from measure import Measured, run_python

REPEATS = 5


def _times(name: str, arguments: str, caches: list[str], target: float | None) -> Measured:
    pairs = [
        (run_python(arguments, each)[0], run_python("-c __import__('numpy')", each)[0])
        for each in caches
    ]
    ratio = sum(ours for ours, _ in pairs) / sum(peer for _, peer in pairs)
    note = f"{ratio:.1f} times `import numpy`"
    return Measured(name, [ours for ours, _ in pairs], " s", at_most=target, note=note)


def measure() -> Iterator[Measured]:
    """Every start-up and memory figure."""
    with tempfile.TemporaryDirectory() as folder:
        caches = [f"{folder}/{n}" for n in range(REPEATS)]
        yield _times("--help", "-m dicewright --help", caches, None)
        for game in ("lcr", "liars-dice"):
            arguments = f"-m dicewright analyze {game} --games 100"
            yield _times(f"{game}, edited", arguments, caches, 10)
            yield _times(f"{game}, cached", arguments, caches, 1.5)

        def peak(games: str) -> int:
            return run_python(f"-m dicewright analyze lcr --games {games}", caches[0])[1]

        peaks = [(peak("2e7"), peak("1e6")) for _ in range(2)]
        samples = [many / few for many, few in peaks]
        note = f"{peaks[0][0] / 1024:.0f} MiB"
        yield Measured("memory, 20 million games against 1", samples, "x", at_most=1.05, note=note)
