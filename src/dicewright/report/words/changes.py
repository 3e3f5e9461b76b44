"""What a comparison means: what changed, which rule did it, and what to try next."""

from collections.abc import Iterator, Sequence

from dicewright import spelling
from dicewright.analysis import patterns
from dicewright.analysis.comparison import Comparison, Difference
from dicewright.analysis.feedback import Analysis
from dicewright.analysis.grid import Refusal
from dicewright.analysis.shares import RuleShare
from dicewright.report.text import about, listed, percentage, rate
from dicewright.report.words import games
from dicewright.simulation.figures import Figure

_MOST_NAMED = 4


def of_comparison(comparison: Comparison) -> list[str]:
    """Each later variant against the first, and then the rules behind the change."""
    first, *others = comparison.variants
    pairs = list(zip(others, comparison.differences, strict=True))
    changes = [f"{_feedback(first, *pair)}{_length(first, *pair)}." for pair in pairs]
    words = [" ".join(changes) or games.feedback(first)]
    if comparison.unplayed:
        words.append(f"Not played: {listed(comparison.unplayed)}.")
    words += [doubt for each in comparison.variants for doubt in games.doubts(each)]
    if len(pairs) == 1:
        words += _decided(first, others[0])
    if comparison.rules and len(comparison.rules) > 1:
        words += _shares_of_gain(comparison.rules, comparison.differences[0])
        words += _shares_of_length(comparison.rules)
    words += [*_kinds_of_cure(first, comparison.rules or ()), *_better_mix(comparison)]
    words += [*table_sizes(comparison.variants), *refusals(comparison.refused)]
    if comparison.orders == 0:
        words.append(
            "The change cannot be shared among the rules: no order was found in which the game "
            "accepts them one at a time."
        )
    return words


def _feedback(first: Analysis, other: Analysis, difference: Difference) -> str:
    if first.gain is None or other.gain is None:
        lacking = first if first.gain is None else other
        why = "has too few leads to measure"
        why = why if lacking.has_standing else "has no standing: add a method standing(self, seat)"
        return f"Feedback cannot be compared ({lacking.label} {why})"
    rates = f"(a lead changes by {rate(other.gain)} against {rate(first.gain)} a round)"
    change = patterns.sign(difference.gain) if patterns.are_enough(first, other) else 0
    verdicts = first.verdict, other.verdict
    if change == 0:
        return f"{other.label} shows no clear difference in feedback from {first.label} {rates}"
    if any(map(patterns.is_only_late, (first, other))):
        how = f"has a {'higher' if change > 0 else 'lower'} gain than"
    elif verdicts == ("positive", "positive"):
        how = "snowballs more than" if change > 0 else "still snowballs, but less than"
    elif verdicts == ("negative", "negative"):
        how = f"pulls players together {'less' if change > 0 else 'more'} than"
    elif "unclear" in verdicts or other.verdict is None or verdicts[0] == verdicts[1]:
        how = f"favours the leader {'more' if change > 0 else 'less'} than"
    else:
        how = f"{games.FEEDBACK[other.verdict]}, unlike"
    return f"{other.label} {how} {first.label} {rates}"


def _length(first: Analysis, other: Analysis, difference: Difference) -> str:
    if first.turns is None or other.turns is None:
        return ""
    before, after = about(first.turns), about(other.turns)
    if before == after:
        return f", and its games are about as long ({after} turns)"
    if patterns.sign(difference.turns) == 0:
        return f", and its games are not clearly longer or shorter ({after} turns)"
    return f", and its games take {after} turns instead of {before}"


def _decided(first: Analysis, other: Analysis) -> Iterator[str]:
    if first.leader_wins and other.leader_wins and len(first.win) == len(other.win):
        before, after = patterns.halfway(first), patterns.halfway(other)
        if change := patterns.direction(before, after):
            yield (
                f"Early play counts for {'more' if change > 0 else 'less'}: the leader at halfway "
                f"wins {percentage(after.value)} of games instead of {percentage(before.value)}."
            )


def rule_name(rule: RuleShare) -> str:
    """`dice=7`."""
    return f"{rule.option}={spelling.spell(rule.after)}"


def _clear(rules: Sequence[RuleShare], measure: str) -> list[tuple[RuleShare, Figure]]:
    """The rules whose share of a measure is beyond doubt, largest first."""
    shares = [(rule, getattr(rule, measure)) for rule in rules]
    return sorted((p for p in shares if patterns.sign(p[1])), key=lambda p: -abs(p[1].value))


def _shares_of_gain(rules: Sequence[RuleShare], difference: Difference) -> Iterator[str]:
    clear, whole = _clear(rules, "gain"), patterns.sign(difference.gain)
    helping, against = (
        [f"{rule_name(rule)} ({rate(share)})" for rule, share in clear if patterns.sign(share) == s]
        for s in (whole or -1, -whole or 1)
    )
    if whole and helping:
        yield f"The change in gain comes from {listed(helping)}."
    if helping and against:
        verb = "work" if len(against) > 1 else "works"
        what = "it" if whole else listed(helping)
        yield f"The rule{'s' * (len(against) > 1)} {listed(against)} {verb} against {what}."


def _shares_of_length(rules: Sequence[RuleShare]) -> Iterator[str]:
    if not (clear := _clear(rules, "turns")):
        return
    rule, share = clear[0]
    effect = f"{'adds' if share.value > 0 else 'saves'} {about(share, unsigned=True)} turns"
    if patterns.changes_only_the_length(rule, rules):
        yield f"The rule {rule_name(rule)} {effect} and does little to the gain."
    else:
        yield f"The rule {rule_name(rule)} does most to the length: it {effect}."


def _kinds_of_cure(first: Analysis, rules: Sequence[RuleShare]) -> Iterator[str]:
    refunds, cures = (
        [rule_name(rule) for rule in rules if patterns.kind_of_cure(first, rule, rules) == kind]
        for kind in ("refund", "cure")
    )
    if refunds:
        yield (
            f"With {listed(refunds)}, trailing seats lose ground about as often as before, and are "
            "only refunded."
        )
    if cures:
        yield (
            f"With {listed(cures)}, trailing seats fall less often: "
            "the disadvantage itself shrinks."
        )


def _better_mix(comparison: Comparison) -> Iterator[str]:
    mix, whole = comparison.better_mix, comparison.variants[-1]
    if mix and mix.gain and mix.turns and whole.gain and whole.turns:
        yield (
            f"Try {mix.label}. With only {listed(mix.rules)} changed, it has less feedback than "
            f"with all the rules ({rate(mix.gain)} against {rate(whole.gain)} a round), and takes "
            f"{about(mix.turns)} turns against {about(whole.turns)}."
        )


def table_sizes(results: Sequence[Analysis]) -> Iterator[str]:
    """A warning, if gains at tables of different sizes are side by side."""
    if len({len(each.win) for each in results if each.gain}) > 1:
        yield (
            "The tables differ in size, and so may what a round means to one seat. A lower gain "
            "may only be spread over more rounds: read gain × rounds beside it."
        )


def refusals(refused: Sequence[Refusal]) -> Iterator[str]:
    """The combinations that could not be played."""
    by_reason: dict[str, list[str]] = {}
    for each in refused:
        by_reason.setdefault(each.reason, []).append(each.label)
    for reason, labels in list(by_reason.items())[:_MOST_NAMED]:
        more = [f"{len(labels) - _MOST_NAMED:,} more"] * (len(labels) > _MOST_NAMED)
        yield f"Refused: {listed(labels[:_MOST_NAMED] + more)}. {reason}"
    if len(by_reason) > _MOST_NAMED:
        yield f"In all {len(refused):,} combinations are refused; --json or --html lists them."
