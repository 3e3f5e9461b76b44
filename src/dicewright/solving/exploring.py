"""Run the explorer: make room as it needs it, and stop it before memory runs out."""

import math
from collections.abc import Iterator
from contextlib import suppress

import numpy as np

from dicewright import pool
from dicewright.engine import buffers
from dicewright.engine.lowering.problems import ENDLESS, Problem, UnsupportedError
from dicewright.engine.native import machine
from dicewright.engine.native.machine import Machine
from dicewright.engine.outside import Fault, Surroundings
from dicewright.engine.states import BEFORE_SETUP, SEAT
from dicewright.errors import EndlessTurnError, RuleError
from dicewright.solving import narration, refusals
from dicewright.solving.bench import Bench
from dicewright.solving.explorer import EXPLORE, NO_ROOM, REHASH, Explorer
from dicewright.solving.graph import CHOICE_COLUMNS, ROUNDOFF, TARGET, Graph
from dicewright.solving.space import Space, Task
from dicewright.solving.turns import (
    DONE,
    KEY_TOO_NARROW,
    MOST_PATHS,
    TOO_MANY_PATHS,
    TURN_TOO_WIDE,
)

# Slices of work are short enough for progress, Ctrl-C and the memory limit.
_SLICE, _INTERPRETED_SLICE = 200_000, 1_000
_MOST_INTERPRETED_PATHS = 500_000
_TUNE_AFTER_STATES = 200_000
_GROWTH = 8  # memory costs nothing until it is touched
_WORDS_TO_SOLVE_A_NODE = 14
_BYTES_A_LOOSE_STATE = 2_000


def explore(bench: Bench, task: Task) -> Space:
    """Find every state that play can reach. Raises UnsolvableError, or RuleError."""
    surroundings = Surroundings(task.game, [bot.pick.func for bot in task.bots])
    _refuse(surroundings.chance())
    has_secrets = any(field.secret for field in task.game._dw_schema.fields.values())
    if has_secrets and task.open_seats:
        if surroundings.line_of("choose", "LOAD_METHOD", "LOAD_ATTR"):
            raise refusals.secrets(task)
    search = _Search(bench, task)
    try:
        while not search.step():
            if search.turn.driver.had_secrets or has_secrets:
                if search.explorer.choice_count:
                    raise refusals.secrets(task)
            if not search.is_compiled:
                _refuse(surroundings.changes())
    except MemoryError:
        raise search.too_large() from None
    if (search.turn.driver.had_secrets or has_secrets) and search.explorer.choice_count:
        raise refusals.secrets(task)
    if not search.is_compiled:
        _refuse(surroundings.changes())
    return search.space()


def _refuse(faults: Iterator[Fault]) -> None:
    for message, location in faults:
        raise RuleError(f"{location}: {message}" if location else message)


class _Search:
    def __init__(self, bench: Bench, task: Task) -> None:
        self._bench, self._task = bench, task
        self.turn = task.turn()
        self.explorer = explorer = Explorer(self.turn)
        self._machine: Machine | None = None
        self._may_tune = True
        if not bench.interpret:
            try:
                with bench.compiling():
                    (self._machine,) = bench.compiler.machines(explorer, 1)
            except UnsupportedError as error:
                bench.compiler.warn(error.problem, "The rules run interpreted, which is far slower.")
        self.is_compiled = self._machine is not None
        self._widen(list(task.start))
        self.turn.packing.pack(task.start, explorer.keys, explorer.root * self.turn.packing.width)
        explorer.homes[explorer.root] = explorer.root
        explorer.nodes += 1
        explorer.states += 1
        self._rehash()

    def step(self) -> bool:
        """Explore for a moment. Returns whether every state is known."""
        status = self._run()
        if self._bytes_needed() > self._bench.memory or self.explorer.nodes > TARGET // 2:
            raise self.too_large()
        if status == NO_ROOM:
            self._make_room()
        elif status == KEY_TOO_NARROW:
            self._widen(self.turn.after.tolist())
            self._rehash()
        elif status == TOO_MANY_PATHS or (
            status == TURN_TOO_WIDE and 4 * self.turn.bytes_used() > self._bench.memory
        ):
            place = narration.replay_path(self._task, self.turn)
            raise refusals.wide_turn(self._task, place, self.turn.paths - 1)
        elif status == TURN_TOO_WIDE:
            self.turn.make_room(4 * self.turn.size)
        self._bench.report(f"{self.explorer.states:,} states so far")
        if status != DONE and self.explorer.states > _TUNE_AFTER_STATES:
            self._tune()
        return status == DONE

    def _run(self) -> int:
        paths = _INTERPRETED_SLICE
        if self._machine is not None:
            self.turn.path_limit = MOST_PATHS
            # A wide state costs as much as many narrow ones.
            outcome = self._machine.call_in_place(EXPLORE, _SLICE // self.turn.packing.width)
            if not isinstance(outcome, Problem):
                return outcome
            if outcome.at(None) == ENDLESS:
                raise RuleError(f"{outcome.location}: {EndlessTurnError()}")
            narration.replay_path(self._task, self.turn)
            consequence = "Turns that meet it run interpreted, which is far slower."
            if self.is_compiled:
                self._bench.compiler.warn(outcome, consequence)
            self.is_compiled, paths = False, 1
        self.turn.path_limit = _MOST_INTERPRETED_PATHS
        with narration.interpreting(self._task, self.turn):
            return self.explorer.run(EXPLORE, paths)

    def _tune(self) -> None:
        if self._may_tune and (loaded := self._machine) is not None:
            self._may_tune = False
            with self._bench.compiling(), suppress(Exception):  # the code at hand will do
                loaded.entry = pool.in_background(lambda: machine.load(loaded.program, tuned=True))

    def _keys(self) -> buffers.Ints:
        width, nodes = self.turn.packing.width, self.explorer.nodes
        return np.asarray(self.explorer.keys)[: nodes * width].reshape(nodes, width)

    def _widen(self, row: list[int]) -> None:
        explorer, packing = self.explorer, self.turn.packing
        width = packing.width
        keys = packing.widen(row, self._keys()[explorer.root :])
        explorer.keys = buffers.ints(len(explorer.homes) * packing.width)
        self._keys()[explorer.root :] = keys
        if packing.width != width:
            self.turn.make_room(self.turn.size)

    def _rehash(self, size: int = 0) -> None:
        self.explorer.table = buffers.ints(size or len(self.explorer.table))
        (self._machine.call_in_place if self._machine else self.explorer.run)(REHASH, 0)

    def _make_room(self) -> None:
        explorer, turn = self.explorer, self.turn
        most_words = self._bench.memory // 8
        for names, used, more, each in (
            (("homes", "first_action", "moves"), explorer.nodes, turn.leads, 1),
            (("keys",), explorer.nodes, turn.leads, turn.packing.width),
            (("bounds",), explorer.actions + 1, turn.actions, 1),
            (("edges",), explorer.edge_count, turn.leads, 1),
            (("ways", "out_of"), explorer.chance_count, turn.leads, 1),
            (("choices",), explorer.choice_count, turn.forks, CHOICE_COLUMNS),
        ):
            for name in names:
                old, needed = getattr(explorer, name), (used + more) * each
                if needed > len(old):
                    size = max(needed, min(_GROWTH * needed, most_words))
                    setattr(explorer, name, buffers.enlarged(old, size, used * each))
        if (explorer.states + turn.leads) * 3 > len(explorer.table):
            self._rehash(8 * (explorer.states + turn.leads))

    def _bytes_needed(self) -> int:
        """To hold what has been found, and later to solve it."""
        explorer, turn = self.explorer, self.turn
        columns = len(self._task.open_seats) + 8 if explorer.choice_count else 0
        words = explorer.nodes * (3 + turn.packing.width + _WORDS_TO_SOLVE_A_NODE + columns)
        words += explorer.actions + explorer.edge_count + 4 * explorer.chance_count
        words += CHOICE_COLUMNS * explorer.choice_count
        return 8 * words + _BYTES_A_LOOSE_STATE * turn.codec.count_loose()

    def too_large(self) -> Exception:
        """Why the search stops."""
        explorer = self.explorer
        keys = self._keys()[explorer.root + 1 :]
        if explorer.nodes > 20 * explorer.states and self.turn.forks > 1:
            place = narration.replay_path(self._task, self.turn)
            return refusals.wide_turn(self._task, place, self.turn.most_paths - 1)
        return refusals.too_large(
            self._task, explorer.states, self._bench.memory, self.turn.packing, keys
        )

    def space(self) -> Space:
        """Hand over what was found."""
        explorer, turn = self.explorer, self.turn
        keys, nodes = self._keys(), explorer.nodes

        def take(name: str, used: int) -> np.ndarray:
            # The compiler keeps this explorer, which must not keep the graph.
            array = np.asarray(getattr(explorer, name))
            setattr(explorer, name, array[:0].copy().data)
            return array[:used]

        take("keys", 0), take("table", 0)
        turn.make_room(1)
        roundings = 4 * turn.most_questions + turn.most_paths if turn.driver.is_rounded else 0
        graph = Graph(
            explorer.root,
            take("first_action", nodes),
            take("moves", nodes),
            take("bounds", explorer.actions + 1),
            take("edges", explorer.edge_count),
            take("ways", explorer.chance_count),
            take("out_of", explorer.chance_count),
            math.expm1(roundings * ROUNDOFF),
        )
        choices = take("choices", explorer.choice_count * CHOICE_COLUMNS)
        return Space(
            self._task,
            graph,
            explorer.states - (self._task.start[SEAT] == BEFORE_SETUP),
            self.is_compiled,
            turn.driver.had_choices,
            turn.packing,
            keys,
            take("homes", nodes),
            *choices.reshape(-1, CHOICE_COLUMNS).T,
        )
