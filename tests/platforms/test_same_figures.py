"""A seed gives the same figures on every system. These were recorded on x86-64 Linux."""

import json
import os
from pathlib import Path

import pytest

from dicewright import analyze, odds, simulate, solve, train
from support import figures

RECORDED = Path(__file__).parent / "figures.json"
REALS = """
    class Reals(Game):
        players = 2
        x: list[float] = per_seat(1.0)
        def turn(self):
            x = self.x[self.seat] + math.log(self.roll(1000) + 1) + math.sqrt(self.roll(99))
            x += math.exp(x % 1.5) + (x / 7) ** 0.3 + math.log2(x) + math.log10(x) + round(x) % 3
            self.x[self.seat] = x
            if x > 90:
                self.win((math.floor(x * 2**20) + math.ceil(x)) % 2)
"""
# Its variables fill several pages of the stack, which Windows makes a function touch in order.
WIDE = (
    "class Wide(Game):\n    players = 2\n    def turn(self):\n"
    + "".join(f"        x{n} = self.roll(6)\n" for n in range(700))
    + "        total = 0\n"
    + "".join(f"        total += x{n} * {n % 7}\n" for n in range(700))
    + "        if total % 3 == 0:\n            self.win(self.seat)\n"
)


def played(game, verb=simulate, **more):
    result = verb(game, games=2000, seed=1, **more)
    assert result.compiled
    return [figures(result)[key] for key in ("win", "turns", "gain") if hasattr(result, key)]


def solved(game, **more):
    result = solve(game, **more)
    assert result.compiled
    return [round(each.value, 9) for each in (*result.win, result.turns)]


def trained():
    bot = train("pig:target=20", effort=0.01, games=100).bot
    return played("pig:target=20", strategy=[bot, "random"])


QUESTIONS = {
    "lcr": lambda _: played("lcr:wild", analyze),
    "liars-dice": lambda _: played("liars-dice:house"),
    "floats": lambda save: played(save(REALS)),
    "a large stack frame": lambda save: played(save(WIDE)),
    "chances": lambda _: solved("lcr"),
    "best play": lambda _: solved("pig:target=20"),
    "secrets": lambda _: solved("liars-dice:duel,sides=3", tolerance=1e-9)[
        :2
    ],  # of any equilibrium
    "training": lambda _: trained(),
    "odds": lambda _: figures(odds("4d6dl1 + 1d8!"))["mean"],
}


@pytest.mark.parametrize("name", QUESTIONS)
def test_the_answer_is_the_recorded_one(name, game_file):
    answer, recorded = QUESTIONS[name](game_file), json.loads(RECORDED.read_text())
    if os.environ.get("DICEWRIGHT_RECORD"):
        RECORDED.write_text(json.dumps(recorded := recorded | {name: answer}, indent=1) + "\n")
    assert to_twelve_digits(answer) == to_twelve_digits(recorded[name])


def to_twelve_digits(value):
    """The last digits of an interval are the C library's."""
    return json.loads(json.dumps(value), parse_float=lambda text: f"{float(text):.11e}")
