"""Which charts a result has, and in what order."""

import textwrap
from collections.abc import Iterator
from typing import Any

import altair as alt

from dicewright import spelling
from dicewright.analysis.comparison import Comparison
from dicewright.analysis.feedback import Analysis
from dicewright.analysis.sweeps import Cell, Sweep
from dicewright.analysis.tuning import Tuning
from dicewright.errors import InputError
from dicewright.report.charts import feedback, outcomes, parts, rules
from dicewright.report.charts.parts import Plot
from dicewright.report.summary import runs_of
from dicewright.report.words.grids import setting
from dicewright.simulation.results import Answer

_MOST_WINNERS = 3
_CAPTION_WIDTH = 62


def plots(result: Answer) -> Iterator[Plot]:
    """The charts that this result has figures for."""
    if isinstance(result, Sweep):
        yield from rules.of_sweep(result)
        return
    shown = runs_of(result)
    if isinstance(result, Tuning):
        shown = [*filter(None, [result.baseline]), *result.best[:_MOST_WINNERS]]
    names = parts.distinct(setting(run) if isinstance(run, Cell) else run.label for run in shown)
    runs = list(zip(names, shown, strict=True))
    analyses = [(name, run) for name, run in runs if isinstance(run, Analysis)]
    if isinstance(result, Comparison):
        yield from rules.shares(result)
        yield from rules.of_comparison(result, names)
    elif isinstance(result, Tuning):
        yield from rules.of_tuning(result, runs)
    yield from feedback.curves(analyses)
    yield from feedback.decided(analyses)
    yield from outcomes.lengths(runs)
    yield from outcomes.seats(runs)
    if analyses:
        yield from feedback.samples(analyses)


def chart(result: Answer, name: str | None) -> alt.TopLevelMixin:
    """A chart with its title and caption; without a name, a sheet of them all."""
    known = {plot.name: plot for plot in plots(result)}
    if not known:
        raise InputError("This result has no figure to chart: no game finished.")
    if name is not None:
        return parts.styled(_titled(spelling.look_up(name, known, "chart", "This result")))
    sheet = alt.concat(*map(_titled, known.values()), columns=2, spacing=36)
    channels = ("color", "shape", "strokeDash", "strokeWidth", "xOffset")
    return parts.styled(sheet.resolve_scale(**dict.fromkeys(channels, "independent")))  # type: ignore[arg-type]


def _titled(plot: Plot) -> Any:
    caption = textwrap.wrap(plot.caption, _CAPTION_WIDTH)
    return plot.body.properties(title=alt.Title(plot.title, subtitle=caption, subtitleFontSize=11))
