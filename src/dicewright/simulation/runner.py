"""Play all the games of a plan, in chunks, compiled wherever that is possible."""

import time
from collections import deque
from collections.abc import Generator, Iterable, Iterator
from concurrent.futures import Future
from contextlib import closing, suppress
from dataclasses import dataclass
from typing import Generic, TypeVar

from dicewright import pool
from dicewright.engine.lowering.problems import UnsupportedError
from dicewright.engine.native import machine
from dicewright.engine.native.compiler import Compiler
from dicewright.engine.native.machine import Machine
from dicewright.errors import PlayError
from dicewright.progress import Progress, checked
from dicewright.simulation import players
from dicewright.simulation.kernel import LARGEST_CHUNK, Kernel, Meter, MeterMaker
from dicewright.simulation.plan import Plan
from dicewright.simulation.players import Chunk, Played
from dicewright.simulation.seating import Seating
from dicewright.simulation.tally import Tally

T = TypeVar("T", bound=Tally)

_CHUNK_SECONDS = 0.02
_FEW_REPLAYS = 20
# Tuning takes up to a second and saves about a third, so only longer runs gain by it.
TUNE_AFTER_SECONDS = 1.0
# The cells of a sweep are seldom played again, so there it must pay at once.
_TUNE_PARTS_AFTER_SECONDS = 3.0


@dataclass(frozen=True)
class Run(Generic[T]):
    """What came of a plan. It is partial if Ctrl-C cut it short."""

    plan: Plan
    tally: T
    compiled: bool
    seconds: float
    partial: bool
    rounds_are_laps: bool


class Runner:
    """Plays the plans of one command. Rules are compiled once, and warned of once."""

    def __init__(self, progress: Progress | None = None) -> None:
        self.progress = checked(progress)
        self.compiler = Compiler(self.progress)
        self.seating = Seating(self.progress, self.compiler)

    def run(
        self, plan: Plan, kind: type[T], meter: MeterMaker = Meter, stage: Progress | None = None
    ) -> Run[T]:
        """Play a plan and tally it. Raises PlayError, or KeyboardInterrupt if no game was done.

        `stage` hears of the games instead, where this plan is only a part of the work.
        """
        patience = TUNE_AFTER_SECONDS if stage is None else _TUNE_PARTS_AFTER_SECONDS
        games = _Games(self, plan, Kernel(self.seating.seated(plan), meter), patience)
        progress, label = stage or self.progress, plan.label
        tally, partial = kind(), False
        started = time.perf_counter()
        try:
            # Rounds are laps unless some game calls end_round. Only playing can tell, so on the
            # first such call, which is nearly always in the first game, start again.
            for laps_are_rounds in (True, False):
                tally = kind()
                with closing(games.play(laps_are_rounds)) as chunks:
                    for played in chunks:
                        if laps_are_rounds and played.rows["marks_rounds"].any():
                            break
                        tally += kind.of(played.rows)  # one step, so Ctrl-C leaves it whole
                        progress.played(label, tally.games, plan.games)
                    else:
                        break
        except PlayError as error:
            error.label = label
            error.strategies = () if plan.has_default_bots else tuple(b.name for b in plan.bots)
            raise
        except KeyboardInterrupt:
            if not tally.games:
                raise
            partial = True
        finally:
            games.stop()
        seconds = time.perf_counter() - started - games.seconds_tuning
        return Run(plan, tally, games.all_compiled, seconds, partial, laps_are_rounds)


class _Games:
    """Yields a plan's games in order, so that results and errors do not depend on threads."""

    def __init__(self, runner: Runner, plan: Plan, kernel: Kernel, tune_after: float) -> None:
        self._warn, self._plan, self._kernel = runner.compiler.warn, plan, kernel
        self._machines: list[Machine] = []
        self._size, self._tune_after = 1, tune_after
        self.seconds_tuning = 0.0
        if not plan.interpret:
            try:
                self._machines = runner.compiler.machines(kernel, plan.threads)
            except UnsupportedError as error:
                self._warn(error.problem, "The rules run interpreted, which is far slower.")
        self.all_compiled = bool(self._machines)
        self._pool = pool.Pool(self._machines)

    def stop(self) -> None:
        for each in self._machines:
            each.stop()
        self._pool.close()

    def play(self, laps_are_rounds: bool) -> Generator[Played, None, None]:
        first = 1
        for played in self._compiled(laps_are_rounds) if self._machines else ():
            first += played.count
            yield played
        self._size = 1
        while first <= self._plan.games:
            played = players.interpret(self._kernel, self._chunk(first, laps_are_rounds))
            self._pace(played)
            first += played.count
            yield played

    def _compiled(self, laps_are_rounds: bool) -> Iterator[Played]:
        """Stops early if so many games need the interpreter that it may as well play them all."""
        waiting: deque[Future[Played]] = deque()
        upcoming, replays = 1, 0
        while waiting or upcoming <= self._plan.games:
            while len(waiting) < 2 * len(self._machines) and upcoming <= self._plan.games:
                chunk = self._chunk(upcoming, laps_are_rounds)
                waiting.append(self._submit(chunk))
                upcoming += chunk.count
            played = pool.outcome(waiting.popleft())
            if played.count:
                self._pace(played)
                yield played
                self._tune_if_worthwhile(played, waiting)
            if played.problem is not None:
                replayed = players.replay(self._kernel, played)
                if self.all_compiled:
                    self.all_compiled = False
                    self._warn(
                        played.problem, "Games that meet it run interpreted, which is far slower."
                    )
                yield replayed
                replays += 1
                following = replayed.chunk.first + 1
                if replays > _FEW_REPLAYS + following // 2:
                    return
                if rest := played.chunk.count - played.count - 1:
                    waiting.appendleft(self._submit(Chunk(following, rest, laps_are_rounds)))

    def _tune_if_worthwhile(self, played: Played, waiting: Iterable[Future[Played]]) -> None:
        if self.seconds_tuning or played.seconds < _CHUNK_SECONDS / 4:  # too short to go by
            return
        to_play = self._plan.games - played.chunk.first
        if to_play * played.seconds / played.count / len(self._machines) < self._tune_after:
            return
        for future in waiting:  # so that no game is played while the clock is stopped
            pool.outcome(future)
        started, lowered = time.perf_counter(), self._machines[0].program
        with suppress(Exception):  # the code at hand plays the same games
            entry = pool.in_background(lambda: machine.load(lowered, tuned=True))
            for each in self._machines:
                each.entry = entry
        self.seconds_tuning = time.perf_counter() - started

    def _submit(self, chunk: Chunk) -> Future[Played]:
        return self._pool.submit(lambda each: players.run_compiled(self._kernel, each, chunk))

    def _chunk(self, first: int, laps_are_rounds: bool) -> Chunk:
        return Chunk(first, min(self._size, self._plan.games + 1 - first), laps_are_rounds)

    def _pace(self, played: Played) -> None:
        """Aim at chunks long enough to be efficient, and short enough for progress and Ctrl-C."""
        fitting = int(played.count * _CHUNK_SECONDS / max(played.seconds, 1e-6))
        self._size = max(1, min(fitting, 16 * played.count, LARGEST_CHUNK))
