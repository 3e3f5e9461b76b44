"""Whole commands: how long they take to start, and how much memory they hold."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator

from measure import Measured

REPEATS = 5


def _run(arguments: str, cache: str) -> tuple[float, int]:
    """The seconds and peak memory of `python` with these arguments."""
    started = time.perf_counter()
    process = subprocess.Popen(
        [sys.executable, *arguments.split()],
        stdout=subprocess.DEVNULL,
        # Python keeps its bytecode, as it does for any installed package.
        env=os.environ | {"DICEWRIGHT_CACHE": cache, "PYTHONDONTWRITEBYTECODE": ""},
    )
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    assert process.returncode == 0, arguments
    return time.perf_counter() - started, usage.ru_maxrss


def _times(name: str, arguments: str, caches: list[str], target: float | None) -> Measured:
    pairs = [(_run(arguments, each)[0], _run("-c __import__('numba')", each)[0]) for each in caches]
    ratio = sum(ours for ours, _ in pairs) / sum(peer for _, peer in pairs)
    note = f"{ratio:.1f} times `import numba`"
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
            return _run(f"-m dicewright analyze lcr --games {games}", caches[0])[1]

        peaks = [(peak("2e7"), peak("1e6")) for _ in range(2)]
        samples = [many / few for many, few in peaks]
        note = f"{peaks[0][0] / 1024:.0f} MiB"
        yield Measured("memory, 20 million games against 1", samples, "x", at_most=1.05, note=note)
