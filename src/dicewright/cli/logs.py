"""`replay` and `verify`."""

import contextlib
import warnings
from collections.abc import Iterator
from pathlib import Path

import typer

from dicewright.cli.screen import Screen
from dicewright.cli.terminal import FAILED, Terminal
from dicewright.errors import InputError, RuleError
from dicewright.report import table_views, verification
from dicewright.report.text import listed, one_line
from dicewright.rules.game import Game
from dicewright.table import headers, log_files, seats, verifying, views
from dicewright.table.logs import Log, LogError
from dicewright.table.stories import Story
from dicewright.table.views import Viewer


def verify(
    path: Path, game: str | None, last_hash: str | None, commitment: str | None, as_json: bool
) -> None:
    """`verify`."""
    terminal = Terminal()
    with terminal.guarding():
        result = verifying.verify(path, game=game, last_hash=last_hash, commitment=commitment)
    if as_json:
        terminal.show_plain(result.to_json())
    else:
        terminal.show(verification.render(result))
    if not result.passed:
        raise typer.Exit(FAILED)


def opened(path: Path, named: str | None) -> tuple[Log, Game]:
    """A log, and the rules to follow it by."""
    log = log_files.read(path)
    if log.torn_line:
        warnings.warn(f"Line {log.torn_line} of {path} is torn, and is left out.", stacklevel=1)
    return log, headers.require_game(log, named)


@contextlib.contextmanager
def following(log: Log, game: Game) -> Iterator[None]:
    """Rules that have changed are only warned of, as long as they still fit the log."""
    change = headers.change_of_rules(log, game)
    try:
        yield
    except (LogError, RuleError) as error:
        if change:
            raise InputError(f"{error}\n{change} Use the rules as they were then.") from None
        raise
    if change:
        warnings.warn(f"{change} The log still fits it.", stacklevel=1)


def replay(path: Path, seat: str | None, named: str | None, step: bool, pace: float) -> None:
    """`replay`."""
    screen = Screen(pace)
    with screen.guarding():
        log, game = opened(path, named)
        viewer, whose = _viewer(seat, log)
        verifying.check_dice(log)
        screen.say(one_line(f"{headers.title(game)}: {listed(log.names)}; {whose}"), "bold")
        story, shown, has_more = Story(game, log), 0, True
        with following(log, game):
            while has_more:
                has_more = log.first is not None and story.step() and not story.is_over
                view = views.view_of(story, viewer, shown)
                shown = len(story.events)
                for line in table_views.story(view):
                    screen.show(line)
                if step or not has_more:
                    screen.show(table_views.Board(view))
                step = step and has_more and _wants_next(screen)
                screen.pause()
            verifying.check_result(log, story)
        screen.show(table_views.result(view))


def _wants_next(screen: Screen) -> bool:
    try:
        return not screen.ask("Enter for the next turn, or type end: ").strip()
    except (EOFError, InputError):
        return False


def _viewer(seat: str | None, log: Log) -> tuple[Viewer, str]:
    if seat is None:
        return None, "a spectator's view"
    if seat.lower() == "all" and seat not in log.names:
        return "all", "every secret shown"
    place = seats.place_of(seat, log.names)
    return place, f"{log.names[place]}'s view"
