"""`compare`: what did the house rules change?"""

from dataclasses import dataclass
from typing import Unpack

from dicewright.analysis.feedback import Analysis, analyze_plan
from dicewright.catalog import GameLike
from dicewright.errors import InputError
from dicewright.simulation.plan import Plan, Settings
from dicewright.simulation.results import Result, unless_partial
from dicewright.simulation.runner import Progress


@dataclass(frozen=True)
class Comparison(Result):
    """An analysis of each variant, in order. A partial one may lack the later variants."""

    variants: tuple[Analysis, ...]
    partial: bool


def compare(
    *variants: GameLike, progress: Progress | None = None, **settings: Unpack[Settings]
) -> Comparison:
    """Analyze two or more games with the same settings and seed. `games` counts per variant."""
    if len(variants) == 1 and isinstance(variants[0], list | tuple):
        variants = tuple(variants[0])
    if len(variants) < 2:
        raise InputError("compare needs two games or more, as in: compare lcr lcr:wild")
    settings["seed"] = Plan.of(variants[0], settings).seed
    plans = [Plan.of(variant, settings) for variant in variants]
    done: list[Analysis] = []
    try:
        for plan in plans:
            done.append(analyze_plan(plan, progress))
            if done[-1].partial:
                break
    except KeyboardInterrupt:
        if not done:
            raise
    partial = len(done) < len(plans) or done[-1].partial
    return unless_partial(Comparison(tuple(done), partial), partial)
