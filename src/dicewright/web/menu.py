"""The games that a server offers: those with a name, and the files that it was started with."""

import functools
import inspect
import re
import threading
from collections.abc import Callable, Iterator, Sequence
from enum import Enum
from pathlib import Path
from typing import Any

from dicewright import catalog, game_files, named_games, spelling
from dicewright.description import describe_game
from dicewright.engine.outside import Surroundings, refuse
from dicewright.errors import DicewrightError, InputError
from dicewright.rules.game import Game
from dicewright.rules.options import Option
from dicewright.rules.schema import Schema
from dicewright.table.wording import words_of
from dicewright.web.limits import MOST_SEATS


class Menu:
    """A browser picks from it by key, and so can never name a file."""

    def __init__(self, names: Sequence[str], tell: Callable[[str], None]) -> None:
        self._tell, self._lock = tell, threading.Lock()
        self._own = {name: _games_in(name) for name in names}
        self._complaints: dict[str, str] = {}
        keys = [key for games in self._own.values() for key in games]
        if twice := [key for key in keys if keys.count(key) > 1]:
            raise InputError(f"{twice[0]} is named twice. Keep one, or rename its file.")
        self._named = named_games.every_game()

    def games(self) -> dict[str, Game]:
        """Files are read again if they have changed, unless another thread is at that already."""
        if self._lock.acquire(blocking=False):
            try:
                for name in self._own:
                    self._read_again(name)
            finally:
                self._lock.release()
        own = {key: game for games in self._own.values() for key, game in games.items()}
        return own | self._named

    def _read_again(self, name: str) -> None:
        """A file that is broken is served as it was."""
        try:
            self._own[name] = _games_in(name)
            self._complaints.pop(name, None)
        except DicewrightError as error:
            if self._complaints.get(name) != str(error):
                self._complaints[name] = str(error)
                self._tell(f"{name} is served as it was, because: {error}")

    def game(self, key: str) -> Game:
        """With its options as the command line left them."""
        if (game := self._named.get(key) or self.games().get(key)) is None:
            raise InputError(f"This server does not offer the game {key[:100]}.")
        return game

    def forms(self) -> list[dict[str, Any]]:
        """All that the page needs to ask for a table."""
        games = self.games()
        broken = {key for name in list(self._complaints) for key in self._own[name]}
        return [_form(key, game) | {"is_outdated": key in broken} for key, game in games.items()]


def _games_in(name: str) -> dict[str, Game]:
    if not re.search(r"\.py\s*(:|$)", name, re.IGNORECASE):
        raise InputError(
            f"{name} is not a .py file. Leave it out: built-in and installed games are "
            "served anyway, and you pick their rules on the page."
        )
    if name.lower().endswith(".py"):
        games = [cls() for cls in game_files.games_in(name).values()]
    else:
        games = [catalog.load_game(name)]
    file = name[: name.lower().index(".py") + 3]
    for game in games:
        game._dw_source = (file,)
        _require_own_dice(game._dw_schema)
    return {f"{Path(file).name}:{game._dw_schema.name}": game for game in games}


@functools.lru_cache(maxsize=64)
def _require_own_dice(schema: Schema) -> None:
    refuse(Surroundings(schema.cls, []).chance())


def bots_for(game: Game) -> dict[str, str]:
    """The strategies that a browser may seat, with a line on each. The default is first."""
    described = sorted(describe_game(game).strategies, key=lambda each: not each.default)
    return {each.name: each.help for each in described}


def require_bot(game: Game, name: str) -> str:
    """A browser gives no bot's options or file, which could ask for any amount of work."""
    if name not in game._dw_schema.strategies and name not in bots_for(game):
        raise spelling.unknown(name[:100], bots_for(game), "bot", title_of(game))
    return name


def plain_options(game: Game) -> dict[str, bool | int | float | str]:
    """As JSON holds them."""
    return {name: spelling.plain(value) for name, value in game._dw_options.items()}


def title_of(game: Game) -> str:
    """A built-in game's module begins with its name."""
    if type(game) in named_games.built_in_games().values():
        return re.split(r"[.,]", inspect.getdoc(inspect.getmodule(type(game))) or "")[0]
    return words_of(type(game).__name__).title()


def about(game: Game) -> dict[str, Any]:
    """The rules in force."""
    described, declared = describe_game(game), game._dw_schema.options
    options = [
        {
            "name": each.name,
            "value": spelling.spell(each.value),
            "help": each.help,
            "is_usual": game._dw_options[each.name] == declared[each.name].default,
        }
        for each in described.options
    ]
    return {"rules": described.rules, "options": options, "bots": list(bots_for(game))}


def _form(key: str, game: Game) -> dict[str, Any]:
    schema = game._dw_schema
    presets = [
        {
            "name": each.name,
            "help": each.help,
            "values": {name: spelling.plain(value) for name, value in each.values.items()},
            "most_players": each.ranges["players"].high if "players" in each.ranges else None,
        }
        for each in schema.presets.values()
    ]
    return {
        "key": key,
        "title": title_of(game),
        "summary": describe_game(game).rules.partition("\n")[0],
        "is_own": ":" in key,
        "options": [dict(_field(each, game._dw_options[n])) for n, each in schema.options.items()],
        "presets": presets,
        "bots": bots_for(game),
    }


def _field(option: Option, value: object) -> Iterator[tuple[str, object]]:
    high = option.high
    if option.name == "players":
        high = min(high or MOST_SEATS, MOST_SEATS)
    yield from {"name": option.name, "help": option.help, "low": option.low, "high": high}.items()
    yield "value", spelling.plain(value)
    if isinstance(value, Enum):
        yield "choices", list(map(spelling.plain, type(value)))
    yield "kind", "enum" if isinstance(value, Enum) else type(value).__name__
