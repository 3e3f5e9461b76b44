"""One game in play, with its count of turns and rounds. The same text runs compiled and not.

A round runs from its first counted turn up to the next round's, so nothing falls between two. Only
the seats that take counted turns decide where a lap ends. Since a turn says that it is uncounted
only as it is played, a round is known to have begun one turn late.
"""

from array import array
from collections.abc import MutableSequence
from typing import Any

from dicewright.engine import flow
from dicewright.engine.buffers import Buffer
from dicewright.rules.driver import Stateful
from dicewright.rules.game import NOBODY, Game
from dicewright.simulation.plan import most_uncounted

CANNOT_OVERFLOW = STAYS_IN_BOUNDS = True

NEVER = 1 << 62  # a round, or a place in one, that play does not reach
_COUNTERS = 11

Column = MutableSequence[Any]


def column(typecode: str, size: int) -> Column:
    """An array of zeros that compiled code can write and Python can read."""
    return array(typecode, bytes(8 * size))


class Watcher(Stateful):
    """Is told of a playout's turns. This one ignores them."""

    def before_round(self, game: Game) -> None:
        """The next turn begins a round. If it proves uncounted, this may be called again."""

    def begin_turn(self, game: Game) -> None:
        """A turn is about to be played."""

    def end_turn(self, game: Game) -> None:
        """It has been."""


class Playout(Stateful):
    """Plays a game on, and counts its turns and rounds.

    `place` is how far into its round the latest counted turn was: in a lap to the left, so many
    seats from the first; in any other round, so many goes. A go is one seat's turns in a row.
    """

    def __init__(self, game: Game, watcher: Watcher, max_turns: int) -> None:
        self.game, self.watcher = game, watcher
        self.max_turns, self.max_uncounted = max_turns, most_uncounted(max_turns)
        self.laps_are_rounds = True
        self.last_place = NEVER  # a round is cut short after this place
        self.latest_go = column("q", game.players)  # by seat, the round that it was in
        self._reset()

    def start(self) -> None:
        """Set up a new game."""
        flow.start(self.game)
        self._reset()

    def _reset(self) -> None:
        self.turns = self.uncounted = self.rounds = self.place = 0
        self.last_seat = self.previous_seat = NOBODY  # of the latest counted turn, and before that
        self.is_round_over, self.marks_rounds = True, False
        self.has_turned_right = False
        # Since the latest counted turn: whether the rules named who plays next, and whether the
        # dice went all the way round because nobody else could play.
        self.was_sent = self.has_circled = False
        for seat in range(self.game.players):
            self.latest_go[seat] = 0

    def play(self, until: int, is_watched: bool) -> bool:
        """Play on to the first turn of round `until`. False if the game stops before that round."""
        game, players = self.game, self.game.players
        while not game._dw_over and self.turns < self.max_turns:
            if self.uncounted >= self.max_uncounted:
                break
            seat = game._dw_seat
            places = seat - self.last_seat
            places += players if (places < 0) | ((places == 0) & self.has_circled) else 0
            turned = self.has_turned_right | (self.was_sent & (players < 2 * places < 2 * players))
            if not self.laps_are_rounds or turned:
                place = self.place + (places > 0)
                opens = self.laps_are_rounds & (places > 0) & (self.latest_go[seat] == self.rounds)
                opens |= self.is_round_over | (place > self.last_place)
                place = 0 if opens else place
            else:
                place = 0 if self.is_round_over else self.place + places
                opens = self.is_round_over | (place >= players) | (place > self.last_place)
                place -= players if place >= players else 0
            if is_watched:
                if opens:
                    self.watcher.before_round(game)
            elif opens and self.rounds + 1 == until and self.uncounted == 0:
                return True  # which spares a turn, in a game that seems to count them all
            self.watcher.begin_turn(game)
            passed = flow.take_turn(game)
            self.watcher.end_turn(game)
            if game._dw_counted:
                self.turns += 1
                self.rounds += opens
                self.place, self.has_turned_right = place, turned
                self.previous_seat, self.last_seat = self.last_seat, seat
                self.latest_go[seat] = self.rounds
                self.is_round_over = self.was_sent = self.has_circled = False
            else:
                self.uncounted += 1
            self.was_sent |= (game._dw_next_seat != NOBODY) & (self.turns > 0)
            self.has_circled |= passed == players
            self.marks_rounds |= game._dw_round_ended
            self.is_round_over |= game._dw_round_ended & (not self.laps_are_rounds)
            if self.rounds == until:
                return True
        return False

    def end_place(self) -> int:
        """Where a game that has stopped did so. NEVER if its rules ended that round."""
        return NEVER if self.is_round_over else self.place

    def words(self) -> int:
        """How many `save` writes."""
        return _COUNTERS + len(self.latest_go)

    def save(self, row: Buffer, at: int) -> None:
        """Write the counts, from `row[at]` on."""
        row[at], row[at + 1], row[at + 2] = self.turns, self.uncounted, self.rounds
        row[at + 3], row[at + 4], row[at + 5] = self.place, self.last_seat, self.previous_seat
        row[at + 6], row[at + 7] = int(self.is_round_over), int(self.marks_rounds)
        row[at + 8], row[at + 9] = int(self.has_turned_right), int(self.was_sent)
        row[at + 10] = int(self.has_circled)
        for seat in range(self.game.players):
            row[at + _COUNTERS + seat] = self.latest_go[seat]

    def load(self, row: Buffer, at: int) -> None:
        """The reverse."""
        self.turns, self.uncounted, self.rounds = row[at], row[at + 1], row[at + 2]
        self.place, self.last_seat, self.previous_seat = row[at + 3], row[at + 4], row[at + 5]
        self.is_round_over, self.marks_rounds = row[at + 6] != 0, row[at + 7] != 0
        self.has_turned_right, self.was_sent = row[at + 8] != 0, row[at + 9] != 0
        self.has_circled = row[at + 10] != 0
        for seat in range(self.game.players):
            self.latest_go[seat] = row[at + _COUNTERS + seat]
