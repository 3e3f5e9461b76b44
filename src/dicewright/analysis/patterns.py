"""What stands out in a result, beyond its noise."""

import math
from collections.abc import Sequence
from statistics import NormalDist
from typing import Literal

from dicewright.analysis.curve import CurvePoint
from dicewright.analysis.feedback import NEUTRAL_BAND, Analysis
from dicewright.analysis.shares import RuleShare
from dicewright.analysis.sweeps import Cell, Sweep
from dicewright.simulation.figures import FEW_SAMPLES, Figure, Z
from dicewright.simulation.results import Simulation

_DECIDED = 0.75
_COMMON_LEAD = 0.02  # of all rounds
_LITTLE, _MOST = 0.15, 0.5  # of all the rules' shares together
_REFUND, _CURE = 1 / 3, 2 / 3  # how much of a drop in gain is a drop in falls


def best_and_worst_seats(result: Simulation) -> tuple[int, int] | None:
    """The seats that win most and least, if luck would part no two so far 19 times in 20."""
    chances = [figure.value for figure in result.win]
    pairs = math.comb(len(chances), 2)
    best, worst = max(chances), min(chances)
    if best == worst:
        return None
    error = math.sqrt((best + worst) / result.games)
    if best - worst < NormalDist().inv_cdf(1 - 0.025 / pairs) * error:
        return None
    return chances.index(best), chances.index(worst)


def direction(before: Figure, after: Figure) -> int:
    """1 for a rise and -1 for a fall, if the two intervals are apart; otherwise 0."""
    return (after.low > before.high) - (after.high < before.low)


def sign(figure: Figure | None) -> int:
    """1 or -1 if the interval is wholly above or below 0; otherwise 0."""
    return (figure.low > 0) - (figure.high < 0) if figure else 0


def are_enough(*results: Simulation) -> bool:
    """Whether there are games enough to say anything."""
    return all(each.games >= FEW_SAMPLES for each in results)


def clear_extremes(figures: Sequence[Figure]) -> tuple[int, int] | None:
    """The places of the lowest and highest, if luck would part no two so far 19 times in 20."""
    if len(figures) < 2:
        return None
    low, *_, high = sorted(range(len(figures)), key=lambda at: figures[at].value)
    error = math.hypot(figures[low].margin, figures[high].margin) / Z
    needed = NormalDist().inv_cdf(1 - 0.025 / math.comb(len(figures), 2)) * error
    return (low, high) if figures[high].value - figures[low].value > needed else None


def equal_share(result: Simulation) -> float:
    """What each seat would win if all were alike."""
    return sum(figure.value for figure in result.win) / len(result.win)


# One game's feedback


def has_rounds_to_lead_in(result: Analysis) -> bool:
    """Whether a game that had no lead might have been expected to."""
    return len(result.win) > 1 and result.rounds is not None and result.rounds.value > 1


def is_only_late(result: Analysis) -> bool:
    """Whether a game has feedback by its gain, yet none to speak of in its early rounds."""
    early, gain = result.early_gain, result.gain
    if result.verdict not in ("positive", "negative") or early is None or gain is None:
        return False
    may_be_neutral = early.low <= NEUTRAL_BAND and early.high >= -NEUTRAL_BAND
    return may_be_neutral and max(-early.low, early.high) < abs(gain.value) / 2


def landmarks(result: Analysis, most: int) -> list[CurvePoint]:
    """A few points from one end of the curve to the other, leaving out leads that are rare."""
    curve = result.curve or ()
    seen = sum(point.seen for point in curve)
    common = [point for point in curve if point.seen >= _COMMON_LEAD * seen]
    places = {round(step * (len(common) - 1) / (most - 1)) for step in range(most)}
    return [point for place, point in enumerate(common) if place in places]


def halfway(result: Analysis) -> Figure:
    """How often the leader at halfway wins."""
    assert result.leader_wins is not None
    return result.leader_wins[len(result.leader_wins) // 2 - 1]


def decided_by(result: Analysis) -> int | None:
    """The tenth from which on the leader wins three times in four."""
    chances = [figure.value for figure in result.leader_wins or ()]
    return next((at + 1 for at in range(len(chances)) if min(chances[at:]) >= _DECIDED), None)


# Rules


def _part(rule: RuleShare, rules: Sequence[RuleShare], measure: str) -> float | None:
    """The size of a rule's share, against all the shares whichever way they pull."""
    shares = [getattr(each, measure) for each in rules]
    whole = sum(abs(share.value) for share in shares) if all(shares) else 0
    return abs(getattr(rule, measure).value) / whole if whole else None


def changes_only_the_length(rule: RuleShare, rules: Sequence[RuleShare]) -> bool:
    """Whether a rule makes most of the change in length, and little of that in gain."""
    gain, turns = _part(rule, rules, "gain"), _part(rule, rules, "turns")
    return gain is not None and turns is not None and gain < _LITTLE and turns > _MOST


def kind_of_cure(
    before: Analysis, rule: RuleShare, rules: Sequence[RuleShare]
) -> Literal["refund", "cure"] | None:
    """How a rule tames a snowball in which trailing seats fall more often than leaders."""
    if before.verdict != "positive" or sign(before.fall_slope) >= 0 or sign(rule.gain) >= 0:
        return None
    if not (before.gain and before.fall_slope and rule.gain and rule.fall_slope):
        return None
    if (_part(rule, rules, "gain") or 0) < _LITTLE:
        return None
    if_all_were_falls = rule.gain.value / before.gain.value * before.fall_slope.value
    if max(-rule.fall_slope.low, rule.fall_slope.high) < _REFUND * if_all_were_falls:
        return "refund"
    return "cure" if rule.fall_slope.low > _CURE * if_all_were_falls else None


# Sweeps


def nearest_to_neutral(cells: Sequence[Cell]) -> Cell | None:
    """The cell with the least feedback either way."""
    sizes = [(abs(c.gain.value), at) for at, c in enumerate(cells) if c.gain and c.finishes]
    return cells[min(sizes)[1]] if sizes else None


def is_about_one_seat(sweep: Sweep) -> bool:
    """Whether one seat's chance says more than fairness: it plays alone, or in its own way."""
    is_solitaire = all(len(cell.win) == 1 for cell in sweep.cells)
    return is_solitaire or any(len(set(cell.strategies)) > 1 for cell in sweep.cells)


def varied_seat(sweep: Sweep) -> int:
    """The first seat whose strategy changes from cell to cell; failing that, the first."""
    seats = zip(*(cell.strategies for cell in sweep.cells), strict=False)
    return next((seat for seat, names in enumerate(seats) if len(set(names)) > 1), 0)
