"""`solve`: the exact answer, and best play."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal, TypedDict, Unpack

import numpy as np

from dicewright import spelling
from dicewright.analysis import positions, worths
from dicewright.analysis.course import Course, course_of
from dicewright.analysis.policies import SolvedMoves
from dicewright.analysis.slices import Slice, read_slice
from dicewright.analysis.worths import Choice
from dicewright.catalog import GameLike, StrategyLike
from dicewright.errors import InputError
from dicewright.progress import Progress, checked
from dicewright.rules.strategies import EQUILIBRIUM, SOLVED
from dicewright.simulation import commands, fairness, figures
from dicewright.simulation.plan import Count, Plan, Settings
from dicewright.simulation.results import Frozen, Outcomes, describe_table
from dicewright.solving import forecasts, limits, plays, refusals
from dicewright.solving.bench import Bench
from dicewright.solving.plays import Play
from dicewright.solving.rational import Fractions
from dicewright.solving.stepping import Timeline

PlayKind = Literal["fixed", "optimal", "equilibrium", "best-response"]

DEFAULT_TOLERANCE = 1e-9
_USUAL_SEED = 1
_TOLERANCES = 1e-13, 0.1


class SolveSettings(TypedDict, total=False):
    """The keyword arguments of `solve`."""

    strategy: StrategyLike | Sequence[StrategyLike] | None
    at: str | Mapping[str, object] | None
    fractions: bool
    tolerance: float | str | None
    length: bool
    slice: str | None
    memory: int | str | None
    max_turns: Count | None
    seed: Count | None
    threads: Count | None
    interpret: bool


@dataclass(frozen=True)
class Solution(Outcomes):
    """A game's exact chances and length. Each figure's `low` and `high` are certain."""

    states: int
    transitions: int
    tolerance: float
    converged: bool
    max_turns: int | None
    length_error: float | None
    length_beyond: float | None
    play: PlayKind | None
    exploitability: float | None
    could_gain: tuple[float | None, ...] | None
    position: str | None
    choices: tuple[Choice, ...] = field(repr=False)

    def course(self) -> Course:
        """A sample game's chances turn by turn, and how soon the outcome is settled."""
        return self._workings().course()

    def policy(self) -> SolvedMoves:
        """The move for every choice that was solved for."""
        return self._workings().policy()

    @property
    def has_workings(self) -> bool:
        """Whether `course` and `policy` can be asked for. A pickle or a sweep's cell has none."""
        return "_kept" in vars(self)

    @property
    def has_policy(self) -> bool:
        """Whether any choice was solved for."""
        return self.has_workings and self._workings().has_policy

    def _workings(self) -> "Workings":
        if (kept := vars(self).get("_kept")) is None:
            raise InputError("This copy of a solution has only its figures. Solve the game again.")
        return kept  # type: ignore[no-any-return]

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_kept"}


class Workings:
    """The graph behind a solution, kept for the questions that are costly and seldom asked."""

    def __init__(self, bench: Bench, play: Play, seed: int, wanted: Slice) -> None:
        self.bench, self._play, self._seed, self._slice = bench, play, seed, wanted
        self._course: Course | None = None
        self._policy: SolvedMoves | None = None

    @property
    def has_policy(self) -> bool:
        """Whether any choice was solved for."""
        return len(self._play.space.choices) > 0

    def course(self) -> Course:
        """Found once."""
        self._course = self._course or course_of(self.bench, self._play, self._seed)
        return self._course

    def policy(self) -> SolvedMoves:
        """Likewise."""
        if not self.has_policy:
            raise InputError(
                f"No move of {self.bench.label} was solved for here, so there is no policy. That "
                "needs a game with choices, and either no strategy or a seat with best-response."
            )
        if self._policy is None:
            self._policy = SolvedMoves(self.bench, self._play, self._slice)
        return self._policy


@dataclass(frozen=True)
class Request:
    """What is asked of a solve, checked. `flags` are the settings that differ from the usual."""

    tolerance: float
    fractions: bool
    length: bool
    memory: int | None
    has_max_turns: bool
    at: str | Mapping[str, object] | None = None
    flags: Mapping[str, object] = field(default_factory=dict)

    @classmethod
    def of(cls, settings: Mapping[str, Any]) -> "Request":
        """Refuses bad values."""
        for name in ("fractions", "length"):
            if not isinstance(settings.get(name, True), bool):
                raise InputError(f"{name} must be True or False.")
        given = {name: value for name, value in settings.items() if value is not None}
        usual: dict[str, object] = {"fractions": False, "length": True}
        usual |= dict.fromkeys(("tolerance", "memory", "slice", "seed"))
        return cls(
            _read_tolerance(given.get("tolerance", DEFAULT_TOLERANCE)),
            given.get("fractions", False),
            given.get("length", True),
            limits.read_memory(given["memory"]) if "memory" in given else None,
            "max_turns" in given,
            given.get("at"),
            {name: given[name] for name, value in usual.items() if given.get(name, value) != value},
        )

    def bench(self, plan: Plan, progress: Progress | None) -> Bench:
        """A bench with these limits."""
        return Bench(
            checked(progress), memory=self.memory, interpret=plan.interpret, threads=plan.threads
        )


def _read_tolerance(given: Any) -> float:
    try:
        if _TOLERANCES[0] <= float(given) <= _TOLERANCES[1]:
            return float(given)
    except (TypeError, ValueError, OverflowError):
        pass
    raise InputError(
        f"tolerance must be a number from {_TOLERANCES[0]:g} to {_TOLERANCES[1]:g}, such as 1e-6, "
        f"not {given!r}."
    )


def solve(
    game: GameLike, *, progress: Progress | None = None, **settings: Unpack[SolveSettings]
) -> Solution:
    """Find a game's exact chances and length. Unless `strategy` says otherwise, choices are
    played at equilibrium.

    `at` is a position to start from, such as "seat=2,total=12". `fractions=True` adds exact
    fractions, for small games. `length=False` leaves out each length's chance, the slowest part.
    """
    for name in settings.keys() - SolveSettings.__annotations__.keys():
        raise spelling.unknown(name, SolveSettings.__annotations__, "setting", "solve")
    shared: Any = {n: v for n, v in settings.items() if n in Settings.__annotations__}
    shared["seed"] = _USUAL_SEED if shared.get("seed") is None else shared["seed"]
    plan, request = Plan.of(game, shared), Request.of(settings)
    if not settings.get("strategy"):
        plan = replace(plan, bots=(SOLVED[EQUILIBRIUM].bot({}),) * plan.game.players)
    wanted = read_slice(plan.game, settings.get("slice"))
    bench = request.bench(plan, progress)
    solution, play = solve_plan(bench, plan, request)
    vars(solution)["_kept"] = Workings(bench, play, plan.seed, wanted)
    return solution


def solve_plan(bench: Bench, plan: Plan, request: Request) -> tuple[Solution, Play]:
    """Solve one table. Raises UnsolvableError."""
    task = plays.whole_game(plan.game, plan.bots, plan.max_turns if request.has_max_turns else None)
    position = None
    if request.at is not None:
        task = replace(task, start=positions.read(task, request.at))
        position = positions.spell(task)
    started = bench.clock()
    try:
        play = plays.find(bench, task)
        exact = Fractions(bench, play) if request.fractions else None
        play = exact.play if exact else play
        forecast = forecasts.forecast(bench, play.graph, request.tolerance, timed=request.length)
        choices = worths.at_root(bench, play, request.tolerance, exact) if position else ()
    except MemoryError:
        raise refusals.no_memory(task) from None
    if forecast.turns and math.isinf(forecast.turns.error) and not exact:
        if max(each.error for each in forecast.chances) > _TOLERANCES[1]:
            raise refusals.too_slow(task)
        forecast = replace(forecast, turns=None)

    kind, gains = _kind(play), _gains(play, forecast.chances, exact)
    # The best play's own chance may be a hair from that of the play that was found.
    hair = max(filter(None, gains or ()), default=0.0) if play.is_best else 0.0
    possible = play.space.graph.endings() if hair else []
    chances = [
        figures.bounded(value, error + hair * (outcome in possible), 1.0)
        for outcome, (value, error) in enumerate(forecast.chances)
    ]
    turns = figures.bounded(*forecast.turns) if forecast.turns and not exact else None
    if exact:
        chances = [figures.exactly(exact.chance(play.graph.root, n)) for n in range(len(chances))]
        turns = None if (mean := exact.turns()) is None else figures.exactly(mean)
    *win, nobody, unfinished = chances
    bias = fairness.exact_seat_bias(win)
    known = [gain for gain in gains or () if gain is not None]
    is_equilibrium = kind in ("optimal", "equilibrium") and len(known) == len(win)
    margins = [each.margin for each in (*chances, turns) if each]
    flags = {**({"at": position} if position else {}), **request.flags}
    solution = Solution(
        **describe_table(plan),
        had_choices=play.space.had_choices,
        partial=False,
        compiled=play.space.compiled,
        seconds=bench.clock() - started,
        win=tuple(win),
        nobody=nobody,
        unfinished=unfinished,
        seat_bias=bias,
        fairness=fairness.verdict(bias),
        turns=turns,
        **_lengths(forecast.timeline, len(win)),
        command=commands.reproduce_exactly("solve", plan, (), flags, task.max_turns, EQUILIBRIUM),
        states=play.space.states,
        transitions=len(play.space.graph.edges),
        tolerance=request.tolerance,
        converged=max(*margins, *known) <= request.tolerance,
        max_turns=task.max_turns,
        play=kind,
        exploitability=2 * sum(known) / len(known) if is_equilibrium else None,
        could_gain=gains,
        position=position,
        choices=choices,
    )
    return solution, play


def _kind(play: Play) -> PlayKind | None:
    task = play.space.task
    if not play.space.had_choices:
        return None
    if not task.open_seats:
        return "fixed"
    if not play.is_best:
        return "equilibrium"
    return "optimal" if len(task.open_seats) == task.game.players else "best-response"


def _gains(
    play: Play, chances: Sequence[tuple[float, float]], exact: Fractions | None
) -> tuple[float | None, ...] | None:
    """The most that each seat that was solved for could add to its chance."""
    task = play.space.task
    if not play.space.had_choices or not task.open_seats:
        return None

    def gain(seat: int) -> float:
        if seat not in play.ceilings or (exact and exact.is_equilibrium):
            return 0.0
        value, error = chances[seat]
        return max(0.0, play.ceilings[seat] - value + error)

    return tuple(gain(s) if s in task.open_seats else None for s in range(task.game.players))


def _lengths(timeline: Timeline | None, seats: int) -> dict[str, Any]:
    def by_turns(shares: np.ndarray) -> Frozen:
        return Frozen({str(turns): float(shares[turns]) for turns in np.flatnonzero(shares)})

    ended = timeline.ended if timeline else np.zeros((0, seats + 1))
    return {
        "length": by_turns(ended[:, : seats + 1].sum(axis=1)),
        "length_by_winner": tuple(by_turns(ended[:, seat]) for seat in range(seats)),
        "length_error": timeline and timeline.lost,
        "length_beyond": timeline and timeline.later,
    }
