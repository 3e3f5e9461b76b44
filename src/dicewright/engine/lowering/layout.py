"""Where the game's fields and the engine's attributes live in memory."""

import math
from collections.abc import Iterator, Sequence
from typing import Any

from dicewright.engine.lowering.image import Image, type_of
from dicewright.engine.lowering.types import (
    NONE,
    Cell,
    Composite,
    Inference,
    Scalar,
    Type,
    join,
)
from dicewright.rules.fields import Field
from dicewright.rules.game import Game
from dicewright.rules.kinds import Kind, Kinds


def kinds_type(kinds: Kinds) -> Type:
    """The type of a field's items."""
    return join(*map(_kind_type, kinds.each))


def _kind_type(kind: Kind) -> Type:
    if kind.parts is not None:
        return Composite(kind.cls, tuple(map(kinds_type, kind.parts)))
    return NONE if kind.cls is type(None) else Scalar(kind.cls)


def span(field: Field, depth: int) -> int:
    """How many words a part of a field takes, `depth` lists down."""
    return math.prod(field.capacity[depth:]) * kinds_type(field.kinds).stride


class Layout:
    """Addresses depend on the game's class alone, so any options run on the same machine code."""

    def __init__(self, image: Image, inference: Inference, game: Game) -> None:
        self.image = image
        self.game = game
        self._inference = inference
        self._attributes: dict[tuple[int, str], tuple[object, Cell]] = {}
        self.written: set[tuple[int, str]] = set()  # all other attributes are read as constants
        self.settings: set[int] = set()  # the addresses of words that the options settle
        fields = game._dw_schema.fields.values()
        self.fields = {field: image.reserve(field, span(field, 0)) for field in fields}
        self.first_values = {f: image.reserve((f, "first"), span(f, 0)) for f in fields}
        self.sizes = {f: image.reserve((f, "sizes"), len(f.shape)) for f in fields}

    def attribute(self, owner: object, name: str) -> Cell:
        """The type of an engine object's attribute, or of an option."""
        key = id(owner), name
        if key not in self._attributes:
            self._attributes[key] = owner, Cell(self._inference)
            self._attributes[key][1].widen(type_of([vars(owner)[name]]))
        return self._attributes[key][1]

    def address(self, owner: object, name: str) -> int:
        """Where such an attribute is."""
        width = self.attribute(owner, name).read().width
        return self.image.reserve((id(owner), name, width), width)

    def fill(self) -> None:
        """Write today's options and attributes into the image, once all code is written."""
        image = self.image
        for (_, name), (owner, cell) in self._attributes.items():
            image.write(self.address(owner, name), image.encode(vars(owner)[name], cell.read()))
        for field, start in self.first_values.items():
            image.write(self.sizes[field], self.game._dw_sizes[field.name])
            of = kinds_type(field.kinds)
            for at, item in _items(field, vars(self.game)[field.name], start, 0):
                image.write(at, image.encode(item, of))

    def read_field(self, field: Field, words: Sequence[int], at: int = -1, depth: int = 0) -> Any:
        """A field's value in a memory that compiled code has played on."""
        at = self.fields[field] if depth == 0 else at
        if depth == len(field.shape):
            held = [int(word) for word in words[at : at + span(field, depth)]]
            return self.image.decode(kinds_type(field.kinds), held)
        return [
            self.read_field(field, words, at + index * span(field, depth + 1), depth + 1)
            for index in range(self.game._dw_sizes[field.name][depth])
        ]


def _items(field: Field, value: Any, at: int, depth: int) -> Iterator[tuple[int, Any]]:
    if depth == len(field.shape):
        yield at, value
        return
    step = span(field, depth + 1)
    for index, item in enumerate(value):
        yield from _items(field, item, at + index * step, depth + 1)
