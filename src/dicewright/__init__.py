"""Dicewright: write a dice game's rules once, to simulate it, solve it and measure feedback."""

import importlib
from typing import TYPE_CHECKING, Any

from dicewright.errors import (
    DefinitionError,
    DicewrightError,
    InputError,
    InterpretedWarning,
    Location,
    PlayError,
    RoughPlayWarning,
    RuleError,
    UnsolvableError,
)
from dicewright.rules.die import Die, FaceCounts
from dicewright.rules.fields import array, per_seat
from dicewright.rules.game import Game
from dicewright.rules.hooks import bot_aim, bot_shortlist, bot_view, option_check, preset
from dicewright.rules.moves import Moves
from dicewright.rules.options import option

if TYPE_CHECKING:
    from dicewright.analysis.comparison import Comparison, compare
    from dicewright.analysis.exact_sweeps import ExactSweep
    from dicewright.analysis.feedback import Analysis, analyze
    from dicewright.analysis.solutions import Solution, solve
    from dicewright.analysis.sweeps import Sweep, sweep
    from dicewright.analysis.tournaments import Tournament, tournament
    from dicewright.analysis.training import Training, train
    from dicewright.analysis.tuning import Tuning, tune
    from dicewright.bot_files import TrainedBot, load_bot
    from dicewright.catalog import load_game
    from dicewright.checking.checks import CheckReport, check
    from dicewright.checking.findings import Finding
    from dicewright.progress import Progress
    from dicewright.simulation.figures import Figure
    from dicewright.simulation.rehearsal import Rehearsal
    from dicewright.simulation.results import Interrupted, Simulation, simulate
    from dicewright.simulation.transcript import Transcript, trace

__version__ = "0.1.0"

__all__ = [
    "Analysis",
    "CheckReport",
    "Comparison",
    "DefinitionError",
    "DicewrightError",
    "Die",
    "ExactSweep",
    "FaceCounts",
    "Figure",
    "Finding",
    "Game",
    "InputError",
    "InterpretedWarning",
    "Interrupted",
    "Location",
    "Moves",
    "PlayError",
    "Progress",
    "Rehearsal",
    "RoughPlayWarning",
    "RuleError",
    "Simulation",
    "Solution",
    "Sweep",
    "Tournament",
    "TrainedBot",
    "Training",
    "Transcript",
    "Tuning",
    "UnsolvableError",
    "analyze",
    "array",
    "bot_aim",
    "bot_shortlist",
    "bot_view",
    "check",
    "compare",
    "load_bot",
    "load_game",
    "option",
    "option_check",
    "per_seat",
    "preset",
    "simulate",
    "solve",
    "sweep",
    "tournament",
    "trace",
    "train",
    "tune",
]

# Writing a game, or asking for --help, should not wait for NumPy and LLVM.
_LOADED_ON_USE = {
    "analysis.comparison": ("Comparison", "compare"),
    "analysis.feedback": ("Analysis", "analyze"),
    "analysis.exact_sweeps": ("ExactSweep",),
    "analysis.solutions": ("Solution", "solve"),
    "analysis.sweeps": ("Sweep", "sweep"),
    "analysis.tournaments": ("Tournament", "tournament"),
    "analysis.training": ("Training", "train"),
    "analysis.tuning": ("Tuning", "tune"),
    "bot_files": ("TrainedBot", "load_bot"),
    "catalog": ("load_game",),
    "checking.checks": ("CheckReport", "check"),
    "checking.findings": ("Finding",),
    "progress": ("Progress",),
    "simulation.figures": ("Figure",),
    "simulation.rehearsal": ("Rehearsal",),
    "simulation.results": ("Interrupted", "Simulation", "simulate"),
    "simulation.transcript": ("Transcript", "trace"),
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        if name == "games":
            return importlib.import_module("dicewright.games")
        for module, names in _LOADED_ON_USE.items():
            if name in names:
                return getattr(importlib.import_module(f"dicewright.{module}"), name)
        raise AttributeError(f"module 'dicewright' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
