"""Compile a kernel once, and load that code for every run of the same rules."""

from contextlib import suppress

from dicewright.engine.lowering import program
from dicewright.engine.lowering.contents import MisfitError
from dicewright.engine.lowering.problems import Problem, UnsupportedError
from dicewright.engine.lowering.program import Program
from dicewright.engine.native import machine
from dicewright.engine.native.machine import Machine
from dicewright.errors import describe
from dicewright.simulation import pool
from dicewright.simulation.kernel import Kernel
from dicewright.simulation.progress import Progress


class Compiler:
    """Lives for one command, since it reads the rules' constants only once."""

    def __init__(self, progress: Progress) -> None:
        self._progress = progress
        self._lowered: dict[object, Program | Problem] = {}

    def machines(self, kernel: Kernel, threads: int) -> list[Machine]:
        """A machine for each thread, loaded with `kernel.play`. Raises UnsupportedError."""
        label = kernel.game._dw_schema.name
        try:
            lowered = self._lower(kernel)
            tuned = machine.is_tuned_in_cache(lowered)
            entry = pool.in_background(
                lambda: machine.load(lowered, lambda: self._progress.compiling(label), tuned=tuned)
            )
        except UnsupportedError as error:
            self._lowered[_kind(kernel)] = error.problem
            raise
        except Exception as error:  # The interpreter can still give the right answer.
            repair = f"This is a fault in Dicewright ({describe(error)[:200]}): please report it."
            self._lowered[_kind(kernel)] = Problem(label, repair)
            raise UnsupportedError(label, repair) from error
        return [Machine(lowered, entry) for _ in range(threads)]

    def _lower(self, kernel: Kernel) -> Program:
        known = self._lowered.get(_kind(kernel))
        if isinstance(known, Problem):
            raise UnsupportedError(known.construct, known.repair, known.location)
        if known is not None:
            with suppress(MisfitError):
                return known.refilled(kernel)
        lowered = self._lowered[_kind(kernel)] = program.lower(kernel.play, kernel.game)
        return lowered


def _kind(kernel: Kernel) -> object:
    """Kernels of one kind differ only in data."""
    bots = tuple(dict.fromkeys(pick.func for pick in kernel.sampler.picks))
    return type(kernel.game), type(kernel.meter), bots
