"""Lower the search for a value in a sequence: in constant time, if the sequence is constant."""

import math
from collections.abc import Sequence
from typing import Any

from dicewright.engine.lowering import calls, comparisons, prelude, sequences, standins
from dicewright.engine.lowering.code import Value, whole
from dicewright.engine.lowering.context import Context
from dicewright.engine.lowering.image import UNKNOWN
from dicewright.engine.lowering.types import (
    FLOAT,
    NONE,
    Composite,
    Scalar,
    Table,
    Type,
    Union,
    contains,
    is_a,
    is_tuple,
    is_whole,
)

_LARGEST_INDEX = 1 << 17


def find(cx: Context, items: Value, wanted: Value) -> Value:
    """Lower `primitives.find`."""
    return cx.split(items, lambda each: _find(cx, each, wanted))


def _find(cx: Context, items: Value, wanted: Value) -> Value:
    if is_a(items.type, range):
        return calls.call_python(cx, standins.Range.find, items, wanted)
    if is_tuple(items.type) and cx.image.known(items) is not UNKNOWN:
        items = sequences.stored(cx, items)
    elif is_tuple(items.type):
        return _find_among(cx, items.parts, wanted, 0)
    of = items.type
    if isinstance(of, Table) and of.origin is not None and not contains(of.item, _is_unusual):
        return cx.split(wanted, lambda each: _find_constant(cx, items, each))
    return calls.call_python(cx, prelude.search, items, wanted)


def _find_among(cx: Context, parts: list[Value], wanted: Value, at: int) -> Value:
    if at == len(parts):
        return whole(-1)
    same = comparisons.equal(cx, parts[at], wanted)
    return cx.either(same, lambda: whole(at), lambda: _find_among(cx, parts, wanted, at + 1))


def _is_unusual(of: Type) -> bool:
    return not (isinstance(of, Scalar | Union) or of == NONE or is_tuple(of))


def _find_constant(cx: Context, items: Value, wanted: Value) -> Value:
    """Look the position up in a table with an axis for each of the wanted value's words."""
    of = items.type
    assert isinstance(of, Table)
    assert of.origin is not None
    known_items, known = cx.image.known_items(items), cx.image.known(wanted)
    if contains(
        wanted.type, lambda each: _is_unusual(each) or each == FLOAT or isinstance(each, Union)
    ):
        return calls.call_python(cx, prelude.search, items, wanted)
    if known_items is not None and known is not UNKNOWN:
        return whole(known_items.index(known) if known in known_items else -1)

    keys = [_key(cx, item, wanted.type) for item in cx.image.tables[of.origin]]
    positions = {key: at for at, key in reversed(list(enumerate(keys))) if key is not None}
    if not positions:
        return whole(-1)
    axes = [range(min(axis), max(axis) + 1) for axis in zip(*positions, strict=True)]
    size = math.prod(axis.stop - axis.start for axis in axes)
    repeats = len(positions) < len(keys) - keys.count(None)
    if size > _LARGEST_INDEX or (repeats and known_items is None):
        return calls.call_python(cx, prelude.search, items, wanted)

    cell = "0"
    for word, axis in zip(wanted.words, axes, strict=True):
        cell = cx.code.let(f"along_axis({cell}, {word}, {axis.start}, {len(axis)})")
    start = _index(cx, (of.origin, wanted.type), positions, axes)
    position = cx.code.let(f"get_table(m, {start} + {cell})")
    if known_items is None:
        first, length = items.words
        skipped = f"({first} - {of.origin}) // {of.item.stride}"
        position = cx.code.let(f"along_axis(0, {position}, {skipped}, {length})")
    return whole(position)


def _index(
    cx: Context, key: tuple[int, Type], positions: dict[tuple[int, ...], int], axes: Sequence[range]
) -> int:
    """Store the positions by cell. The word before cell 0 answers for keys off the axes."""
    cells = [-1] * (1 + math.prod(map(len, axes)))
    for words, position in positions.items():
        cell = 0
        for word, axis in zip(words, axes, strict=True):
            cell = cell * len(axis) + word - axis.start
        cells[1 + cell] = position
    start = cx.image.reserve(("index", key), len(cells))
    cx.image.write(start, cells)
    return start + 1


def _key(cx: Context, item: Any, of: Type) -> tuple[int, ...] | None:
    """The words of the value of type `of` that equals `item`, if there is one."""
    if isinstance(of, Composite):
        if not isinstance(item, tuple) or len(item) != len(of.parts):
            return None
        keys = [_key(cx, *pair) for pair in zip(item, of.parts, strict=True)]
        return None if None in keys else tuple(word for key in keys for word in key or ())
    if is_whole(of):
        is_integral = isinstance(item, int) or (isinstance(item, float) and item.is_integer())
        return (int(item),) if is_integral else None
    if isinstance(item, str if is_a(of, str) else of.python_class):
        return tuple(cx.image.encode(item, of))
    return None
