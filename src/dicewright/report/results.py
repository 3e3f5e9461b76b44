"""Simulations, analyses and comparisons in a terminal."""

from collections.abc import Callable, Iterator, Sequence

from rich import box
from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from dicewright.analysis.comparison import Comparison
from dicewright.analysis.feedback import Analysis
from dicewright.report import sentences
from dicewright.report.histogram import Histogram
from dicewright.report.text import count, estimate, listed, safe
from dicewright.simulation.figures import Figure
from dicewright.simulation.results import Simulation

_VERDICT_STYLES = {"positive": "yellow", "negative": "cyan", "neutral": "green"}


def render(result: Simulation | Comparison) -> RenderableType:
    """The answer in words first, then the figures, then how they were got."""
    variants: Sequence[Simulation]
    if isinstance(result, Comparison):
        variants, words = result.variants, sentences.of_comparison(result)
    elif isinstance(result, Analysis):
        variants, words = [result], [sentences.of_analysis(result)]
    else:
        variants, words = [result], [sentences.of_simulation(result)]
    parts: list[RenderableType] = [safe("\n".join(words), "bold"), _table(variants)]
    if result.partial:
        played = count(sum(each.games for each in variants), "game")
        parts.insert(0, Text(f"Partial result: stopped after {played}.", "bold yellow"))
    if isinstance(result, Simulation) and result.length:
        parts.append(Histogram(result))
    parts.append(safe("\n".join(_method(variants)), "dim"))
    return Group(*(each for part in parts for each in ("", part)))


def _table(variants: Sequence[Simulation]) -> Table:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    table.add_column(overflow="fold")
    for variant in variants:
        table.add_column(safe(variant.label), justify="right", overflow="fold")

    def row(name: str, figure: Callable[..., Figure | None], **form: bool) -> None:
        table.add_row(name, *(estimate(figure(each), **form) for each in variants))

    analyses = [each for each in variants if isinstance(each, Analysis)]
    if any(each.verdict for each in analyses):
        verdicts = [each.verdict or "-" for each in analyses]
        table.add_row("Feedback", *(Text(v, _VERDICT_STYLES.get(v, "")) for v in verdicts))
        row("Gain per round", lambda each: each.gain, signed=True)
        row("First loser wins", lambda each: each.first_loser_wins, percent=True)
        table.add_section()
    row("Turns", lambda each: each.turns)
    row("Rounds", lambda each: each.rounds)
    table.add_section()
    for seat in range(max(len(each.win) for each in variants)):
        row(
            f"Seat {seat + 1} wins",
            lambda each, at=seat: next(iter(each.win[at:]), None),
            percent=True,
        )
    if any(each.nobody.value for each in variants):
        row("Nobody wins", lambda each: each.nobody, percent=True)
    if any(each.unfinished.value for each in variants):
        row("Unfinished", lambda each: each.unfinished, percent=True)
    return table


def _method(variants: Sequence[Simulation]) -> Iterator[str]:
    games = [count(each.games, "game") for each in variants]
    played = " and ".join(games) if len(set(games)) > 1 else games[0] + " each" * (len(games) > 1)
    mode = "compiled" if all(each.compiled for each in variants) else "interpreted"
    seconds = sum(each.seconds for each in variants)
    yield f"{played}, seed {variants[0].seed}, {mode}, {seconds:.2f} s. Intervals are 95%."
    bots = {each.label: _bots(each.strategies) for each in variants if each.had_choices}
    if len(set(bots.values())) == 1:
        yield f"Played by {next(iter(bots.values()))}; other play may give other figures."
    elif bots:
        yield from (f"{label} was played by {names}." for label, names in bots.items())
    if any(getattr(each, "gain", None) for each in variants):
        yield "Gain is the share by which a lead grows in a round: above 0 snowballs."
        if laps := [each.label for each in variants if each.rounds_are_laps]:
            which = "" if len(laps) == len(variants) else f" of {listed(laps)}"
            yield f"A round{which} is a lap of the table to the left; end_round() can mark others."
        yield "First loser: the first seat alone in last place. Even fair games disfavour it."


def _bots(strategies: Sequence[str]) -> str:
    if len(set(strategies)) == 1:
        return f"the strategy {strategies[0]}"
    return ", ".join(f"{name} (Seat {seat})" for seat, name in enumerate(strategies, 1))
