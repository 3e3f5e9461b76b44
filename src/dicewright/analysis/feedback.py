"""`analyze`: does a game snowball, and when is it decided?"""

import functools
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal, Unpack

from dicewright import figures
from dicewright.analysis import curve, levels
from dicewright.analysis.curve import CurvePoint
from dicewright.analysis.levels import Skill
from dicewright.analysis.meter import Scale, meter_for
from dicewright.analysis.samples import SampleGame
from dicewright.analysis.tally import FeedbackTally
from dicewright.catalog import GameLike
from dicewright.figures import Figure
from dicewright.progress import Progress, Stage
from dicewright.simulation import commands, results
from dicewright.simulation.batches import Estimate
from dicewright.simulation.plan import Plan, Settings
from dicewright.simulation.results import Simulation
from dicewright.simulation.runner import Run, Runner

Verdict = Literal["positive", "negative", "neutral", "unclear"]

NEUTRAL_BAND = 0.005
PILOT_GAMES = 50
_FROM_BATCHES = ("gain_per_game", "early_gain", "fall_slope")


@dataclass(frozen=True)
class Analysis(Simulation):
    """A simulation, and its feedback. The figures are None without a standing or a lead."""

    has_standing: bool
    games_with_lead: int
    gain: Figure | None = None
    verdict: Verdict | None = None
    gain_per_game: Figure | None = None
    early_gain: Figure | None = None
    early_rounds: int | None = None
    fall_slope: Figure | None = None
    first_loser_wins: Figure | None = None
    lead_changes: Figure | None = None
    leader_wins: tuple[Figure, ...] | None = field(default=None, repr=False)
    curve: tuple[CurvePoint, ...] | None = field(default=None, repr=False)
    samples: tuple[SampleGame, ...] = field(default=(), repr=False)
    skill: Skill | None = field(default=None, repr=False)


def analyze(
    game: GameLike,
    *,
    skill: bool = False,
    progress: Progress | None = None,
    **settings: Unpack[Settings],
) -> Analysis:
    """Play a game many times and measure how its leads grow. Takes what `simulate` takes.

    With `skill` it is also played at each level of skill: random, default and strong.
    """
    plan = Plan.of(game, settings)
    with Runner(progress, plan.cluster) as runner:
        runner.seating.expect([plan, *levels.plans_for(plan) * levels.checked(skill)])
        measured = measure(runner, plan)
        analysis = measured.analysis
        if skill and not analysis.partial:
            try:
                analysis = at_each_level(runner, plan, measured)[0].analysis
            except KeyboardInterrupt:
                analysis = replace(analysis, partial=True)
    return results.unless_partial(analysis, analysis.partial)


@dataclass(frozen=True)
class Measured:
    """An analysis, and its measures in the form that differences are taken from."""

    analysis: Analysis
    estimates: Mapping[str, Estimate]


def measure(runner: Runner, plan: Plan, stage: Progress | None = None) -> Measured:
    """Analyze a plan. The result is partial if Ctrl-C cut it short.

    A plan that is one of many in a `stage` is dropped after a few games if none of them ends.
    """
    # The first few games, played once more, show the meter what to expect.
    first_few = replace(plan, games=min(plan.games, PILOT_GAMES))
    run = runner.run(first_few, FeedbackTally, meter_for(plan), Progress())
    scale = Scale()
    if not run.partial and (stage is None or run.tally.total("finished")):
        scale = run.tally.scale()
        run = runner.run(plan, FeedbackTally, meter_for(plan, scale), stage)
    elif stage is not None:
        stage.played("", plan.games, plan.games)
    estimates = run.tally.estimates()
    analysis = Analysis(
        **results.summarise(run, "analyze"),
        has_standing=plan.game._dw_schema.defines("standing"),
        games_with_lead=run.tally.games_with_lead,
        **(_feedback(run, estimates, scale) if run.tally.games_with_lead else {}),
    )
    return Measured(analysis, estimates)


def measure_whole(runner: Runner, plan: Plan, stage: Progress) -> Measured:
    """Analyze one plan of many. Ctrl-C loses this one."""
    measured = measure(runner, plan, stage)
    if measured.analysis.partial:
        raise KeyboardInterrupt
    return measured


def measure_each(
    runner: Runner, plans: Sequence[Plan], stage: Progress
) -> Iterator[Callable[[], Measured]]:
    """`measure_whole` for several, as `Runner.each` hands them over."""
    return runner.each(plans, functools.partial(measure_whole, runner), stage)


def at_each_level(runner: Runner, plan: Plan, own: Measured) -> tuple[Measured, list[Measured]]:
    """A plan's own measures with `skill` added, and those of each level. Ctrl-C loses them."""
    plans, known = levels.plans_for(plan), {own.analysis.strategies: own}
    each_level = []
    for each in plans:
        names = tuple(bot.name for bot in each.bots)
        if names not in known and own.analysis.had_choices:
            stage = Stage(runner.progress, f"{plan.label} with {names[0]}", plan.games)
            known[names] = measure_whole(runner, each, stage)
        each_level.append(known.get(names, own))
    analysis = replace(
        own.analysis,
        skill=levels.summarise(plans, [each.analysis for each in each_level]),
        command=commands.reproduce("analyze", [plan], flags={"skill": True}),
    )
    return replace(own, analysis=analysis), each_level


def _feedback(
    run: Run[FeedbackTally], estimates: Mapping[str, Estimate], scale: Scale
) -> dict[str, Any]:
    tally = run.tally
    losers, gain = tally.total("first_losers"), tally.gain()
    finished = tally.total("finished")
    leader_wins = tuple(
        figures.share(won, finished) for won in tally.sums["leader_won"] if finished
    )
    return {
        "gain": gain,
        "verdict": verdict(gain, tally.games_with_lead),
        **{n: estimates[n].figure() for n in _FROM_BATCHES if n in estimates},
        "early_rounds": scale.early_rounds if "early_gain" in estimates else None,
        "first_loser_wins": figures.share(tally.total("comebacks"), losers) if losers else None,
        "lead_changes": figures.mean(tally.lead_changes, run.plan.max_turns),
        "leader_wins": leader_wins or None,
        "curve": curve.points(tally.sums["curve"], scale.bin_width, tally.games),
        "samples": tuple(each.sample(run.plan.game.players) for each in tally.samples),
    }


def verdict(gain: Figure | None, games_with_lead: int) -> Verdict | None:
    """Where the gain's interval lies with respect to the neutral band."""
    if games_with_lead == 0:
        return None
    if gain is None or games_with_lead < figures.FEW_SAMPLES:
        return "unclear"
    if gain.low > NEUTRAL_BAND:
        return "positive"
    if gain.high < -NEUTRAL_BAND:
        return "negative"
    return "neutral" if gain.low >= -NEUTRAL_BAND and gain.high <= NEUTRAL_BAND else "unclear"
