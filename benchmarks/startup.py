"""Whole commands: how soon they answer, and how much memory they hold."""

import functools
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from measure import Measured, ratios, run_python
from released import FIRST_RELEASE, installed

ANALYSIS = "-m dicewright analyze {} --games 1000 --seed 1"
CARD = """
    def card{0}(self):
        dice = sorted(self.roll(6) for _ in range(3))
        if dice[{0} % 3] > {0} % 5:
            self.score[self.seat] += sum(die for die in dice if die > {0} % 5)
        else:
            self.score[self.left(self.seat)] -= {0} % 2
"""


def _card_game(folder: str, cards: int) -> str:
    """The file of a game with nine lines for each card."""
    lines = ["from dicewright import Game, per_seat", "class Cards(Game):", "    players = 2"]
    lines += ["    score: list[int] = per_seat(0)", *map(CARD.format, range(cards))]
    lines += ["    def turn(self):", f"        card = self.roll({cards}) - 1"]
    lines += (f"        if card == {n}:\n            self.card{n}()" for n in range(cards))
    lines += ["        if self.score[self.seat] > 30:", "            self.win(self.seat)"]
    (file := Path(folder, f"cards{cards}.py")).write_text("\n".join(lines))
    return str(file)


def _seconds(folder: str, game: str, is_edited: bool, python: str = sys.executable) -> float:
    cache = tempfile.mkdtemp(dir=folder) if is_edited else f"{folder}/cache"
    return run_python(ANALYSIS.format(game), cache, python)[0]


def _against_the_first_release(folder: str) -> Iterator[Measured]:
    with installed(FIRST_RELEASE) as peer:
        for name, game, is_edited, times, target in (
            ("liars-dice, after an edit", "liars-dice", True, 7, 0.333),
            ("liars-dice, cached", "liars-dice", False, 21, 0.6),
            ("2,000 lines, after an edit", _card_game(folder, 220), True, 2, 0.2),
        ):
            ours = functools.partial(_seconds, folder, game, is_edited)
            if not is_edited:
                ours(peer)
            samples, seconds = ratios(ours, functools.partial(ours, peer), times)
            shares, note = [1 / each for each in samples], f"{seconds:.2f} s"
            yield Measured(f"{name}, against {FIRST_RELEASE}", shares, "x", None, target, note)


def _growth(folder: str) -> Measured:
    short, long = (
        functools.partial(_seconds, folder, _card_game(folder, cards), True) for cards in (110, 440)
    )
    return Measured("4,000 lines against 1,000", ratios(short, long, 3)[0], "x", at_most=4.5)


def _memory(folder: str) -> Measured:
    def peak(games: str) -> int:
        return run_python(f"-m dicewright analyze lcr --games {games}", f"{folder}/cache")[1]

    peak("1e6")  # so that neither compiles
    peaks = [(peak("2e7"), peak("1e6")) for _ in range(2)]
    samples, note = [many / few for many, few in peaks], f"{peaks[0][0] / 1024:.0f} MiB"
    return Measured("memory, 20 million games against 1", samples, "x", at_most=1.05, note=note)


def measure() -> Iterator[Measured]:
    """Every start-up and memory figure."""
    with tempfile.TemporaryDirectory() as folder:
        yield from _against_the_first_release(folder)
        yield _growth(folder)
        yield _memory(folder)
