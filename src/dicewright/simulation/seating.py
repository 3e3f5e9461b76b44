"""Solve a game for the seats that are to play it by a solved strategy."""

from contextlib import suppress
from dataclasses import replace

from dicewright.engine.native.compiler import Compiler
from dicewright.engine.policy import Policy
from dicewright.errors import UnsolvableError
from dicewright.progress import Progress
from dicewright.simulation.plan import DEFAULT_MAX_TURNS, Plan
from dicewright.solving import forecasts, plays
from dicewright.solving.bench import Bench
from dicewright.solving.plays import Play

_MOST_KEPT = 20_000_000  # choices, in all the policies kept for later runs of one command
_NEGLIGIBLE = 1e-9


class Seating:
    """Lives for one command."""

    def __init__(self, progress: Progress, compiler: Compiler) -> None:
        self._progress, self._compiler = progress, compiler
        self._policies: dict[object, Policy] = {}

    def seated(self, plan: Plan) -> Plan:
        """The plan with the policy that its bots need, if they need one."""
        if not any(bot.is_solved for bot in plan.bots):
            return plan
        bots = tuple((bot.name, bot.pick.func) for bot in plan.bots)
        key = type(plan.game), tuple(plan.game._dw_options.items()), bots, plan.max_turns
        policy = self._policies.pop(key, None) or self._solve(plan)
        while sum(len(each.picks) for each in self._policies.values()) > _MOST_KEPT:
            del self._policies[next(iter(self._policies))]
        self._policies[key] = policy
        return replace(plan, policy=policy)

    def _solve(self, plan: Plan) -> Policy:
        bench = Bench(self._progress, self._compiler, threads=plan.threads)
        # Counting turns multiplies the states, so a limit is allowed for only if it would bite.
        play, is_limited = None, plan.max_turns != DEFAULT_MAX_TURNS
        with suppress(*[UnsolvableError] * is_limited):
            play = plays.find(bench, plays.whole_game(plan.game, plan.bots))
        if play is None or (is_limited and _ends_later(bench, play, plan.max_turns)):
            play = plays.find(bench, plays.whole_game(plan.game, plan.bots, plan.max_turns))
        plays.warn_if_rough(plan.label, max(play.roughness, play.roughness_followed))
        return play.policy


def _ends_later(bench: Bench, play: Play, turns: int) -> bool:
    if not play.space.had_choices:
        return False
    timeline = forecasts.forecast(bench, play.graph, _NEGLIGIBLE, timed=True).timeline
    return not timeline or timeline.ended[turns + 1 :, :-1].sum() + timeline.later > _NEGLIGIBLE
