"""Figures and users' text, as they are printed."""

import math
import re
import shlex
from collections.abc import Sequence

from rich.text import Text

from dicewright.simulation.figures import Figure

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_MOST_DECIMALS = 6


def safe(text: object, style: str = "") -> Text:
    """Text that stays text: it holds no markup, and its control characters are spelt out."""
    return Text(_CONTROL.sub(lambda found: ascii(found[0])[1:-1], str(text)), style)


def count(number: int, noun: str, plural: str = "") -> str:
    """`1 game`, `2,000 games`."""
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def listed(items: Sequence[str]) -> str:
    """`a`, `a and b`, `a, b and c`."""
    return " and ".join(filter(None, [", ".join(items[:-1]), items[-1]]))


def estimate(figure: Figure | None, *, percent: bool = False, signed: bool = False) -> Text:
    """A figure with its interval, to the decimals that the interval supports."""
    if figure is None:
        return Text("-", "dim")
    scale, unit = (100, "%") if percent else (1, "")
    margin = figure.margin * scale
    decimals = min(max(1 - math.floor(math.log10(margin)), 0), _MOST_DECIMALS) if margin else 2
    value = f"{figure.value * scale:{'+' * signed},.{decimals}f}{unit}"
    if (
        min(figure.value - figure.low, figure.high - figure.value) > 0.8 * figure.margin
        or not margin
    ):
        return Text.assemble(value, (f" ± {margin:,.{decimals}f}", "dim"))
    ends = (f"{end * scale:,.{decimals}f}" for end in (figure.low, figure.high))
    return Text.assemble(value, (f" ({' to '.join(ends)})", "dim"))


def percentage(share: float) -> str:
    """A share in a sentence. A small one does not round to nothing, nor a large one to all."""
    gap = min(abs(share), abs(1 - share))
    decimals = 1 if gap == 0 or gap >= 0.001 else -math.floor(math.log10(gap * 100))
    return f"{share * 100:.{decimals}f}%"


def about(figure: Figure) -> str:
    """A mean in a sentence."""
    return f"{figure.value:,.0f}" if figure.value >= 20 else f"{figure.value:.1f}"


def replay_command(
    game: str, strategies: Sequence[str], seed: int, number: int, max_turns: str | None
) -> str:
    """The command that shows one game of a run."""
    words = ["dicewright", "simulate", game, "--seed", str(seed), "--trace", str(number)]
    for name in strategies[:1] if len(set(strategies)) == 1 else strategies:
        words += ["--strategy", name]
    return shlex.join(words + (["--max-turns", max_turns] if max_turns else []))
