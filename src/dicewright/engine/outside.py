"""Read a game's bytecode for what it reaches outside itself: chance, and things that change.

Bytecode, because it is there even without source, and covers lines that play seldom meets.
"""

import dis
import inspect
import itertools
from collections import deque
from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass
from enum import Enum
from types import CodeType, FunctionType, ModuleType, SimpleNamespace
from typing import Any, NamedTuple

from dicewright import frames
from dicewright.engine.lowering.problems import USE_A_FIELD, USE_ROLL
from dicewright.errors import Location, RuleError
from dicewright.rules.game import Game

_DEEPEST_LOOK = 6
_MISSING = object()


class Fault(NamedTuple):
    """What is wrong and how to mend it, and where."""

    message: str
    location: Location | None


def refuse(faults: Iterator[Fault]) -> None:
    """Raise the first of them, if there are any."""
    for message, location in faults:
        raise RuleError(f"{location}: {message}" if location else message)


@dataclass(frozen=True)
class _Use:
    """One instruction of the rules, with the function that it belongs to."""

    function: FunctionType
    operation: str
    name: Any
    location: Location


class Surroundings:
    """Everything outside its fields that a game's methods and bots refer to."""

    def __init__(self, game: Game | type[Game], bots: list[Callable[..., Any]]) -> None:
        self._uses: list[_Use] = []
        self._reached: dict[str, tuple[object, Location | None]] = {}
        self._seen: set[int] = set()
        for each in (game if isinstance(game, type) else type(game), *bots):
            self._visit(each)
        self._before = {name: _picture(obj) for name, (obj, _) in self._reached.items()}

    def _visit(self, obj: object) -> None:
        obj = getattr(obj, "fget", None) or getattr(obj, "__func__", obj)
        if id(obj) in self._seen:
            return
        self._seen.add(id(obj))
        if inspect.isfunction(obj) and frames.is_designers(obj.__code__.co_filename):
            self._read(obj)
        elif inspect.isclass(obj) and not issubclass(obj, Enum):
            for cls in obj.__mro__:
                self._read_class(cls)
        if inspect.isfunction(wrapped := inspect.getattr_static(obj, "__wrapped__", None)):
            self._visit(wrapped)

    def _read_class(self, cls: type) -> None:
        if cls in Game.__mro__ or not (issubclass(cls, Game) or frames.is_designers_class(cls)):
            return
        self._reached[cls.__name__] = cls, None
        for name, member in vars(cls).items():
            if inspect.isroutine(member) or isinstance(member, property):
                self._visit(member)
            elif not name.startswith(("__", "_dw_")):
                self._reached[f"{cls.__name__}.{name}"] = member, None

    def _read(self, function: FunctionType) -> None:
        code = function.__code__
        start = Location(code.co_filename, code.co_firstlineno)
        self._reached[f"a default of {function.__name__}"] = function.__defaults__, start
        variables = inspect.getclosurevars(function).nonlocals if code.co_freevars else {}
        name, found = "", _MISSING
        for use in _uses(function, code):
            self._uses.append(use)
            if use.operation in ("LOAD_GLOBAL", "LOAD_DEREF"):
                names = variables if use.operation == "LOAD_DEREF" else function.__globals__
                name, found = use.name, names.get(use.name, _MISSING)
            elif use.operation in ("LOAD_ATTR", "LOAD_METHOD") and isinstance(found, ModuleType):
                name, found = f"{name}.{use.name}", getattr(found, use.name, _MISSING)
            else:
                found = _MISSING
            if found is not _MISSING:
                self._reached.setdefault(name, (found, use.location))
                self._visit(found)

    def line_of(self, name: str, *operations: str) -> Location | None:
        """The first line that does one of these operations on an attribute or variable."""
        wanted = name.rpartition(".")[2]
        lines = (u.location for u in self._uses if u.name == wanted and u.operation in operations)
        return next(lines, None)

    def has_choices(self) -> bool:
        """Whether any line calls `choose`."""
        return self.line_of("choose", "LOAD_METHOD", "LOAD_ATTR") is not None

    def has_secrets(self, game: Game) -> bool:
        """Whether it has a secret field, or any line that rolls in secret."""
        return game._dw_schema.has_secret_fields or bool(self._secret_rolls())

    def _secret_rolls(self) -> list[Location]:
        """The lines that give `seen_by`."""
        uses = (use for use in self._uses if use.operation in ("KW_NAMES", "LOAD_CONST"))
        return [use.location for use in uses if use.name == "seen_by"]

    def _place(self, name: str) -> Location | None:
        return self._reached[name][1] or self.line_of(name, "STORE_ATTR", "LOAD_ATTR")

    def chance(self) -> Iterator[Fault]:
        """Each use of `random` and the like."""
        found = [
            (n, self._place(n)) for n, (obj, _) in self._reached.items() if frames.is_chance(obj)
        ]
        found += [
            (use.name, use.location)
            for use in self._uses
            if use.operation == "IMPORT_NAME" and frames.is_chance(ModuleType(use.name))
        ]
        for name, location in found:
            message = f"{name} is chance from outside the game. {USE_ROLL}"
            yield Fault(message, location)

    def unguarded_secrets(self, game: Game) -> Iterator[Fault]:
        """Secret rolls in a game that has no secret field to keep them in."""
        if game._dw_schema.has_secret_fields:
            return
        for location in self._secret_rolls():
            message = (
                "This roll is secret, but no field is, so a bot can read wherever it is kept. "
                "Keep it in a field declared per_seat(..., secret=True)."
            )
            yield Fault(message, location)

    def changes(self) -> Iterator[Fault]:
        """Each outside variable that the rules assign, or that has changed since this was made."""
        changed: list[tuple[str, Location | None]] = [
            (use.name, use.location)
            for use in self._uses
            if use.operation == "STORE_GLOBAL"
            or (use.operation == "STORE_DEREF" and use.name in use.function.__code__.co_freevars)
        ]
        for name, (obj, _) in self._reached.items():
            if (now := _picture(obj)) != self._before[name] and not frames.is_chance(obj):
                if inspect.isclass(obj):
                    name = f"{name}.{min(dict(set(now) ^ set(self._before[name])))}"  # type: ignore[call-overload]
                    changed.append((name, self.line_of(name, "STORE_ATTR", "LOAD_ATTR")))
                else:
                    changed.append((name, self._place(name)))
        for name, location in changed:
            message = f"Play changes {name}, which carries over from game to game. {USE_A_FIELD}"
            yield Fault(message, location)


def _uses(function: FunctionType, code: CodeType) -> Iterator[_Use]:
    for instruction in dis.get_instructions(code):
        line = instruction.positions and instruction.positions.lineno
        location = Location(code.co_filename, line or code.co_firstlineno)
        if isinstance(instruction.argval, CodeType):
            yield from _uses(function, instruction.argval)
        elif instruction.opname == "KW_NAMES" or isinstance(instruction.argval, tuple):
            is_keywords = instruction.opname == "KW_NAMES"
            for name in code.co_consts[instruction.arg or 0] if is_keywords else instruction.argval:
                yield _Use(function, instruction.opname, name, location)
        elif instruction.opname != "EXTENDED_ARG":
            yield _Use(function, instruction.opname, instruction.argval, location)


def _picture(obj: Any, depth: int = 0) -> Hashable:
    """Something equal to an earlier picture unless the object, or one within it, has changed."""
    if isinstance(obj, int | float | str | bytes | bytearray | itertools.count):
        return repr(obj)
    if depth > _DEEPEST_LOOK or isinstance(obj, ModuleType | Enum):
        return None
    if isinstance(obj, dict):
        return tuple(_picture(pair, depth + 1) for pair in obj.items())
    if isinstance(obj, list | tuple | set | deque):
        return tuple(_picture(item, depth + 1) for item in obj)
    if hasattr(obj, "tobytes") and not inspect.isclass(obj):
        return bytes(obj.tobytes())
    if inspect.isclass(obj) and (depth or issubclass(obj, Enum)):
        return None
    is_own = inspect.isclass(obj) or isinstance(obj, SimpleNamespace | FunctionType)
    if not is_own and not frames.is_designers_class(type(obj)):
        return None  # a logger, say, whose caches are its own affair
    attributes = getattr(obj, "__dict__", {})
    return tuple(
        (name, _picture(value, depth + 1))
        for name, value in attributes.items()
        if not name.startswith(("__", "_dw_", "_abc_"))
    )
