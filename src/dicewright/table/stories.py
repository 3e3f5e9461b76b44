"""All that has happened in a game, as events. Only `views` decides who is shown which."""

import copy
from collections.abc import Iterator
from dataclasses import dataclass, replace
from types import SimpleNamespace
from typing import Any, Literal

from dicewright.engine.items import loose_names
from dicewright.rules.die import AnyDie, FaceCounts
from dicewright.rules.fields import PLAYERS
from dicewright.rules.game import Game
from dicewright.rules.onlooker import Onlooker
from dicewright.rules.pieces import Turn
from dicewright.table.following import Follower
from dicewright.table.logs import Log
from dicewright.table.wording import Wording, plainly

_LONGEST_CHANGE = 60


@dataclass(frozen=True)
class Event:
    """A `roll` has no seat if it is the table's own. A `secret` roll is seen by its seat alone,
    until a `reveal` repeats it. A `move` and a `say` have text."""

    kind: Literal["roll", "secret", "reveal", "move", "say"]
    turn: int
    seat: int | None = None
    text: str = ""
    faces: tuple[str, ...] = ()
    sides: int = 0


class Story(Follower, Onlooker):
    """A follower that notes what it sees. A turn's events are certain once it is complete."""

    def __init__(self, game: Game, log: Log) -> None:
        super().__init__(game, log, self)
        self.names = log.names
        self.wording = Wording(self.game, self.names)
        self.events: list[Event] = []
        self._steps = self._told = 0  # turns of any kind that are complete, and their events
        self._before: dict[str, Any] = {}
        self._secrets_before: list[tuple[Event, list[Any]]] = []
        self.repeat_turn()

    @property
    def unrevealed(self) -> list[Event]:
        """The secret rolls that are still secret."""
        return [event for event, _ in self._secrets]

    def begin_turn(self) -> None:
        self._before = copy.deepcopy(open_state(self.game), {id(self.game): self.game})
        self.repeat_turn()

    def repeat_turn(self) -> None:
        del self.events[self._told :]
        self._secrets = list(self._secrets_before)
        self._rolled: list[Any] = []
        self._moves: list[Any] = []
        self._revealed: dict[int, list[Any]] = {}
        self._after_reveal: int | None = None

    def saw_roll(self, game: Game, die: AnyDie, face: object, seen_by: int | None) -> None:
        self._note_roll(die, [face], seen_by)

    def saw_counts(self, game: Game, counts: FaceCounts[Any], seen_by: int | None) -> None:
        if faces := counts.elements():
            self._note_roll(counts._die, faces, seen_by)

    def saw_reveal(self, game: Game) -> None:
        for event, faces in self._secrets:
            self.events.append(replace(event, kind="reveal", turn=self._steps))
            self._revealed.setdefault(event.seat or 0, []).extend(faces)
        self._secrets, self._after_reveal = [], len(self.events)

    def saw_move(self, game: Game, move: object) -> None:
        self._moves.append(move)
        is_stood_in = self.log.stand_in(game._dw_seat, self.driver.used - 1) is not None
        name = self.wording.move(move)[0] + " (by a bot)" * is_stood_in
        self.events.append(Event("move", self._steps, game._dw_seat, name))
        self._after_reveal = None

    def end_turn(self, seat: int | None) -> None:
        sentences = [] if seat is None else self._sentences(seat)
        # Rolls that follow a reveal begin something new, so they are told after its outcome.
        at = len(self.events) if self._after_reveal is None else self._after_reveal
        self.events[at:at] = [Event("say", self._steps, text=each) for each in sentences]
        self._told, self._secrets_before = len(self.events), self._secrets
        self._steps += 1

    def _note_roll(self, die: AnyDie, faces: list[Any], seen_by: int | None) -> None:
        names, sides = tuple(map(self.wording.face, faces)), die._sides()
        if seen_by is None:
            is_own = self.is_set_up and self._after_reveal is None
            seat = self.game._dw_seat if is_own else None
            event = Event("roll", self._steps, seat, faces=names, sides=sides)
            self._rolled += faces
        else:
            event = Event("secret", self._steps, int(seen_by), faces=names, sides=sides)
            self._secrets.append((event, faces))
        self.events.append(event)

    def _sentences(self, seat: int) -> list[str]:
        before = SimpleNamespace(**self._before)
        turn = Turn(seat, self.names, before, self._rolled, self._moves, self._revealed)
        if (sentences := self.wording.sentences(turn)) is not None:
            return sentences
        changes = "; ".join(self._changes())
        return [f"Now {changes}."] if changes else []

    def _changes(self) -> Iterator[str]:
        fields = self.game._dw_schema.fields
        for name, now in open_state(self.game).items():
            was, label = self._before.get(name), name.replace("_", " ").strip()
            parts = [(label, was, now)]
            if name in fields and fields[name].shape[:1] == (PLAYERS,):
                labels = [f"{each}'s {label}" for each in self.names]
                parts = list(zip(labels, self._before[name], now, strict=True))
            for whose, old, new in parts:
                if plainly(old) != (text := plainly(new)):
                    yield f"{whose} is {text if len(text) <= _LONGEST_CHANGE else 'changed'}"


def open_state(game: Game) -> dict[str, Any]:
    """The fields that every seat sees."""
    names = [name for name, field in game._dw_schema.fields.items() if not field.secret]
    return {name: vars(game)[name] for name in (*names, *loose_names(game))}
