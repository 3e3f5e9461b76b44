"""Each outcome's chance and the game's length, from the root of a chain."""

import math
from dataclasses import dataclass

import numpy as np

from dicewright.solving import stepping
from dicewright.solving.chains import Bounded, Chain
from dicewright.solving.graph import ROUNDOFF
from dicewright.solving.stepping import Timeline

_SMALL_GRAPH = 200_000  # edges, up to which a few more digits cost nothing
_FINEST = 1e-15


@dataclass(frozen=True)
class Forecast:
    """`turns` is over finished games, and None if none finishes."""

    chances: list[Bounded]
    turns: Bounded | None
    timeline: Timeline


def forecast(chain: Chain, tolerance: float) -> Forecast:
    """Stepping forwards gives everything at once, unless games are too long to follow."""
    graph = chain.graph
    aim = tolerance / (8 if graph.unfinished in chain.outcomes else 2)
    aim = min(aim, _FINEST) if len(graph.edges) < _SMALL_GRAPH else aim
    timeline = stepping.follow(chain, aim)
    chances, turns = _forwards(chain, timeline)
    if max(each.error for each in chances) > tolerance:
        chances = [chain.chance_of(each, aim).at(graph.root) for each in range(graph.root)]
    if turns is not None and turns.error > tolerance:
        finishes, total = (each.at(graph.root) for each in chain.finished_turns(_FINEST))
        turns = min(turns, _over_finished(total, finishes), key=lambda each: each.error)
    return Forecast(chances, turns, timeline)


def _forwards(chain: Chain, timeline: Timeline) -> tuple[list[Bounded], Bounded | None]:
    ended, unfinished = timeline.ended, chain.graph.unfinished
    error = timeline.lost + 1.01 * timeline.later + 2 * ROUNDOFF
    chances = [Bounded(0.0, 0.0)] * chain.graph.root
    for outcome in chain.outcomes:
        is_sure = chain.outcomes == [outcome]
        chances[outcome] = Bounded(*((1.0, 0.0) if is_sure else (math.fsum(ended[:, outcome]), error)))
    if chain.outcomes == [unfinished]:
        return chances, None
    finished = ended[:, :unfinished].sum(axis=1)
    total = math.fsum(finished * np.arange(len(ended)))
    slack = timeline.lost_turns + 1.01 * timeline.later * (len(ended) + chain.most_steps)
    rounding = (unfinished + 2) * ROUNDOFF
    finishes = Bounded(1.0, 0.0)
    if unfinished in chain.outcomes:
        finishes = Bounded(math.fsum(finished), error + rounding)
    return chances, _over_finished(Bounded(total, slack + rounding * total), finishes)


def _over_finished(total: Bounded, finishes: Bounded) -> Bounded:
    if finishes.value <= finishes.error:
        return Bounded(0.0, math.inf)
    mean = total.value / finishes.value
    error = (total.error + mean * finishes.error) / (finishes.value - finishes.error)
    return Bounded(mean, error + 2 * ROUNDOFF * mean)
