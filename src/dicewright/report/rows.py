"""Results as tidy rows, one for each figure: for CSV files and data frames."""

import csv
import dataclasses
import io
from collections.abc import Iterator
from typing import Any

from dicewright.analysis.comparison import Comparison
from dicewright.analysis.feedback import Analysis
from dicewright.analysis.lengths import length_figures
from dicewright.analysis.shares import Mix
from dicewright.analysis.sweeps import Cell, Sweep
from dicewright.analysis.tuning import Candidate, Tuning
from dicewright.report.summary import runs_of
from dicewright.report.text import plain
from dicewright.simulation.figures import Figure
from dicewright.simulation.results import Answer, Simulation

Row = dict[str, Any]
Found = Iterator[tuple[str, object, Figure]]  # a measure, where it was taken, and its figure

_FIGURE = ("measure", "at", "value", "low", "high")
_RUN = ("games", "seed", "strategies", "partial")
# A spreadsheet would run a text that starts with one of these as a formula.
_FORMULA_STARTS = ("=", "+", "-", "@", "\uff1d", "\uff0b", "\uff0d", "\uff20")


def columns(result: Answer) -> list[str]:
    """The names of the columns, in order."""
    axes = result.axes if isinstance(result, Sweep | Tuning) else ()
    status = ["status"] * isinstance(result, Tuning)
    return ["label", *map(_axis_column, axes), *status, *_FIGURE, *_RUN]


def _axis_column(name: str) -> str:
    return f"option.{name}" if name in ("label", "status", *_FIGURE, *_RUN) else name


def rows(result: Answer) -> Iterator[Row]:
    """Every figure of a result. A row may lack some columns."""
    runs = runs_of(result)
    for run in runs:
        yield from _rows(_about(run), _of_run(run, in_full=not isinstance(result, Sweep)))
    if not isinstance(result, Comparison):
        return
    for variant, difference in zip(result.variants[1:], result.differences, strict=True):
        yield from _rows(_about(variant), _attributes(difference, "change_in_"))
    for rule in result.rules or ():
        yield from _rows(_about(runs[-1]), _attributes(rule, "share_of_", rule.option))
    for mix in [*result.mixes, *filter(None, [result.better_mix])]:
        yield from _rows(_about(mix), _attributes(mix))


def _rows(about: Row, found: Found) -> Iterator[Row]:
    for measure, at, figure in found:
        yield about | {"measure": measure, "at": at} | vars(figure)


def _about(run: Simulation | Mix) -> Row:
    seated = run.strategies[:1] if len(set(run.strategies)) == 1 else run.strategies
    about: Row = {"label": run.label, "games": run.games, "seed": run.seed}
    about |= {
        "strategies": " ".join(seated),
        "partial": isinstance(run, Simulation) and run.partial,
    }
    if isinstance(run, Cell):
        about |= {_axis_column(name): value for name, value in run.values.items()}
    if isinstance(run, Candidate):
        about["status"] = run.status if run.confirmed else "unconfirmed"
    return about


def _attributes(owner: Any, prefix: str = "", at: object = None) -> Found:
    for each in dataclasses.fields(owner):
        if isinstance(figure := getattr(owner, each.name), Figure):
            yield prefix + each.name, at, figure


def _of_run(run: Simulation, *, in_full: bool) -> Found:
    yield from (("win", seat, figure) for seat, figure in enumerate(run.win, 1))
    yield from _attributes(run)
    if not in_full:
        return
    if isinstance(run, Analysis):
        for tenth, figure in enumerate(run.leader_wins or (), 1):
            yield "leader_wins", tenth / 10, figure
        yield from (("curve_change", point.lead, point.change) for point in run.curve or ())
        yield from (("curve_falls", point.lead, point.falls) for point in run.curve or ())
    yield from (("length", turns, figure) for turns, figure in length_figures(run).items())


def as_csv(result: Answer) -> str:
    """The rows as a file that a spreadsheet reads as data alone."""
    text = io.StringIO()
    writer = csv.DictWriter(text, columns(result))
    writer.writeheader()
    writer.writerows({name: _inert(value) for name, value in row.items()} for row in rows(result))
    return text.getvalue()


def _inert(value: object) -> object:
    if isinstance(value, bool):
        return str(value).lower()
    if not isinstance(value, str):
        return value
    text = plain(value)
    return f"'{text}" if text.lstrip().startswith(_FORMULA_STARTS) else text
