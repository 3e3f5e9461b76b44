"""Get a table's bots ready to play: train those that learn, and solve for those that are solved."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace

from dicewright.engine.advising import Advice
from dicewright.engine.leaks import leaks
from dicewright.engine.native.compiler import Compiler
from dicewright.engine.outside import Surroundings, refuse
from dicewright.engine.policy import Policy
from dicewright.errors import UnsolvableError
from dicewright.learning.school import School
from dicewright.learning.trainer import Rival
from dicewright.progress import Progress
from dicewright.rules.strategies import Bot
from dicewright.simulation.plan import DEFAULT_MAX_TURNS, Plan
from dicewright.solving import forecasts, plays
from dicewright.solving.bench import Bench
from dicewright.solving.exploring import SecretsFound
from dicewright.solving.hidden import plays as hidden_plays
from dicewright.solving.hidden.balancing import DEFAULT_TOLERANCE
from dicewright.solving.plays import Play

_MOST_KEPT = 20_000_000  # choices, in all the solutions kept for later runs of one command
_NEGLIGIBLE = 1e-9


class Seating:
    """Lives for one command."""

    def __init__(self, progress: Progress, compiler: Compiler) -> None:
        self._progress, self._compiler = progress, compiler
        self.school = School(progress, compiler)
        self._solved: dict[object, Policy | Advice] = {}

    def expect(self, plans: Iterable[Plan], more_efforts: Sequence[float] = ()) -> None:
        """Say beforehand how long the training for all of these will take, with any more."""
        if plans := list(plans):
            seats = ((plan.game, bot) for plan in plans for bot in plan.bots)
            self.school.expect(seats, plans[0].threads, more_efforts)

    def rival(self, plan: Plan, bot: Bot) -> Rival:
        """A bot that is ready for any seat, for another to be trained against."""
        seated = self.seated(replace(plan, bots=(bot,) * plan.game.players))
        return Rival(bot, seated.policy, seated.advice)

    def taught(self, plan: Plan) -> Plan:
        """The plan with the brains of its learned bots, if it has any. Every run starts here."""
        refuse(leaks(plan.game, of_moves=any(bot.is_learned for bot in plan.bots)))
        if not any(bot.is_learned for bot in plan.bots):
            return plan
        self.expect([plan])
        brains = [
            self.school.bot_for(plan.game, bot, plan.threads).brain if bot.is_learned else None
            for bot in plan.bots
        ]
        has_secrets = Surroundings(plan.game, []).has_secrets(plan.game)
        return replace(plan, advice=Advice(brains, has_secrets))

    def seated(self, plan: Plan) -> Plan:
        """The plan with all that its bots need."""
        plan = self.taught(plan)
        if not any(bot.is_solved for bot in plan.bots):
            return plan
        bots = tuple((bot.name, bot.pick.func, bot.saved) for bot in plan.bots)
        key = type(plan.game), tuple(plan.game._dw_options.items()), bots, plan.max_turns
        found = self._solved.pop(key, None) or self._solve(plan)
        while sum(map(_size, self._solved.values())) > _MOST_KEPT:
            del self._solved[next(iter(self._solved))]
        self._solved[key] = found
        return (
            replace(plan, policy=found)
            if isinstance(found, Policy)
            else replace(plan, advice=found)
        )

    def _solve(self, plan: Plan) -> Policy | Advice:
        bench = Bench(self._progress, self._compiler, threads=plan.threads)
        is_limited = plan.max_turns != DEFAULT_MAX_TURNS
        endless, limited = (
            plays.whole_game(plan.game, plan.bots, turns, plan.advice)
            for turns in (None, plan.max_turns)
        )
        try:
            # Counting turns multiplies the states, so a limit is allowed for only if it would bite.
            play = None
            with suppress(*[UnsolvableError] * is_limited):
                play = plays.find(bench, endless)
            if play is None or (is_limited and _ends_later(bench, play, plan.max_turns)):
                play = plays.find(bench, limited)
        except SecretsFound:
            task = limited if is_limited else endless
            mixed = hidden_plays.find(bench, task, DEFAULT_TOLERANCE, for_bots=True)
            plays.warn_if_rough(plan.label, mixed.roughness)
            return mixed.advice
        plays.warn_if_rough(plan.label, max(play.roughness, play.roughness_followed))
        return play.policy


def _size(found: Policy | Advice) -> int:
    if isinstance(found, Policy):
        return len(found.picks)
    return len(found.mixture.slots) // 2 if found.mixture else 0


def _ends_later(bench: Bench, play: Play, turns: int) -> bool:
    if not play.space.had_choices:
        return False
    timeline = forecasts.forecast(bench, play.graph, _NEGLIGIBLE, timed=True).timeline
    return not timeline or timeline.ended[turns + 1 :, :-1].sum() + timeline.later > _NEGLIGIBLE
