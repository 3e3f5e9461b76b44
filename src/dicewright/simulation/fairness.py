"""How far the seats are from having equal chances."""

from collections.abc import Sequence
from statistics import NormalDist
from typing import Literal

from dicewright.simulation import figures
from dicewright.simulation.figures import Figure

Fairness = Literal["fair", "unfair", "unclear"]

FAIR_BAND = 0.01


def seat_bias(wins: Sequence[int]) -> Figure | None:
    """The largest gap between a seat's share of the wins and an equal one; None with no contest.

    The interval holds for all the seats at once, so luck does not make the worst look unfair.
    """
    seats, won = len(wins), sum(wins)
    if seats < 2 or not won:
        return None
    z = NormalDist().inv_cdf(1 - 0.025 / (seats if seats > 2 else 1))
    shares, equal = [figures.share(own, won, z) for own in wins], 1 / seats
    return Figure(
        max(abs(each.value - equal) for each in shares),
        max(max(each.low - equal, equal - each.high, 0.0) for each in shares),
        max(max(each.high - equal, equal - each.low) for each in shares),
    )


def verdict(bias: Figure | None) -> Fairness | None:
    """Whether every seat is within a point of an equal share."""
    if bias is None:
        return None
    return "fair" if bias.high <= FAIR_BAND else "unfair" if bias.low > FAIR_BAND else "unclear"
