"""A lowered program's memory, filled with one run's options, bots and seed."""

from collections.abc import Iterator, Sequence
from typing import Any

from dicewright.engine.lowering.image import type_of
from dicewright.engine.lowering.layout import Layout, kinds_type, span
from dicewright.engine.lowering.types import Buffer, Scalar, Type, fits
from dicewright.rules.driver import Stateful
from dicewright.rules.fields import Field


class MisfitError(Exception):
    """These objects hold other kinds of value than those that were lowered."""


class Contents:
    """The values are those of `root`: the object that was lowered, or another built like it."""

    def __init__(self, layout: Layout, lowered: object, root: object) -> None:
        twins = dict(_pair_up(lowered, root, set()))
        self._layout = layout
        game: Any = layout.game
        self._game = twins.get(id(game), game)
        self._places: dict[tuple[int, str], tuple[object, Type, int]] = {}
        self.image = layout.image.copy()
        for original, name, of, at in layout.attributes():
            owner = twins.get(id(original), original)
            self._places[id(owner), name] = owner, of, at
            value = vars(owner)[name]
            if not isinstance(value, Stateful):
                if owner is not original and not fits(type_of([value]), of):
                    raise MisfitError
                self.image.write(at, self.image.encode(value, of))
        for field, start in layout.first_values.items():
            self.image.write(layout.sizes[field], self._game._dw_sizes[field.name])
            for at, item in _items(field, vars(self._game)[field.name], start, 0):
                self.image.write(at, self.image.encode(item, kinds_type(field.kinds)))
        self.image.list_string_digests()

    @property
    def settings(self) -> dict[int, int]:
        """The words that the options settle, by address."""
        return {at: self.image.words[at] for at in sorted(self._layout.settings)}

    def place(self, owner: object, name: str) -> tuple[Type, int]:
        """The type and address of an engine object's attribute."""
        return self._places[id(owner), name][1:]

    def data(self) -> Iterator[tuple[object, str, Type, int]]:
        """The owner, name, type and address of the engine objects' numbers and arrays."""
        for (_, name), (owner, of, at) in self._places.items():
            if owner is not self._game and isinstance(of, Scalar | Buffer):
                yield owner, name, of, at

    def read_fields(self, words: Sequence[int]) -> dict[str, Any]:
        """The fields' values in a memory that compiled code has played on."""
        return {f.name: self._read(f, words, at, 0) for f, at in self._layout.fields.items()}

    def _read(self, field: Field, words: Sequence[int], at: int, depth: int) -> Any:
        if depth == len(field.shape):
            held = [int(word) for word in words[at : at + span(field, depth)]]
            return self.image.decode(kinds_type(field.kinds), held)
        return [
            self._read(field, words, at + index * span(field, depth + 1), depth + 1)
            for index in range(self._game._dw_sizes[field.name][depth])
        ]


def _pair_up(old: object, new: object, seen: set[int]) -> Iterator[tuple[int, Any]]:
    """Each engine object within `old`, by id, with the one in the same place within `new`."""
    if type(old) is not type(new):
        raise MisfitError
    seen.add(id(old))
    yield id(old), new
    for name, value in vars(old).items():
        if isinstance(value, Stateful) and id(value) not in seen:
            yield from _pair_up(value, vars(new).get(name), seen)


def _items(field: Field, value: Any, at: int, depth: int) -> Iterator[tuple[int, Any]]:
    if depth == len(field.shape):
        yield at, value
        return
    step = span(field, depth + 1)
    for index, item in enumerate(value):
        yield from _items(field, item, at + index * step, depth + 1)
