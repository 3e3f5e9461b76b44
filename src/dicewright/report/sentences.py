"""Say in plain words what the figures mean. The words come from the figures, for any game."""

from dicewright.analysis import patterns
from dicewright.analysis.comparison import Comparison
from dicewright.analysis.feedback import Analysis
from dicewright.report.text import about, percentage
from dicewright.simulation.results import Simulation

_FEEDBACK = {
    "positive": "snowballs",
    "negative": "pulls players back together",
    "neutral": "neither snowballs nor pulls players together",
}


def of_simulation(result: Simulation) -> str:
    """Who wins, and how long it takes."""
    if result.turns is None:
        return (
            f"No game finished within {result.max_turns:,} turns; `dicewright check` may say why."
        )
    if len(result.win) == 1:
        parts = [f"The player wins {percentage(result.win[0].value)} of games"]
    elif seats := patterns.best_and_worst_seats(result):
        best, worst = (f"Seat {seat + 1} ({percentage(result.win[seat].value)})" for seat in seats)
        parts = [f"{best} wins most often and {worst} least"]
    else:
        parts = ["No seat wins more often than luck would explain"]
    if result.nobody.value and len(result.win) > 1:
        parts.append(f"nobody wins {percentage(result.nobody.value)} of games")
    if result.unfinished.value:
        share = percentage(result.unfinished.value)
        parts.append(f"{share} were still going after {result.max_turns:,} turns")
    game = "a finished game" if result.unfinished.value else "a game"
    return "; ".join([*parts, f"{game} takes {about(result.turns)} turns on average."])


def of_analysis(result: Analysis) -> str:
    """Whether it snowballs."""
    return " ".join([_feedback(result), *_cut_short(result)])


def _cut_short(result: Simulation) -> list[str]:
    if not result.unfinished.value:
        return []
    return [
        f"But {percentage(result.unfinished.value)} of the games of {result.label} were cut off "
        f"after {result.max_turns:,} turns, so its true length is greater."
    ]


def _feedback(result: Analysis) -> str:
    name = result.label
    if not result.has_standing:
        return (
            f"{name} does not say what being ahead means, so feedback cannot be measured: "
            "add a method standing(self, seat) that returns a seat's score."
        )
    if result.verdict is None:
        return f"No round of {name} starts with a seat ahead, so there is no feedback to measure."
    if result.verdict == "unclear" or result.gain is None:
        return (
            f"These games cannot tell whether {name} snowballs; more (--games) will narrow it down."
        )
    over = f", over about {about(result.rounds)} rounds" if result.rounds else ""
    if result.verdict == "neutral":
        return f"{name} {_FEEDBACK['neutral']}: on average a lead stays as it is{over}."
    moves = "grows" if result.gain.value > 0 else "shrinks"
    rate = percentage(abs(result.gain.value))
    return f"{name} {_FEEDBACK[result.verdict]}: a lead {moves} by {rate} a round{over}."


def of_comparison(comparison: Comparison) -> list[str]:
    """Each later variant against the first."""
    first, *others = comparison.variants
    changes = [f"{_feedback_change(first, each)}{_length_change(first, each)}." for each in others]
    warnings = [warning for each in comparison.variants for warning in _cut_short(each)]
    return (changes or [_feedback(first)]) + warnings


def _feedback_change(first: Analysis, other: Analysis) -> str:
    if first.gain is None or other.gain is None:
        lacking = first if first.gain is None else other
        why = "has too few leads to measure" if lacking.has_standing else "has no standing method"
        return f"Feedback cannot be compared ({lacking.label} {why})"
    rates = " against ".join(
        f"{'+' * (gain.value > 0)}{percentage(gain.value)}" for gain in (other.gain, first.gain)
    )
    rates = f"(a lead changes by {rates} a round)"
    change = patterns.direction(first.gain, other.gain)
    verdicts = first.verdict, other.verdict
    if change == 0:
        return f"{other.label} shows no clear difference in feedback from {first.label} {rates}"
    if verdicts == ("positive", "positive"):
        how = "snowballs more than" if change > 0 else "still snowballs, but less than"
    elif verdicts == ("negative", "negative"):
        how = f"pulls players together {'less' if change > 0 else 'more'} than"
    elif "unclear" in verdicts or other.verdict is None or verdicts[0] == verdicts[1]:
        how = f"favours the leader {'more' if change > 0 else 'less'} than"
    else:
        how = f"{_FEEDBACK[other.verdict]}, unlike"
    return f"{other.label} {how} {first.label} {rates}"


def _length_change(first: Analysis, other: Analysis) -> str:
    if first.turns is None or other.turns is None:
        return ""
    before, after = about(first.turns), about(other.turns)
    if before == after or patterns.direction(first.turns, other.turns) == 0:
        return f", and its games are about as long ({after} turns)"
    return f", and its games take {after} turns instead of {before}"
