"""What `analyze` adds up over games, and the estimates that follow from it."""

import math
from collections import Counter
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import Any, Self

import numpy as np

from dicewright import figures
from dicewright.analysis import curve
from dicewright.analysis.meter import Scale
from dicewright.analysis.samples import Written, written_in
from dicewright.figures import Figure
from dicewright.rules.game import NOBODY
from dicewright.simulation.batches import (
    BATCHES,
    SMALLEST_STEP_BITS,
    Estimate,
    exact_sums,
    whole_numbers,
)
from dicewright.simulation.kernel import UNFINISHED
from dicewright.simulation.players import Rows
from dicewright.simulation.tally import Tally, counts

# Each measure is a ratio of two sums over games.
_RATIOS = {
    "gain": ("growth", "spread"),
    "early_gain": ("early_growth", "early_spread"),
    "fall_slope": ("falls", "spread"),
    "first_loser_wins": ("comebacks", "first_losers"),
    "lead_changes": ("lead_changes", "finished"),
    "turns": ("turns", "finished"),
    "rounds": ("rounds", "finished"),
}
_TOO_SMALL_TO_SQUARE = 2**300  # in steps: below it, fourth powers of leads were lost to underflow
_MEASURED = ("growth", "spread", "falls", "early_growth", "early_spread")


class SumsByName(dict[str, Any]):
    """Arrays of exact sums, which add up name by name."""

    def __add__(self, other: "SumsByName") -> "SumsByName":
        return SumsByName({name: self.get(name, 0) + sums for name, sums in other.items()})


@dataclass(frozen=True)
class FeedbackTally(Tally):
    """Mostly sums by batch. A game with no standing has only those of its length."""

    sums: SumsByName = field(default_factory=SumsByName)
    games_with_lead: int = 0
    lead_changes: Counter[int] = field(default_factory=Counter)  # of finished games
    samples: tuple[Written, ...] = ()

    @classmethod
    def of(cls, rows: Rows) -> Self:
        batches, finished = rows["number"] % BATCHES, rows["outcome"] != UNFINISHED
        counted = {"finished": finished} | {n: rows[n] * finished for n in ("turns", "rounds")}
        sums, tally = SumsByName(), super().of(rows)
        if "growth" in rows:
            growth, spread = rows["growth"], rows["spread"]
            had_loser = (rows["first_loser"] != NOBODY) & finished
            counted["first_losers"] = had_loser
            counted["comebacks"] = had_loser & (rows["first_loser"] == rows["outcome"])
            counted["lead_changes"] = rows["lead_changes"] * finished
            measured = {name: rows[name] for name in _MEASURED}
            measured |= {"growth²": growth**2, "both": growth * spread, "spread²": spread**2}
            sums |= {name: exact_sums(values, batches) for name, values in measured.items()}
            sums |= {name: whole_numbers(rows[name]) for name in ("curve", "leader_won")}
            tally = replace(
                tally,
                games_with_lead=int((spread > 0).sum()),
                lead_changes=counts(rows["lead_changes"][finished]),
                samples=written_in(rows),
            )
        for name, values in counted.items():
            sums[name] = whole_numbers(np.bincount(batches, values, BATCHES))
        return replace(tally, sums=sums)

    def total(self, name: str) -> int:
        """A sum over all the batches."""
        return int(self.sums[name].sum())

    def estimates(self) -> dict[str, Estimate]:
        """The measures that these games can tell, in a form that can be set against another's."""
        found = {}
        for name, (above, below) in _RATIOS.items():
            if self.games_with_lead or name in ("turns", "rounds"):
                if estimate := Estimate.ratio(self.sums[above], self.sums[below]):
                    found[name] = estimate
        if "gain" in found and "rounds" in found:
            found["gain_per_game"] = found["gain"] * found["rounds"]
        return found

    def gain(self) -> Figure | None:
        """The pooled ratio. Its interval is over games: they are independent, rounds are not."""
        n = self.games_with_lead
        if n < 2:
            return None
        if self.total("spread²") < _TOO_SMALL_TO_SQUARE:
            return estimate.figure() if (estimate := self.estimates().get("gain")) else None
        gain = Fraction(self.total("growth"), self.total("spread"))
        residuals = self.total("growth²") - 2 * gain * self.total("both")
        residuals += gain**2 * self.total("spread²")
        variance = max(residuals, Fraction()) * 2**SMALLEST_STEP_BITS / self.total("spread") ** 2
        return Figure.around(float(gain), figures.student(n) * math.sqrt(variance * n / (n - 1)))

    def scale(self) -> Scale:
        """Bins that suit these games' leads, and the rounds that every one of them outlasted."""
        early_rounds = max(min(self.rounds, default=0) - 1, 0)
        if not self.games_with_lead:
            return Scale(early_rounds=early_rounds)
        seen = curve.leads_seen(self.sums["curve"])
        typical_lead = math.sqrt(self.total("spread") / (seen << SMALLEST_STEP_BITS))
        return Scale(curve.bin_width(typical_lead), early_rounds)
