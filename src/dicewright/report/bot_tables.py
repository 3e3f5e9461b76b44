"""Tournaments and levels of skill as tables of text."""

from collections.abc import Iterator, Sequence

from dicewright.analysis.comparison import Difference
from dicewright.analysis.feedback import Analysis
from dicewright.analysis.tournaments import Tournament
from dicewright.report.tables import NAMES, Row, Table
from dicewright.report.text import Entry, estimate


def of_tournament(result: Tournament) -> Iterator[Table]:
    """A row for each strategy, and a column for each that it played."""
    wins = {(each.strategy, each.against): each.win for each in result.matches}
    names = [each.strategy for each in result.standings]
    rivals = {against for _, against in wins if against}
    columns = [name for name in dict.fromkeys([*names, *result.strategies]) if name in rivals]
    has_total = len(columns) > 2 or not columns
    rows: list[Row] = [
        [
            each.strategy,
            *(estimate(wins.get((each.strategy, name)), percent=True) for name in columns),
            *[estimate(each.win, percent=True)] * has_total,
        ]
        for each in result.standings
    ]
    if rows:
        heading = ["Wins", *(f"against {name}" for name in columns), *["In all"] * has_total]
        yield Table("Matches", heading, [rows])
    rows = [
        [each.strategy, estimate(each.win, percent=True), estimate(each.exploitability_lower_bound)]
        for each in result.challenges
    ]
    if rows:
        heading = ["Trained against", "Fresh opponent wins", "Exploitability, lower bound"]
        yield Table("Fresh opponents", heading, [rows])


def of_seats(result: Tournament) -> Iterator[Table]:
    """Each match, seat by seat."""
    rows: list[Row] = [
        [each.strategy, each.against, *(estimate(win, percent=True) for win in each.win_by_seat)]
        for each in result.matches
        if each.against
    ]
    if rows:
        seats = (f"Seat {seat + 1}" for seat in range(len(rows[0]) - 2))
        yield Table("Wins from each seat", ["Strategy", "Against", *seats], [rows], keys=2)


def of_skill(
    runs: Sequence[Analysis], differences: Sequence[Sequence[Difference]] = ()
) -> Iterator[Table]:
    """For each rule set, a row for each level."""
    groups: list[list[Row]] = []
    for number, run in enumerate(runs):
        if run.skill is None:
            return
        rows: dict[str, Row] = {}
        for place, level in enumerate(run.skill.levels):
            change = differences[place][number - 1].gain if number else None
            rows[level.strategy] = [
                *[run.label * (place == 0 or level.strategy == "random")] * (len(runs) > 1),
                level.strategy,
                Entry(level.verdict or "-", tone=level.verdict or ""),
                estimate(level.gain, signed=True),
                *([estimate(change, signed=True) if number else ""] if len(runs) > 1 else []),
                estimate(level.turns),
                *[estimate(level.seat_bias, percent=True)] * (len(runs) == 1),
            ]
        groups.append(list(rows.values()))
    heading = ["Played by", "Feedback", NAMES["gain"], NAMES["turns"], NAMES["seat_bias"]]
    if len(runs) > 1:
        heading = ["", *heading[:3], "Change in gain", NAMES["turns"]]
    yield Table("At each level of skill", heading, groups, keys=1 + (len(runs) > 1))
