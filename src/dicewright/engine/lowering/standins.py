"""range, dict, Counter and set, as records of lists written in the subset.

Only compiled code runs these methods. Those that are missing here do not compile.
"""

import collections
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, ClassVar

from dicewright.rules.primitives import find


def stand_in(obj: Any) -> Any:
    """A constant in the form that compiled code holds it."""
    cls = type(obj)
    if cls is range:
        return Range(obj.start, obj.stop, obj.step)
    if cls is dict or cls is collections.Counter:
        return (Dict if cls is dict else Counter)(list(obj), list(obj.values()))
    if cls is set or cls is frozenset:
        # Sorted, so that the generated code does not depend on how strings hash today.
        return (Set if cls is set else FrozenSet)(sorted(obj, key=repr))
    return obj


@dataclass(frozen=True, eq=False)
class Range:
    stands_for: ClassVar[type] = range

    start: int
    stop: int
    step: int

    def __len__(self) -> int:
        return max(0, -((self.start - self.stop) // self.step))

    def __getitem__(self, index: Any) -> int:
        position = range(index).stop  # only a whole number gets through
        if not -len(self) <= position < len(self):
            raise IndexError
        return self.start + (position + len(self) if position < 0 else position) * self.step

    def __contains__(self, wanted: Any) -> bool:
        return self.find(wanted) >= 0

    def find(self, wanted: Any) -> int:
        if not isinstance(wanted, (int, float)) or wanted != int(wanted):
            return -1
        position, off = divmod(int(wanted) - self.start, self.step)
        return position if off == 0 and 0 <= position < len(self) else -1


@dataclass(frozen=True, eq=False)
class Dict:
    stands_for: ClassVar[type] = dict

    _keys: list[Any]
    _values: list[Any]

    def __len__(self) -> int:
        return len(self._keys)

    def __contains__(self, key: Any) -> bool:
        return find(self._keys, key) >= 0

    def __getitem__(self, key: Any) -> Any:
        return self._values[self._keys.index(key)]

    def __setitem__(self, key: Any, value: Any) -> None:
        position = find(self._keys, key)
        if position < 0:
            self._keys.append(key)
            self._values.append(value)
        else:
            self._values[position] = value

    def get(self, key: Any, default: Any = None, /) -> Any:
        return self._values[at] if (at := find(self._keys, key)) >= 0 else default

    def setdefault(self, key: Any, default: Any = None, /) -> Any:
        if key not in self:
            self[key] = default
        return self[key]

    def __iter__(self) -> Iterator[Any]:
        return (self._keys[at] for at in self._positions(len(self)))

    def keys(self) -> Iterator[Any]:
        return self.__iter__()

    def values(self) -> Iterator[Any]:
        return (self._values[at] for at in self._positions(len(self)))

    def items(self) -> Iterator[tuple[Any, Any]]:
        return ((self._keys[at], self._values[at]) for at in self._positions(len(self)))

    def _positions(self, size: int) -> Iterator[int]:
        # One step more than there are keys: Python also notices growth during the last item.
        return (at for at in range(size + 1) if self._is_still(size) and at < size)

    def _is_still(self, size: int) -> bool:
        if len(self) != size:
            raise RuntimeError
        return True


@dataclass(frozen=True, eq=False)
class Counter(Dict):
    stands_for: ClassVar[type] = collections.Counter

    def __getitem__(self, key: Any) -> Any:
        return self.get(key, 0)

    def total(self) -> Any:
        return sum(self._values)

    def most_common(self, n: int | None = None) -> list[tuple[Any, Any]]:
        ranked = sorted(self.items(), key=lambda item: item[1], reverse=True)
        return ranked if n is None else ranked[: max(n, 0)]


@dataclass(frozen=True, eq=False)
class FrozenSet:
    stands_for: ClassVar[type] = frozenset

    _members: list[Any]

    def __len__(self) -> int:
        return len(self._members)

    def __contains__(self, item: Any) -> bool:
        return find(self._members, item) >= 0

    def __eq__(self, other: Any) -> bool:
        return isinstance(other, (set, frozenset)) and len(self) == len(other) and self <= other

    __hash__ = None  # type: ignore[assignment]

    def __le__(self, other: Any) -> bool:
        return all(item in other._members for item in self._members)

    def __ge__(self, other: Any) -> bool:
        return all(item in self._members for item in other._members)

    def issubset(self, other: Any, /) -> bool:
        return self <= set(other)

    def issuperset(self, other: Any, /) -> bool:
        return self >= set(other)


@dataclass(frozen=True, eq=False)
class Set(FrozenSet):
    stands_for: ClassVar[type] = set

    def add(self, item: Any, /) -> None:
        if item not in self:
            self._members.append(item)

    def remove(self, item: Any, /) -> None:
        self._members.remove(item)

    def discard(self, item: Any, /) -> None:
        if item in self:
            self._members.remove(item)

    def __and__(self, other: "FrozenSet") -> "Set":
        return Set([item for item in self._members if item in other._members])

    def __sub__(self, other: "FrozenSet") -> "Set":
        return Set([item for item in self._members if item not in other._members])

    def __or__(self, other: "FrozenSet") -> "Set":
        return Set(self._members + [item for item in other._members if item not in self._members])
