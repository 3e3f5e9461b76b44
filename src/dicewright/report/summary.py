"""All that is said of a result, whether in a terminal or on a page."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field

from dicewright import shell
from dicewright.analysis.comparison import Comparison
from dicewright.analysis.exact_sweeps import ExactSweep
from dicewright.analysis.feedback import Analysis
from dicewright.analysis.solutions import Solution
from dicewright.analysis.sweeps import Sweep
from dicewright.analysis.tournaments import Tournament
from dicewright.analysis.training import Training
from dicewright.analysis.tuning import Tuning
from dicewright.dice.distributions import Odds
from dicewright.report import bot_tables, exact_tables, odds, tables
from dicewright.report.tables import Table
from dicewright.report.text import count, listed
from dicewright.report.words import bots, changes, games, grids, method, solutions
from dicewright.results import Answer
from dicewright.simulation.results import Outcomes, Simulation


@dataclass(frozen=True)
class Summary:
    """The first of `words` is the answer. `details` are tables that only a page has room for."""

    title: str
    runs: Sequence[Outcomes]
    words: list[str]
    tables: list[Table]
    method: list[str]
    command: str
    warning: str  # what must be read before the answer
    details: list[Table] = field(default_factory=list)
    next_steps: list[str] = field(default_factory=list)


def _warning(result: Simulation | Comparison | Sweep | Tuning) -> str:
    if not result.partial:
        return ""
    games = sum(each.games for each in runs_of(result))
    done = count(result.games_played if isinstance(result, Tuning) else games, "game")
    if isinstance(result, Sweep):
        done = _cells_done(result)
    if isinstance(result, Comparison) and not result.unplayed and not result.variants[-1].partial:
        done += ", before the rules' shares or the levels of skill were known"
    return f"Partial result: stopped after {done}."


def _cells_done(sweep: Sweep | ExactSweep) -> str:
    wanted = math.prod(map(len, sweep.axes.values())) - len(sweep.refused)
    return f"{len(sweep.cells):,} of {wanted:,} combinations"


def runs_of(result: Answer) -> Sequence[Simulation]:
    """The runs whose figures a sampled result shows."""
    if isinstance(result, Comparison):
        return result.variants
    if isinstance(result, Sweep):
        return result.cells
    if isinstance(result, Tuning):
        return [*result.best, *filter(None, [result.baseline])]
    assert isinstance(result, Simulation)
    return [result]


def has_workings(result: Answer) -> bool:
    """Whether a result can still be asked for its course and its policy."""
    return isinstance(result, Solution) and result.has_workings


def _of_solution(result: Solution, in_full: bool) -> Summary:
    words, shown = solutions.of_solution(result), list(exact_tables.of_solution(result))
    how = list(solutions.of_method([result]))
    if in_full and (stages := list(exact_tables.of_course(result.course()))):
        words += solutions.of_course(result.course())
        shown += stages
        how.append(
            "Variance settled is the variance of the outcomes' chances after so many turns, as a "
            "share of the variance of the outcome itself."
        )
    return Summary(f"{result.label}, solved", [result], words, shown, how, result.command, "")


def _of_exact_sweep(sweep: ExactSweep) -> Summary:
    return Summary(
        f"{sweep.label} by {listed(list(sweep.axes))}, solved",
        sweep.cells,
        solutions.of_sweep(sweep),
        [exact_tables.of_sweep(sweep)],
        list(solutions.of_method(sweep.cells)),
        sweep.command,
        f"Partial result: stopped after {_cells_done(sweep)}." * sweep.partial,
        list(tables.of_refusals(sweep.refused)),
    )


def _of_tournament(result: Tournament) -> Summary:
    is_training = isinstance(result, Training)
    warning = "Partial result: stopped before the last match." * result.partial
    next_steps = []
    if isinstance(result, Training):
        warning *= result.done == 1
        if result.file and result.done == 1 and result.command.startswith("dicewright "):
            words = ["dicewright", "simulate", result.label, "--strategy", result.file]
            next_steps = ["Give its file as a strategy to any command:", shell.join(words)]
    return Summary(
        f"A bot for {result.label}" if is_training else f"Who plays {result.label} best?",
        [],
        bots.of_training(result) if isinstance(result, Training) else bots.of_tournament(result),
        list(bot_tables.of_tournament(result)),
        list(bots.of_method(result)),
        result.command,
        warning,
        list(bot_tables.of_seats(result)),
        next_steps,
    )


def _of_odds(result: Odds) -> Summary:
    title, how = f"The odds of {result.expression}", list(odds.method(result))
    shown = [odds.table(result)]
    return Summary(title, [], list(odds.words(result)), shown, how, result.command, "")


def summarise(result: Answer, *, in_full: bool = False) -> Summary:
    """The words, tables and method of any result. `in_full` adds what takes time to find."""
    if isinstance(result, Solution):
        return _of_solution(result, in_full)
    if isinstance(result, Odds):
        return _of_odds(result)
    if isinstance(result, ExactSweep):
        return _of_exact_sweep(result)
    if isinstance(result, Tournament):
        return _of_tournament(result)
    assert isinstance(result, Simulation | Comparison | Sweep | Tuning)
    runs = runs_of(result)
    how, details, next_steps = list(method.of_runs(runs)), list[Table](), list[str]()
    if isinstance(result, Comparison):
        title = " against ".join(each.label for each in runs[::-1]) if len(runs) == 2 else ""
        title = title or f"{count(len(runs), 'rule set')} compared"
        words, shown = changes.of_comparison(result), list(tables.of_comparison(result))
        shown += bot_tables.of_skill(result.variants, result.differences_by_level)
        how += method.of_shares(result)
        details += tables.of_mixes(result)
        details += [table for each in result.variants for table in tables.of_course(each)]
    elif isinstance(result, Sweep):
        title = f"{result.label} by {listed(list(result.axes))}"
        words, shown = grids.of_sweep(result), [tables.of_sweep(result)]
    elif isinstance(result, Tuning):
        title = f"Tuning {result.label}"
        words, shown = grids.of_tuning(result), [tables.of_tuning(result)]
        how = [*method.of_search(result), *how]
    elif isinstance(result, Analysis):
        title = f"Does {result.label} snowball?"
        words, shown = games.of_analysis(result), [tables.side_by_side(runs)]
        shown += bot_tables.of_skill([result])
        details, next_steps = list(tables.of_course(result)), games.next_steps(result)
    else:
        title = f"Who wins {result.label}?"
        words, shown = games.of_simulation(result), [tables.side_by_side(runs)]
    details += tables.of_refusals(getattr(result, "refused", ()))
    how += method.of_terms(runs, shown)
    return Summary(
        title, runs, words, shown, how, result.command, _warning(result), details, next_steps
    )
