"""Turn each step's gradient into a change of the rows, and give rows to new keys."""

import numpy as np

from dicewright.bot_files import MOST_ROWS, Unfinished
from dicewright.engine import vectors
from dicewright.engine.buffers import Ints
from dicewright.engine.network import Brain, Weights
from dicewright.engine.senses import KIND_BITS, PART, SITUATION
from dicewright.engine.vectors import WIDTH, Rows

_MOST_SITUATIONS = 1_024
# How often in one step a key must be missed to earn a row.
_LEAST_MISSES, _LEAST_MISSES_OF_A_SITUATION = 2, 4
_RANDOM_STEPS, _FIRST_SPREAD = 3, 1.0
_KEPT, _TINY = np.float32(0.99), np.float32(1e-6)


class Optimiser:
    """RMSProp, on the first brain of `weights`. Momentum would make self-play circle.

    Every sum is of two arrays, item by item, so that it rounds alike on every processor.
    """

    def __init__(self, start: Brain, others: list[Brain], unfinished: Unfinished | None) -> None:
        self.keys, self._uses_hooks = start.keys[:0], start.uses_hooks
        self._first = sum(len(each.keys) for each in others)
        self.weights = Weights([Brain(self.keys, start.rows[:0], False), *others], MOST_ROWS)
        self._rows = vectors.as_rows(self.weights.rows)[self._first :]
        self._squares, self._average = np.zeros_like(self._rows), np.zeros_like(self._rows)
        self._averaged = 0
        self._add(start.keys, unfinished.rows if unfinished else start.rows)
        if unfinished:
            self._squares[: len(self.keys)] = unfinished.squares
            self._average[: len(self.keys)] = unfinished.average
            self._averaged = unfinished.averaged

    def climb(self, gradients: list[Rows], scale: float, rate: float) -> None:
        """Take one step up the gradients' sum, and clear them."""
        size = len(self.keys)
        total, *others = (each[self._first : self._first + size] for each in gradients)
        for each in others:
            total += each
            each[:] = 0
        total *= np.float32(scale)
        squares = self._squares[:size]
        squares *= _KEPT
        squares += (1 - _KEPT) * total * total
        total *= np.float32(rate)
        total /= np.sqrt(squares) + _TINY
        self._rows[:size] += total
        total[:] = 0

    def add_to_average(self) -> None:
        """The bot is the mean of its late selves, which evens out the noise of single steps."""
        size = len(self.keys)
        self._averaged += 1
        self._average[:size] += (self._rows[:size] - self._average[:size]) / self._averaged

    def admit(self, missed: Ints, seed: int, step: int) -> None:
        """Give rows to the keys that were missed most. Only the first ones start at random."""
        keys, counts = np.unique(missed, return_counts=True)
        order = np.argsort(-counts, kind="stable")
        keys, counts = keys[order], counts[order]
        is_situation = keys & KIND_BITS == SITUATION
        situations = int(np.count_nonzero(self.keys & KIND_BITS == SITUATION))
        room = MOST_ROWS - _MOST_SITUATIONS - (len(self.keys) - situations)
        parts = keys[~is_situation & (counts >= _LEAST_MISSES)][: max(room, 0)]
        wholes = keys[is_situation & (counts >= _LEAST_MISSES_OF_A_SITUATION)]
        new = np.append(parts, wholes[: max(_MOST_SITUATIONS - situations, 0)])
        new = new[: MOST_ROWS - len(self.keys)]
        rows = np.zeros((len(new), WIDTH), np.float32)
        if np.count_nonzero(self.keys & KIND_BITS == PART) == 0 or step < _RANDOM_STEPS:
            bits = np.random.PCG64([seed, step]).random_raw(rows.shape) >> np.uint64(40)
            rows[:] = (bits / 2**24 - 0.5) * _FIRST_SPREAD * (new & KIND_BITS == PART)[:, None]
        self._add(new, rows)

    def _add(self, keys: Ints, rows: Rows) -> None:
        if len(keys):
            self.weights.add(0, keys, rows)
            self.keys = np.append(self.keys, keys)

    def brain(self) -> Brain:
        """What has been learnt so far."""
        rows = self._average if self._averaged else self._rows
        return Brain(self.keys, rows[: len(self.keys)].copy(), self._uses_hooks)

    def unfinished(self, effort: float, work: int, steps: int) -> Unfinished:
        """A copy of the workings."""
        parts = (
            each[: len(self.keys)].copy() for each in (self._rows, self._squares, self._average)
        )
        return Unfinished(effort, work, steps, self._averaged, *parts)
