"""`sweep`: how do the figures move with some options?"""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from dicewright.analysis.feedback import Analysis, measure_whole
from dicewright.analysis.grid import Axes, Grid, GridAnswer, Plain
from dicewright.catalog import GameLike
from dicewright.progress import Progress, Stage
from dicewright.simulation import commands
from dicewright.simulation.results import unless_partial
from dicewright.simulation.runner import Runner

DEFAULT_GAMES = 20_000
MOST_CELLS = 2_000


@dataclass(frozen=True, kw_only=True)
class Cell(Analysis):
    """The analysis of one combination, at these `values` of the axes."""

    values: Mapping[str, Plain]


@dataclass(frozen=True)
class Sweep(GridAnswer):
    """A cell for each combination that the game accepts. A partial sweep lacks the later ones."""

    cells: tuple[Cell, ...] = field(repr=False)


def sweep(game: GameLike, /, *axes: Axes, progress: Progress | None = None, **more: Any) -> Sweep:
    """Analyze every combination of some options of a game, or of its strategies.

    An axis is text such as "players=2..6", a dict, or a keyword: `players=range(2, 7)`. The
    settings are those of `simulate`; `games` counts per combination.
    """
    games = DEFAULT_GAMES if more.get("games") is None else more["games"]
    grid, runner = Grid(game, axes, more | {"games": games}, MOST_CELLS), Runner(progress)
    total = grid.base.games * len(grid.points)
    stage = Stage(runner.progress, f"{len(grid.points):,} combinations", total)
    cells: list[Cell] = []
    try:
        for point in grid.points:
            analysis = measure_whole(runner, point.plan, stage).analysis
            cells.append(Cell(**vars(replace(analysis, samples=())), values=point.values))
    except KeyboardInterrupt:
        if not cells:
            raise
    partial = len(cells) < len(grid.points)
    command = commands.reproduce("sweep", [grid.base], [axis.spelt() for axis in grid.axes])
    result = Sweep(**grid.describe(), cells=tuple(cells), partial=partial, command=command)
    return unless_partial(result, partial)
