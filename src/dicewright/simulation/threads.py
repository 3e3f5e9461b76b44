"""Play a plan's games on this computer, in chunks, compiled wherever that is possible."""

import functools
import time
import weakref
from collections import deque
from collections.abc import Generator, Iterable, Iterator
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass
from typing import Generic, TypeVar

from dicewright import pool
from dicewright.engine.native import machine
from dicewright.engine.native.compiler import Compiler
from dicewright.engine.native.machine import Machine
from dicewright.simulation import players
from dicewright.simulation.kernel import LARGEST_CHUNK, Kernel, MeterMaker
from dicewright.simulation.plan import Plan
from dicewright.simulation.players import Chunk, Played
from dicewright.simulation.tally import Tally

T = TypeVar("T", bound=Tally)

_CHUNK_SECONDS = 0.02
_FEW_REPLAYS = 20
# Tuning takes up to a second and saves about a third, so only longer runs gain by it.
TUNE_AFTER_SECONDS = 1.0
# The cells of a sweep are seldom played again, so there it must pay at once.
_TUNE_PARTS_AFTER_SECONDS = 3.0


@dataclass(frozen=True)
class Order(Generic[T]):
    """A plan whose bots are ready, and what to measure. It may be one part of a longer work."""

    plan: Plan
    kind: type[T]
    meter: MeterMaker
    is_part: bool


class RoundKindError(Exception):
    """The kind of round that was being counted does not fit some game."""

    def __init__(self, fitting_kind: int) -> None:
        self.fitting_kind = fitting_kind


class OnThreads(Generic[T]):
    """Yields an order's games in order, so that results and errors do not depend on threads."""

    def __init__(self, order: Order[T], compiler: Compiler, threads: int) -> None:
        self._order, self._warn = order, compiler.warn
        self._kernel = Kernel(order.plan, order.meter)
        self._machines: list[Machine] = []
        if not order.plan.interpret:
            self._machines = compiler.machines_if_possible(self._kernel, threads)
        self._size, self.seconds_tuning = 1, 0.0
        self.speed = self._most_timed = 0.0  # games a second on a thread, in the largest chunk
        self.all_compiled = bool(self._machines)
        self._pool = pool.Pool(self._machines)
        self._close_pool = weakref.finalize(self, self._pool.close)

    def stop(self) -> None:
        """For good."""
        for each in self._machines:
            each.stop()
        self._close_pool()

    def seconds_playing(self, elapsed: float) -> float:
        """How much of the time that has gone by counts as play."""
        return elapsed - self.seconds_tuning

    def tallies(self, games: Chunk) -> Generator[T, None, None]:
        """One for each piece of these games. Raises PlayError or RoundKindError."""
        for played in self._play(games):
            if (fitting_kind := int(played.rows["fitting_kind"].max())) != games.round_kind:
                raise RoundKindError(fitting_kind)
            yield self._order.kind.of(played.rows)

    def _play(self, games: Chunk) -> Iterator[Played]:
        for played in self._compiled(games) if self._machines else ():
            games = games.after(played.count)
            yield played
        self._size = 1 if games.count else self._size
        while games.count:
            played = players.interpret(self._kernel, games.head(self._size))
            self._pace(played)
            games = games.after(played.count)
            yield played

    def _compiled(self, games: Chunk) -> Iterator[Played]:
        """Stops early if so many games need the interpreter that it may as well play them all."""
        waiting: deque[Future[Played]] = deque()
        upcoming, replays = games, 0
        while waiting or upcoming.count:
            while len(waiting) < 2 * len(self._machines) and upcoming.count:
                waiting.append(self._submit(chunk := upcoming.head(self._size)))
                upcoming = upcoming.after(chunk.count)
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
                rest = played.chunk.after(played.count + 1)
                if replays > _FEW_REPLAYS + (rest.first - games.first) // 2:
                    return
                if rest.count:
                    waiting.appendleft(self._submit(rest))

    def _tune_if_worthwhile(self, played: Played, waiting: Iterable[Future[Played]]) -> None:
        if self.seconds_tuning or played.seconds < _CHUNK_SECONDS / 4:  # too short to go by
            return
        plan = self._order.plan
        to_go = (plan.games - played.chunk.first) * played.seconds / played.count / plan.threads
        if to_go < (_TUNE_PARTS_AFTER_SECONDS if self._order.is_part else TUNE_AFTER_SECONDS):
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
        return self._pool.submit(functools.partial(players.run_compiled, self._kernel, chunk=chunk))

    def _pace(self, played: Played) -> None:
        """Aim at chunks long enough to be efficient, and short enough for progress and Ctrl-C."""
        speed = played.count / max(played.seconds, 1e-6)
        if played.count >= self._most_timed:
            self.speed, self._most_timed = speed, played.count
        self._size = max(1, min(int(speed * _CHUNK_SECONDS), 16 * played.count, LARGEST_CHUNK))
