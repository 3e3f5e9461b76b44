"""`simulate`: who wins, and how long does it take?"""

import dataclasses
import json
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NoReturn, TypeVar, Unpack

from dicewright import catalog, spelling
from dicewright.catalog import GameLike
from dicewright.rules.game import NOBODY
from dicewright.simulation import figures, runner
from dicewright.simulation.figures import Figure
from dicewright.simulation.kernel import UNFINISHED
from dicewright.simulation.plan import Plan, Settings
from dicewright.simulation.runner import Progress, Run
from dicewright.simulation.tally import Tally

R = TypeVar("R", bound="Result")


@dataclass(frozen=True)
class Result:
    """An answer whose attributes are the keys of its JSON."""

    def to_dict(self) -> dict[str, Any]:
        """Plain dicts, lists and numbers."""
        plain: dict[str, Any] = json.loads(self.to_json())
        return plain

    def to_json(self) -> str:
        """What `--json` prints."""
        return json.dumps(dataclasses.asdict(self), indent=2, allow_nan=False)


class Interrupted(KeyboardInterrupt):
    """Ctrl-C stopped a run. `result` holds what was gathered, marked as partial."""

    def __init__(self, result: Any) -> None:
        super().__init__(result)
        self.result = result

    def __str__(self) -> str:
        return "the partial result is this exception's `result`"


class Frozen(dict[str, Any]):
    """A dict within a result, which like the result cannot be changed."""

    def _refuse(self, *_: object, **__: object) -> NoReturn:
        raise TypeError("A result cannot be changed. Work on a copy: dict(...).")

    __setitem__ = __delitem__ = __ior__ = clear = pop = popitem = setdefault = update = _refuse

    def __reduce__(self) -> tuple[Any, ...]:
        return Frozen, (dict(self),)


@dataclass(frozen=True)
class Simulation(Result):
    """Who won a run of games, and how long they took."""

    game: str
    label: str
    options: Mapping[str, int | float | str]
    strategies: tuple[str, ...]
    had_choices: bool
    seed: int
    games: int
    max_turns: int
    partial: bool
    compiled: bool
    seconds: float
    win: tuple[Figure, ...]
    nobody: Figure
    unfinished: Figure
    turns: Figure | None
    rounds: Figure | None
    rounds_are_laps: bool
    length: Mapping[str, float] = field(repr=False)
    length_by_winner: tuple[Mapping[str, float], ...] = field(repr=False)


def simulate(
    game: GameLike, *, progress: Progress | None = None, **settings: Unpack[Settings]
) -> Simulation:
    """Play a game many times.

    `game` is a Game or a name such as "lcr:players=6". The settings are `games`, `seed`,
    `strategy` (one, or a list by seat), `threads`, `max_turns` and `interpret`.
    """
    run = runner.run(Plan.of(game, settings), Tally, progress)
    return unless_partial(Simulation(**summarise(run)), run.partial)


def unless_partial(result: R, partial: bool) -> R:
    """Pass Ctrl-C on, so that a script stops instead of going on with half a result."""
    if partial:
        raise Interrupted(result)
    return result


def summarise(run: Run[Any]) -> dict[str, Any]:
    """The attributes of a Simulation."""
    plan, tally = run.plan, run.tally
    seats = range(plan.game.players)
    outcomes: Counter[int] = Counter()
    lengths: Counter[int] = Counter()
    by_winner: list[dict[str, float]] = [{} for _ in seats]
    for (turns, outcome), games in sorted(tally.endings.items()):
        outcomes[outcome] += games
        if outcome != UNFINISHED:
            lengths[turns] += games
        if outcome in seats:
            by_winner[outcome][str(turns)] = games / tally.games
    return {
        "game": plan.game._dw_schema.name,
        "label": catalog.label(plan.game),
        "options": Frozen({name: spelling.plain(v) for name, v in plan.game._dw_options.items()}),
        "strategies": tuple(bot.name for bot in plan.bots),
        "had_choices": tally.games_with_choices > 0,
        "seed": plan.seed,
        "games": tally.games,
        "max_turns": plan.max_turns,
        "partial": run.partial,
        "compiled": run.compiled,
        "seconds": run.seconds,
        "win": tuple(figures.share(outcomes[seat], tally.games) for seat in seats),
        "nobody": figures.share(outcomes[NOBODY], tally.games),
        "unfinished": figures.share(outcomes[UNFINISHED], tally.games),
        "turns": figures.mean(lengths, plan.max_turns),
        "rounds": figures.mean(tally.rounds, plan.max_turns),
        "rounds_are_laps": run.rounds_are_laps,
        "length": Frozen({str(turns): games / tally.games for turns, games in lengths.items()}),
        "length_by_winner": tuple(map(Frozen, by_winner)),
    }
