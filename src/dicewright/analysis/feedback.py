"""`analyze`: does a game snowball?"""

import math
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Literal, Self, Unpack

from dicewright.analysis.meter import FeedbackMeter
from dicewright.catalog import GameLike
from dicewright.rules.game import NOBODY, Game
from dicewright.simulation import figures, results, runner
from dicewright.simulation.figures import Figure
from dicewright.simulation.kernel import UNFINISHED, Meter
from dicewright.simulation.plan import Plan, Settings
from dicewright.simulation.players import Rows
from dicewright.simulation.results import Simulation
from dicewright.simulation.runner import Progress
from dicewright.simulation.tally import Tally, exact_sum

Verdict = Literal["positive", "negative", "neutral", "unclear"]

NEUTRAL_BAND = 0.005


@dataclass(frozen=True)
class Analysis(Simulation):
    """A simulation, and its feedback. The figures are None without a standing or a lead."""

    has_standing: bool
    gain: Figure | None
    verdict: Verdict | None
    first_loser_wins: Figure | None


def analyze(
    game: GameLike, *, progress: Progress | None = None, **settings: Unpack[Settings]
) -> Analysis:
    """Play a game many times and measure how its leads grow. Takes what `simulate` takes."""
    analysis = analyze_plan(Plan.of(game, settings), progress)
    return results.unless_partial(analysis, analysis.partial)


def analyze_plan(plan: Plan, progress: Progress | None) -> Analysis:
    """The analysis of a plan, partial if Ctrl-C cut it short."""
    run = runner.run(plan, FeedbackTally, progress)
    tally = run.tally
    has_losers = tally.games_with_lead and tally.first_losers
    return Analysis(
        **results.summarise(run),
        has_standing=plan.game._dw_schema.defines("standing"),
        gain=(gain := tally.gain()),
        verdict=verdict(gain, tally.games_with_lead),
        first_loser_wins=figures.share(tally.comebacks, tally.first_losers) if has_losers else None,
    )


def verdict(gain: Figure | None, games_with_lead: int) -> Verdict | None:
    """Where the gain's interval lies with respect to the neutral band."""
    if games_with_lead == 0:
        return None
    if gain is None or games_with_lead < figures.FEW_SAMPLES:
        return "unclear"
    if gain.low > NEUTRAL_BAND:
        return "positive"
    if gain.high < -NEUTRAL_BAND:
        return "negative"
    return "neutral" if gain.low >= -NEUTRAL_BAND and gain.high <= NEUTRAL_BAND else "unclear"


@dataclass(frozen=True)
class FeedbackTally(Tally):
    """Sums over games of the meter's `growth` and `spread`, and of their products."""

    games_with_lead: int = 0
    growth: Fraction = Fraction()
    spread: Fraction = Fraction()
    growth_squared: Fraction = Fraction()
    growth_by_spread: Fraction = Fraction()
    spread_squared: Fraction = Fraction()
    first_losers: int = 0
    comebacks: int = 0

    @staticmethod
    def meter(game: Game) -> type[Meter]:
        return FeedbackMeter if game._dw_schema.defines("standing") else Meter

    @classmethod
    def of(cls, rows: Rows) -> Self:
        if "growth" not in rows:
            return super().of(rows)
        growth, spread = rows["growth"], rows["spread"]
        had_loser = (rows["first_loser"] != NOBODY) & (rows["outcome"] != UNFINISHED)
        return replace(
            super().of(rows),
            games_with_lead=int((spread > 0).sum()),
            growth=exact_sum(growth),
            spread=exact_sum(spread),
            growth_squared=exact_sum(growth * growth),
            growth_by_spread=exact_sum(growth * spread),
            spread_squared=exact_sum(spread * spread),
            first_losers=int(had_loser.sum()),
            comebacks=int((had_loser & (rows["first_loser"] == rows["outcome"])).sum()),
        )

    def gain(self) -> Figure | None:
        """The pooled ratio. Its interval is over games: they are independent, rounds are not."""
        n = self.games_with_lead
        if n < 2:
            return None
        gain = self.growth / self.spread
        residuals = self.growth_squared - 2 * gain * self.growth_by_spread
        residuals += gain**2 * self.spread_squared
        error = math.sqrt(max(residuals, Fraction()) / self.spread**2 * n / (n - 1))
        return Figure.around(float(gain), figures.student(n) * error)
