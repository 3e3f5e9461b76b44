"""What a viewer may see of a game. Every screen is drawn from `view_of`, and from nothing else."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from dicewright.engine import flow
from dicewright.rules.fields import PLAYERS
from dicewright.rules.game import NOBODY, Game
from dicewright.rules.hooks import PIECES
from dicewright.rules.pieces import Cup, Note, Piece
from dicewright.table import move_keys
from dicewright.table.following import rules_failed
from dicewright.table.stories import Event, Story, open_state
from dicewright.table.wording import plainly, words_of

# A seat; None for a spectator; or "all", for looking back on a game with every secret open.
Viewer = int | Literal["all"] | None


class Offer(NamedTuple):
    """A legal move: as a log spells it, as it is shown, and in any other ways it may be typed.

    A named tuple also has its `kind`, its `fields` and their `parts`.
    """

    key: str
    name: str
    other_names: tuple[str, ...] = ()
    kind: str = ""
    fields: tuple[str, ...] = ()
    parts: tuple[str, ...] = ()


@dataclass(frozen=True)
class Place:
    """A seat at the table, and the pieces before it."""

    name: str
    bot: str | None
    is_in: bool
    pieces: tuple[Piece, ...]


@dataclass(frozen=True)
class View:
    """`ask` and `offers` are there only for the seat to play. With no offers, it is to roll."""

    viewer: Viewer
    places: tuple[Place, ...]
    middle: tuple[Piece, ...]
    events: tuple[Event, ...]
    turns: int
    to_play: int | None
    ask: str
    offers: tuple[Offer, ...]
    result: Literal["won", "drawn", "abandoned"] | None
    winner: int | None


def view_of(story: Story, viewer: Viewer, since: int = 0) -> View:
    """The game as it stands. The story's first `since` events are left out."""
    game, question = story.game, story.question
    seats = range(game.players)
    if viewer == "all":
        pieces = [p for seat in (*seats, None) for p in _pieces(story, seat) if p.seat == seat]
    else:
        pieces = _pieces(story, viewer)
    try:
        are_in = [flow.is_in(game, seat) for seat in seats]
    except Exception as error:
        raise rules_failed(error) from error
    places = (
        Place(each.name, each.bot, are_in[seat], tuple(p for p in pieces if p.seat == seat))
        for seat, each in enumerate(story.log.seated)
    )
    winner = game._dw_winner if story.is_over and game._dw_winner != NOBODY else None
    is_live = question is not None and story.log.end is None
    is_asked = question is not None and is_live and viewer == question.seat
    return View(
        viewer=viewer,
        places=tuple(places),
        middle=tuple(each for each in pieces if each.seat is None),
        events=tuple(each for each in story.events[since:] if _sees(viewer, each)),
        turns=story.turns,
        to_play=question.seat if question and is_live else None,
        ask=str(question.ask) if question and is_asked else "",
        offers=tuple(_offers(story)) if is_asked else (),
        result=("drawn" if winner is None else "won")
        if story.is_over
        else ("abandoned" if story.log.end else None),
        winner=winner,
    )


def _sees(viewer: Viewer, event: Event) -> bool:
    """Of another's secret roll a viewer learns nothing, not even that it was made."""
    return event.kind != "secret" or viewer in (event.seat, "all")


def _offers(story: Story) -> Iterator[Offer]:
    assert story.question is not None
    if story.question.moves is None:
        return
    try:
        moves = move_keys.by_key(story.question.moves)
    except Exception as error:
        raise rules_failed(error) from error
    seen: dict[str, int] = {}
    for (key, move), (name, *others) in zip(
        moves.items(), story.wording.moves(moves.values()), strict=True
    ):
        seen[name.casefold()] = alike = seen.get(name.casefold(), 0) + 1
        fields = getattr(move, "_fields", ())
        kind = words_of(type(move).__name__) if fields else ""
        parts = tuple(map(plainly, move)) if fields else ()
        yield Offer(
            key, name if alike == 1 else f"{name} ({alike})", tuple(others), kind, fields, parts
        )


def _pieces(story: Story, viewer: int | None) -> list[Piece]:
    game = story.game
    if (laid := story.wording.pieces(viewer)) is not None:
        # A variant's own fields are news to a hook that it has inherited.
        return [*laid, *_fields(game, viewer, _known_to_hook(game))]
    cups: dict[int, Cup] = {}
    for event in story.unrevealed:
        if event.seat == viewer:
            cup = cups.get(event.sides, Cup("secret dice", sides=event.sides, seat=viewer))
            cups[event.sides] = replace(cup, faces=(*cup.faces, *event.faces))
    return [*cups.values(), *_fields(game, viewer, set())]


def _known_to_hook(game: Game) -> set[str]:
    hook = game._dw_schema.table_hooks[PIECES]
    owner = next(cls for cls in type(game).__mro__ if hook in vars(cls).values())
    schema = getattr(owner, "_dw_schema", game._dw_schema)
    return {*schema.fields, *open_state(game)} - (game._dw_schema.fields.keys() - schema.fields)


def _fields(game: Game, viewer: int | None, left_out: set[str]) -> Iterator[Note]:
    fields = game._dw_schema.fields
    secrets = {name: vars(game)[name] for name, field in fields.items() if field.secret}
    for name, value in (secrets | open_state(game)).items():
        label = name.replace("_", " ").strip()
        if name in left_out:
            continue
        if name not in fields or fields[name].shape[:1] != (PLAYERS,):
            yield Note(label, plainly(value))
            continue
        for seat in range(game.players):
            if name not in secrets or seat == viewer:
                yield Note(label, plainly(value[seat]), seat=seat)
