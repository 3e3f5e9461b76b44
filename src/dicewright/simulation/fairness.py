"""How far the seats are from having equal chances."""

import math
from collections.abc import Sequence
from statistics import NormalDist
from typing import Literal

from dicewright.simulation.figures import Figure

Fairness = Literal["fair", "unfair", "unclear"]

FAIR_BAND = 0.01


def seat_bias(wins: Sequence[int], games: int) -> Figure | None:
    """The largest gap between a seat's chance and the seats' mean; None if there is no contest.

    The interval holds for all the seats at once, so luck does not make the worst look unfair.
    """
    seats, won = len(wins), sum(wins)
    if seats < 2 or not won:
        return None
    z = NormalDist().inv_cdf(1 - 0.025 / (seats if seats > 2 else 1))
    gaps, margins = [], []
    for own in wins:
        gaps.append(abs(own - won / seats) / games)
        # As in Wilson's interval, a few imagined games keep the margin open near 0 and 1.
        extra, padded = z**2 / 2, games + z**2
        mine, others = (own + extra) / padded, (won - own + extra) / padded
        mean = mine * (1 - 1 / seats) - others / seats
        variance = mine * (1 - 1 / seats) ** 2 + others / seats**2 - mean**2
        margins.append(z * math.sqrt(variance / games))
    pairs = list(zip(gaps, margins, strict=True))
    low, high = (max(gap + sign * margin for gap, margin in pairs) for sign in (-1, 1))
    return Figure(max(gaps), max(low, 0.0), min(high, 1 - 1 / seats))


def verdict(bias: Figure | None) -> Fairness | None:
    """Whether every seat is within a point of an equal share."""
    if bias is None:
        return None
    return "fair" if bias.high <= FAIR_BAND else "unfair" if bias.low > FAIR_BAND else "unclear"
