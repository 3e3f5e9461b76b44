"""LCR for the Storm model checker: a PRISM program with one transition for each roll."""

import itertools
import math
import tempfile
import time
from collections import Counter
from pathlib import Path

import stormpy

FACES = {"dot": 3, "left": 1, "center": 1, "right": 1}


def program(players: int, chips: int = 3) -> str:
    """Skipping the seats without chips is part of the roll, so each transition is a turn."""
    seats = range(players)
    lines = ["dtmc", f"formula holders = {' + '.join(f'(c{s} > 0 ? 1 : 0)' for s in seats)};"]
    lines += ["module lcr", f"seat : [0..{players - 1}] init 0;"]
    lines += [f"c{s} : [0..{players * chips}] init {chips};" for s in seats]
    for me, dice in itertools.product(seats, (1, 2, 3)):
        branches = []
        for roll in itertools.combinations_with_replacement(FACES, dice):
            rolls = Counter(roll)
            ways = math.factorial(dice)
            for face, count in rolls.items():
                ways = ways // math.factorial(count) * FACES[face] ** count
            branches.append(f"{ways}/{6**dice} : {_update(players, me, rolls)}")
        guard = f"seat = {me} & c{me} {'>=' if dice == 3 else '='} {dice} & holders > 1"
        lines.append(f"[] {guard} -> {' + '.join(branches)};")
    lines += ["[] holders <= 1 -> true;", "endmodule", 'label "over" = holders <= 1;']
    lines += [f'label "won{s}" = holders = 1 & c{s} > 0;' for s in seats]
    return "\n".join(lines)


def _update(players: int, me: int, rolled: Counter[str]) -> str:
    changes = Counter({me: rolled["dot"] - rolled.total()})
    changes[(me + 1) % players] += rolled["left"]
    changes[(me - 1) % players] += rolled["right"]
    following = str((me + players - 1) % players)
    for seat in reversed([(me + step) % players for step in range(1, players - 1)]):
        following = str(seat) if changes[seat] > 0 else f"(c{seat} > 0 ? {seat} : {following})"
    moved = [f"(c{seat}' = c{seat} + {change})" for seat, change in changes.items() if change]
    return " & ".join([*moved, f"(seat' = {following})"])


def solve(players: int, tolerance: float) -> tuple[float, list[float], float]:
    """Seconds to build and solve, each seat's chance, and the mean turns.

    One sound solve for the expected visits gives all of them.
    """
    with tempfile.TemporaryDirectory() as folder:
        (file := Path(folder) / "lcr.pm").write_text(program(players))
        parsed = stormpy.parse_prism_program(str(file))
    environment = stormpy.Environment()
    environment.solver().force_soundness = True
    environment.solver().native().precision = stormpy.Rational(tolerance)
    started = time.perf_counter()
    model = stormpy.build_model(parsed)
    visits = stormpy.analysis.compute_expected_number_of_visits(model, environment=environment)
    seconds = time.perf_counter() - started

    # An ending is visited for ever, so its chance is what flows into it. This is not timed.
    over, matrix = model.labeling.get_states("over"), model.transition_matrix
    winners = {
        state: seat for seat in range(players) for state in model.labeling.get_states(f"won{seat}")
    }
    chances, turns = [0.0] * players, 0.0
    for state in range(model.nr_states):
        visited = visits.get_value(state)
        if not over.get(state):
            turns += visited
            for entry in matrix.get_row(state):
                if entry.column in winners:
                    chances[winners[entry.column]] += visited * entry.value
    return seconds, chances, turns
