"""What one rule set's figures mean."""

import shlex
from collections.abc import Iterator

from dicewright.analysis import patterns
from dicewright.analysis.feedback import Analysis
from dicewright.analysis.lengths import usual_lengths
from dicewright.figures import FEW_SAMPLES
from dicewright.report.numbers import about, number, percentage, rate
from dicewright.report.words import bots
from dicewright.simulation.results import Simulation

FEEDBACK = {
    "positive": "snowballs",
    "negative": "pulls players back together",
    "neutral": "neither snowballs nor pulls players together",
}


def of_simulation(result: Simulation) -> list[str]:
    """Who wins, and how long it takes."""
    if result.turns is None:
        return [
            f"No game finished within {result.max_turns:,} turns; `dicewright check` may say why."
        ]
    parts = [_seats(result)]
    if result.nobody.value and len(result.win) > 1:
        parts.append(f"nobody wins {percentage(result.nobody.value)} of games")
    if result.unfinished.value:
        share = percentage(result.unfinished.value)
        parts.append(f"{share} were still going after {result.max_turns:,} turns")
    game = "a finished game" if result.unfinished.value else "a game"
    return ["; ".join([*parts, f"{game} takes {about(result.turns)} turns on average."])]


def _seats(result: Simulation) -> str:
    if len(result.win) == 1:
        return f"The player wins {percentage(result.win[0].value)} of games"
    seats = patterns.best_and_worst_seats(result)
    if seats is None:
        return "No seat wins more often than luck would explain"
    best, worst = (f"Seat {seat + 1} ({percentage(result.win[seat].value)})" for seat in seats)
    return f"{best} wins most often and {worst} least"


def of_analysis(result: Analysis) -> list[str]:
    """The three symptoms of feedback, and whether the seats are fair."""
    words = [feedback(result), *bots.of_skill(result), *doubts(result)]
    if result.games >= FEW_SAMPLES and result.turns is not None:
        words += [*_falls(result), *_decided(result), _length(result), _fairness(result)]
        if patterns.has_draws(result):
            words.append(f"Nobody wins {percentage(result.nobody.value)} of games.")
    return words


def feedback(result: Analysis) -> str:
    """Whether leads grow."""
    name = result.label
    if not result.has_standing:
        return (
            f"{name} does not say what being ahead means, so feedback cannot be measured: "
            "add a method standing(self, seat) that returns a seat's score."
        )
    if result.verdict is None:
        hint = " Does standing(seat) return that seat's own score?"
        return (
            f"No round of {name} starts with a seat ahead, so there is no feedback to measure."
            + hint * patterns.has_rounds_to_lead_in(result)
        )
    if result.verdict == "unclear" or result.gain is None:
        return (
            f"These games cannot tell whether {name} snowballs; more (--games) will narrow it down."
        )
    over = f", over about {about(result.rounds)} rounds" if result.rounds else ""
    if result.verdict == "neutral" and not patterns.sign(result.gain):
        return f"{name} {FEEDBACK['neutral']}: on average a lead stays as it is{over}."
    what = "is close to neutral" if result.verdict == "neutral" else FEEDBACK[result.verdict]
    late = ", but only late in a game" * patterns.is_only_late(result)
    if result.gain.value < -1:
        return f"{name} turns leads around{late}: a lead changes by {rate(result.gain)} a round."
    moves = "grows" if result.gain.value > 0 else "shrinks"
    size = percentage(abs(result.gain.value))
    return f"{name} {what}{late}: a lead {moves} by {size} a round{over}."


def doubts(result: Analysis, name: str = "") -> Iterator[str]:
    """Reasons not to take a rule set's figures at face value."""
    name = name or result.label
    if patterns.may_come_from_the_ending(result):
        why = f"Games of {name} can be so short that the last round weighs heavily."
        if result.early_gain is not None:
            first = (
                f"first {result.early_rounds} rounds" if result.early_rounds != 1 else "first round"
            )
            why = f"In the {first} of {name} the gain is only {rate(result.early_gain)}."
        yield (
            f"{why} So the gain may come from the way it ends, and not from feedback: later seats "
            "may miss their last turn, or the winning move may leave the standings unchanged."
        )
    if patterns.adds_up(result) and result.gain_per_game:
        yield (
            f"Small as the gain of {name} is, it adds up over so many rounds: gain × rounds is "
            f"{result.gain_per_game.value:+.1f}."
        )
    if result.unfinished.value:
        yield (
            f"But {percentage(result.unfinished.value)} of the games of {name} were cut "
            f"off after {result.max_turns:,} turns, so its true length is greater."
        )


def _falls(result: Analysis) -> Iterator[str]:
    tilt = patterns.sign(result.fall_slope)
    ends = patterns.landmarks(result, 2)
    if tilt and ends and ends[0].lead < 0 < ends[-1].lead:
        behind, ahead = ends
        if patterns.direction(behind.falls, ahead.falls) == tilt:
            yield (
                f"{'Leaders' if tilt > 0 else 'Trailing seats'} lose ground more often: a seat "
                f"{number(-behind.lead)} behind falls in {percentage(behind.falls.value)} of "
                f"rounds, and one {number(ahead.lead)} ahead in {percentage(ahead.falls.value)}."
            )


def _decided(result: Analysis) -> Iterator[str]:
    chances = patterns.leader_chances(result)
    if not chances or result.lead_changes is None:
        return
    tenth = patterns.decided_by(chances)
    decided = "Even 90% of the way through, the leader wins less than three times in four"
    if tenth is not None:
        decided = f"From {tenth * 10}% of the way through, the leader wins three times in four"
    elif chances[-1].value < patterns.DECIDED:
        decided = "Even the final leader wins less than three times in four"
    halfway = percentage(patterns.halfway(chances).value)
    yield (
        f"{decided}{', draws aside' * patterns.has_draws(result)}. The leader at halfway wins "
        f"{halfway} of the time, and the lead changes hands {about(result.lead_changes)} times a "
        "game."
    )


def _length(result: Simulation) -> str:
    assert result.turns is not None
    short, long = usual_lengths(result)
    if short == long:
        return f"A game nearly always takes {short:,} turns."
    return f"A game takes {about(result.turns)} turns; nine in ten take {short:,} to {long:,}."


def _fairness(result: Simulation) -> str:
    if len(set(result.strategies)) > 1 and result.had_choices:
        return f"{_seats(result)}, with different strategies in the seats."
    if result.fairness == "fair":
        return "The seats are fair: each is within a point of an equal share."
    return f"{'The seats are not fair: ' * (result.fairness == 'unfair')}{_seats(result)}."


def next_steps(result: Analysis) -> list[str]:
    """How to look for better rules, if these have a fault."""
    wanted = ["gain=0"] * (result.verdict == "positive") + ["fair"] * (result.fairness == "unfair")
    names = [name for name in result.options if name != "players"]
    if not wanted or not names or not result.command.startswith("dicewright "):
        return []
    targets = " ".join(f"--target {each}" for each in wanted)
    return [
        f"To search for better rules, give a range for any of its options ({', '.join(names)}):",
        f"dicewright tune {shlex.quote(result.label)} OPTION=LOW..HIGH {targets}",
    ]
