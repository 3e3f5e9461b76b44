"""Solve a game for the seats that are to play it by a solved strategy."""

import warnings
from dataclasses import replace

from dicewright.engine.native.compiler import Compiler
from dicewright.engine.policy import Policy
from dicewright.errors import RoughPlayWarning
from dicewright.progress import Progress
from dicewright.simulation.plan import Plan
from dicewright.solving import plays
from dicewright.solving.bench import Bench

_MOST_KEPT = 20_000_000  # choices, in all the policies kept for later runs of one command
_ROUGH = 0.001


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
        key = type(plan.game), tuple(plan.game._dw_options.items()), bots
        policy = self._policies.pop(key, None) or self._solve(plan)
        while sum(len(each.picks) for each in self._policies.values()) > _MOST_KEPT:
            del self._policies[next(iter(self._policies))]
        self._policies[key] = policy
        return replace(plan, policy=policy)

    def _solve(self, plan: Plan) -> Policy:
        bench = Bench(self._progress, self._compiler, threads=plan.threads)
        play = plays.find(bench, plays.whole_game(plan.game, plan.bots))
        if play.roughness > _ROUGH:
            warnings.warn(
                f"No exact equilibrium of {plan.label} was found: a seat might raise its chance "
                f"by {play.roughness:.2%} by playing otherwise. `dicewright solve` says more.",
                RoughPlayWarning,
                stacklevel=2,
            )
        return play.policy
