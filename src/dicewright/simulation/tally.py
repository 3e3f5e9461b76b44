"""Totals over games. All are exact, so they do not depend on how games were split into chunks."""

from collections import Counter
from dataclasses import dataclass, field, fields
from fractions import Fraction
from typing import Any, Self

import numpy as np
import numpy.typing as npt

from dicewright.rules.game import Game
from dicewright.simulation.kernel import UNFINISHED, Meter
from dicewright.simulation.players import Rows

_DENSE_COUNTS = 1 << 20


@dataclass(frozen=True)
class Tally:
    """What every run counts. Tallies of separate games add up."""

    games: int = 0
    games_with_choices: int = 0
    endings: Counter[tuple[int, int]] = field(default_factory=Counter)  # by (turns, outcome)
    rounds: Counter[int] = field(default_factory=Counter)  # of finished games

    @staticmethod
    def meter(game: Game) -> type[Meter]:
        """What must watch the games for this kind of tally."""
        return Meter

    @classmethod
    def of(cls, rows: Rows) -> Self:
        """The tally of one chunk."""
        outcome = rows["outcome"] - UNFINISHED
        outcomes = int(outcome.max()) + 1
        endings = counts(rows["turns"] * outcomes + outcome)
        return cls(
            len(outcome),
            int(rows["had_choices"].sum()),
            Counter({(k // outcomes, k % outcomes + UNFINISHED): n for k, n in endings.items()}),
            counts(rows["rounds"] if outcome.all() else rows["rounds"][outcome > 0]),
        )

    def __add__(self, other: Self) -> Self:
        return type(self)(*(getattr(self, f.name) + getattr(other, f.name) for f in fields(self)))


def counts(values: npt.NDArray[np.int64]) -> Counter[int]:
    """How often each of some non-negative numbers occurs."""
    if values.max(initial=0) < _DENSE_COUNTS:
        dense = np.bincount(values)
        seen = np.flatnonzero(dense)
        times = dense[seen]
    else:
        seen, times = np.unique(values, return_counts=True)
    return Counter(dict(zip(seen.tolist(), times.tolist(), strict=True)))


def exact_sum(values: npt.NDArray[Any]) -> Fraction:
    """The sum of up to 2**26 finite floats, with no rounding."""
    mantissas, exponents = np.frexp(values)
    lowest = int(exponents.min(initial=0))
    # Halves of 27 bits add up within a float's 53, so bincount adds them exactly.
    low, high = np.modf(mantissas * 2.0**26)
    highs, lows = (np.bincount(exponents - lowest, half) for half in (high, low * 2.0**27))
    total = sum(
        ((int(highs[place]) << 27) + int(lows[place])) << place
        for place in np.flatnonzero((highs != 0) | (lows != 0)).tolist()
    )
    return total * Fraction(2) ** (lowest - 53)
