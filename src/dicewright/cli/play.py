"""`play`: open a table, or take one up again."""

import datetime
import inspect
import itertools
import shlex
import threading
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import typer

from dicewright import catalog, spelling
from dicewright.cli import logs
from dicewright.cli.screen import Screen
from dicewright.cli.sitting import Sitting
from dicewright.cli.terminal import INTERRUPTED, UNHEARD
from dicewright.engine.outside import Surroundings, refuse
from dicewright.errors import InputError
from dicewright.report.text import unbroken
from dicewright.rules.game import Game
from dicewright.table import headers, log_files, seats, seeds, tables, verifying
from dicewright.table.log_files import LogFile
from dicewright.table.stories import Story
from dicewright.table.tables import Table

_FOR_A_NEW_GAME = ("players", "first", "strategy", "log", "seed")


def play(flags: Mapping[str, Any]) -> None:
    """However the sitting ends, say how to go on with the game, or how to check it."""
    screen = Screen(flags["pace"])
    status = 0
    try:
        with screen.guarding():
            name, resume = flags["game"], flags["resume"]
            if resume is None and name and name.lower().endswith(".jsonl"):
                name, resume = None, name
            name = name or flags["game_file"]
            table, path = (
                _new(name, flags) if resume is None else _resumed(Path(resume), name, flags)
            )
            try:
                Sitting(table, screen).play(flags["entropy"], flags["chances"])
            except KeyboardInterrupt:
                screen.say("")
                status = INTERRUPTED
            finally:
                _farewell(screen, table, path)
    except typer.Exit as leaving:
        status = leaving.exit_code
    if any(each.name == UNHEARD for each in threading.enumerate()) or status == INTERRUPTED:
        screen.leave_now(status)
    raise typer.Exit(status)


def _new(name: str | None, flags: Mapping[str, Any]) -> tuple[Table, Path]:
    if name is None:
        raise InputError("Name a game, as in `dicewright play pig`, or give --resume LOG.")
    words = flags["players"] or ()
    game = seats.sized(catalog.load_game(name), len(words))
    refuse(Surroundings(game, []).chance())
    players, first = seats.read(game, words, flags["strategy"] or ()), flags["first"]
    is_drawn = first is not None and spelling.fold(first) == seats.RANDOM_FIRST
    if first is not None and not is_drawn:
        players = seats.turned(players, first)
    is_chosen = flags["seed"] is not None
    seed = seeds.new(spelling.seed(flags["seed"]) if is_chosen else None)
    log = tables.new_log(game, players, seed, draws_first=is_drawn, chosen_seed=is_chosen)
    log_files.require_new(path := Path(flags["log"] or _free_name(game)))
    seeds.keep(seed)
    return Table(game, log, seed, LogFile(path, log).append), path


def _free_name(game: Game) -> str:
    stem = f"{game._dw_schema.name}-{datetime.date.today()}"
    names = (f"{stem}{f'-{number}' * (number > 1)}.jsonl" for number in itertools.count(1))
    return next(name for name in names if not Path(name).exists())


def _resumed(path: Path, named: str | None, flags: Mapping[str, Any]) -> tuple[Table, Path]:
    if given := [name for name in _FOR_A_NEW_GAME if flags[name]]:
        raise InputError(f"A game that is resumed keeps its {given[0]}. Leave that out.")
    log, game = logs.opened(path, named)
    if log.end is not None or log.header.commitment is None:
        raise InputError(
            f"The game in {path} is over, or was simulated. `dicewright replay` shows it."
        )
    seed = seeds.recall(log.header.commitment)
    verifying.check_dice(log, seed)
    with logs.following(log, game):
        if log.first is not None:
            Story(game, log).advance()
    return Table(game, log, seed, LogFile(path, log).append), path


def _farewell(screen: Screen, table: Table, path: Path) -> None:
    game, end, last_hash = table.game, table.log.end, table.last_hash
    words = [str(path)]
    if not headers.is_built_in(table.log):
        words += ["--game", game._dw_source[0] if game._dw_source else inspect.getfile(type(game))]
    screen.say("")
    if end is not None:
        screen.show(unbroken(f"Seed        {end.seed}"))
    screen.show(unbroken(f"Last hash   {last_hash}"))
    if end is None:
        screen.say("The game is saved. Go on with it:")
        screen.show(unbroken(f"  dicewright play --resume {shlex.join(words)}"))
    else:
        screen.say("Note the last hash. With it, anyone can check this game:")
        screen.show(unbroken(f"  dicewright verify {shlex.join(words)} --hash {last_hash[:32]}"))
