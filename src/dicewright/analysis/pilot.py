"""A run's first few games, played beforehand, and the design of measurement that they suggest."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from dicewright.analysis import curve
from dicewright.analysis.standings import Standings
from dicewright.engine.primitives import compact
from dicewright.simulation.kernel import Recorder
from dicewright.simulation.players import Rows
from dicewright.simulation.playout import NEVER, Playout, column

CANNOT_OVERFLOW = True

PILOT_GAMES = 50
# The gain's error falls with the number of rounds, so longer games need fewer twins.
_ROUNDS_A_STEP, _SPARSEST = 8, 3
_MOST_STANDINGS = 1 << 20
_PILED_UP = 0.2  # of the games


@dataclass(frozen=True)
class Design:
    """How games are measured. As it stands it plays no twin and no continuation."""

    bin_width: float = 1.0
    early_rounds: int = 0  # which every pilot game outlasted
    calm_rounds: int = 0  # and in which no seat went out either
    twin_every: int = 0  # one game in so many has a twin
    most_rounds: int = 0  # over which twins are compared
    screens_rounds: bool = False  # whether rounds that could be the last are left out
    mean_rounds: float = 0.0  # if given, games are continued from each tenth of this


class PilotGame(NamedTuple):
    """`highest` and `lowest` are final standings, and `rise` and `drop` their last changes."""

    was_played: float
    is_over: float
    rounds: float
    calm_rounds: float
    ends_on_mark: float
    leads: float
    lead_squares: float
    highest: float
    rise: float
    lowest: float
    drop: float


_WIDTH = len(PilotGame._fields)


class PilotRecorder(Recorder):
    """Writes a PilotGame for games 1 to PILOT_GAMES. This runs inside the compiled loop."""

    TOTALS = ("pilot",)

    def __init__(self, playout: Playout, standings: Standings) -> None:
        self.playout, self.standings = playout, standings
        self.pilot = column("d", PILOT_GAMES * _WIDTH)
        self.before = column("d", standings.players)
        self.begin_game(0)

    @compact
    def begin_chunk(self) -> None:
        for game in range(PILOT_GAMES):
            self.pilot[game * _WIDTH] = 0.0

    def begin_game(self, number: int) -> None:
        self.at = (number - 1) * _WIDTH if 1 <= number <= PILOT_GAMES else -1
        self.leads, self.lead_squares, self.first_exit = 0, 0.0, NEVER

    @compact
    def begin_round(self) -> None:
        if self.at < 0:
            return
        now, count, total = self.standings, 0, 0.0
        for seat in range(now.players):
            self.before[seat] = now.values[seat]
            count += now.is_in[seat]
            total += now.is_in[seat] * now.values[seat]
            if now.was_in[seat] > now.is_in[seat]:
                self.first_exit = min(self.first_exit, self.playout.rounds - 1)
        for seat in range(now.players if count > 1 else 0):
            lead = now.values[seat] - total / count
            self.leads += now.is_in[seat]
            self.lead_squares += now.is_in[seat] * lead * lead

    @compact
    def end_game(self) -> None:
        if self.at < 0:
            return
        now, playout = self.standings, self.playout
        top = bottom = 0
        for seat in range(now.players):
            if now.was_in[seat]:
                top = seat if not now.was_in[top] or now.values[seat] > now.values[top] else top
                is_lower = not now.was_in[bottom] or now.values[seat] < now.values[bottom]
                bottom = seat if is_lower else bottom
        written = PilotGame(
            1.0,
            float(playout.game._dw_over),
            float(playout.rounds),
            float(min(self.first_exit, playout.rounds) - 1),
            float(playout.end_place() == NEVER),
            float(self.leads),
            self.lead_squares,
            now.values[top],
            now.values[top] - self.before[top],
            now.values[bottom],
            self.before[bottom] - now.values[bottom],
        )
        for offset, value in enumerate(written):
            self.pilot[self.at + offset] = value


def games_in(rows: Rows) -> tuple[PilotGame, ...]:
    """The pilot games that one chunk played."""
    blocks = rows["pilot"].reshape(PILOT_GAMES, _WIDTH)
    return tuple(PilotGame(*block) for block in blocks[blocks[:, 0] > 0].tolist())


def design_from(games: Sequence[PilotGame], players: int) -> Design:
    """The design for the gain. There is none to measure without a standing, or a rival."""
    if not games or players < 2:
        return Design()
    over = [game for game in games if game.is_over]
    leads = sum(game.leads for game in games)
    typical_lead = math.sqrt(sum(game.lead_squares for game in games) / max(leads, 1))
    mean_rounds = sum(game.rounds for game in games) / len(games)
    longest = int(max(game.rounds for game in games))
    return Design(
        bin_width=curve.bin_width(typical_lead),
        early_rounds=max(int(min((game.rounds for game in over), default=0)) - 1, 0),
        calm_rounds=int(min(game.calm_rounds for game in games)),
        twin_every=min(max(math.ceil(mean_rounds / _ROUNDS_A_STEP), 1), _SPARSEST),
        most_rounds=min(10 * longest + 100, _MOST_STANDINGS // players),
        screens_rounds=not _last_rounds_are_whole(over),
    )


def _last_rounds_are_whole(games: Sequence[PilotGame]) -> bool:
    """Whether the rules end a game's last round like any other, and clip no standing in it."""
    return (
        all(game.ends_on_mark for game in games)
        and not _is_clipped([(game.highest, game.rise) for game in games])
        and not _is_clipped([(-game.lowest, game.drop) for game in games])
    )


def _is_clipped(endings: Sequence[tuple[float, float]]) -> bool:
    """Whether steps of several sizes pile up on the farthest value, as at the end of a track."""
    farthest = max((value for value, _ in endings), default=0.0)
    steps = [step for value, step in endings if value == farthest and step > 0]
    return len(set(steps)) > 1 and len(steps) >= _PILED_UP * len(endings)
