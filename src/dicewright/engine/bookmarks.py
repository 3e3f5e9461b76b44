"""Take an interpreted game back to where it was."""

import copy
from collections.abc import Iterator
from typing import Any

from dicewright.engine.items import loose_names
from dicewright.rules.game import Game
from dicewright.rules.state import FieldList


class Bookmark:
    """The fields' lists are refilled, not replaced, so any other name for one stays good."""

    def __init__(self, game: Game) -> None:
        self._game, self._attributes = game, dict(vars(game))
        fields = [self._attributes[name] for name in game._dw_schema.fields]
        self._lists = [(each, list.copy(each)) for each in _lists_in(fields)]
        self._loose = self._copied({name: self._attributes[name] for name in loose_names(game)})

    def restore(self) -> None:
        """It can be done any number of times."""
        for each, items in self._lists:
            list.__setitem__(each, slice(None), items)
        vars(self._game).clear()
        vars(self._game).update(self._attributes | self._copied(self._loose))

    def _copied(self, loose: dict[str, Any]) -> dict[str, Any]:
        if not loose:
            return loose
        shared = [self._game, *(each for each, _ in self._lists)]
        return copy.deepcopy(loose, {id(each): each for each in shared})


def _lists_in(items: list[Any]) -> Iterator[list[Any]]:
    for item in list.__iter__(items):
        if isinstance(item, FieldList):
            yield item
            yield from _lists_in(item)
