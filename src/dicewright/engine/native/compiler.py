"""Compile a method once, and load that code for every object of the same kind."""

import warnings
from contextlib import suppress
from typing import Any, Protocol

from dicewright import pool
from dicewright.engine.lowering import program
from dicewright.engine.lowering.contents import MisfitError
from dicewright.engine.lowering.problems import Problem, UnsupportedError
from dicewright.engine.lowering.program import Program
from dicewright.engine.native import machine
from dicewright.engine.native.machine import Machine
from dicewright.errors import InterpretedWarning, describe
from dicewright.progress import Progress
from dicewright.rules.game import Game


class Compilable(Protocol):
    """An engine object whose `run` takes and returns ints."""

    @property
    def run(self) -> Any: ...

    @property
    def game(self) -> Game:
        """The game that it plays."""

    def kind(self) -> object:
        """Objects of one class and one kind differ only in data."""


class Compiler:
    """Lives for one command, since it reads the rules' constants only once."""

    def __init__(self, progress: Progress) -> None:
        self._progress = progress
        self._lowered: dict[object, Program | Problem] = {}
        self._warned: set[Problem] = set()

    def machines(self, owner: Compilable, threads: int) -> list[Machine]:
        """A machine for each thread, loaded with `owner.run`. Raises UnsupportedError."""
        label = owner.game._dw_schema.name
        kind = type(owner), type(owner.game), owner.kind()
        try:
            lowered = self._lower(owner, kind)
            tuned = machine.is_tuned_in_cache(lowered)
            entry = pool.in_background(
                lambda: machine.load(lowered, lambda: self._progress.compiling(label), tuned=tuned)
            )
        except UnsupportedError as error:
            self._lowered[kind] = error.problem
            raise
        except Exception as error:  # The interpreter can still give the right answer.
            repair = f"This is a fault in Dicewright ({describe(error)[:200]}): please report it."
            self._lowered[kind] = Problem(label, repair)
            raise UnsupportedError(label, repair) from error
        return [Machine(lowered, entry) for _ in range(threads)]

    def machines_if_possible(self, owner: Compilable, threads: int) -> list[Machine]:
        """Likewise; but for rules that do not compile, a warning and none."""
        try:
            return self.machines(owner, threads)
        except UnsupportedError as error:
            self.warn(error.problem, "The rules run interpreted, which is far slower.")
            return []

    def warn(self, problem: Problem, consequence: str) -> None:
        """Say why rules are interpreted, once."""
        if problem in self._warned:
            return
        self._warned.add(problem)
        message, place = f"{problem} {consequence}", problem.location
        if place is None:
            warnings.warn(message, InterpretedWarning, stacklevel=2)
        else:
            warnings.warn_explicit(message, InterpretedWarning, place.file, place.line)

    def _lower(self, owner: Compilable, kind: object) -> Program:
        known = self._lowered.get(kind)
        if isinstance(known, Problem):
            raise UnsupportedError(known.construct, known.repair, known.location)
        if known is not None:
            with suppress(MisfitError):
                return known.refilled(owner)
        lowered = self._lowered[kind] = program.lower(owner.run, owner.game)
        return lowered
