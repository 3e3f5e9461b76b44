"""Which rules something stored was made for.

A built-in game is known by its name and `RULES_VERSION`, so that tidying it invalidates nothing.
Any other is known by a fingerprint of its code, without comments, layout, annotations, bots or the
hooks that show it to people.
"""

import ast
import contextlib
import dataclasses
import dis
import functools
import hashlib
import importlib.util
import inspect
import warnings
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from enum import Enum
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

from dicewright import frames, spelling
from dicewright.engine.lowering.problems import UnsupportedError
from dicewright.engine.lowering.source import Source
from dicewright.rules.die import Die
from dicewright.rules.game import Game

_BUILT_IN = "dicewright.games."
_NOT_RULES = ("annotation", "returns", "type_comment", "type_params", "kind", "ctx")
_WRAPPED = ("fget", "__wrapped__", "__func__", "__self__", "func", "args", "keywords")
_MACHINERY = ("__", "_dw_", "_abc_", "_field", "_make", "_replace", "_asdict")


@dataclass(frozen=True)
class Identity:
    """`rules` is "version 1" or the like for a built-in game, and otherwise the fingerprint."""

    game: str
    options: Mapping[str, int | float | str]
    rules: str

    @classmethod
    def of(cls, game: Game) -> "Identity":
        """The game as it is now."""
        options = {name: spelling.plain(value) for name, value in game._dw_options.items()}
        return cls(game._dw_schema.name, options, _version(type(game)) or fingerprint(game))

    def objection(self, game: Game) -> str | None:
        """How the game differs from the one that this was made for, to follow "made for"."""
        now = Identity.of(game)
        if now.game != self.game:
            return f"the game {self.game}, not {now.game}"
        # An option that was added later changes nothing while it has its default.
        usual = {name: spelling.plain(o.default) for name, o in game._dw_schema.options.items()}
        then = usual | dict(self.options)
        if names := [name for name, value in now.options.items() if then[name] != value]:
            before, after = (
                ",".join(f"{name}={spelling.spell(values[name])}" for name in names)
                for values in (then, now.options)
            )
            return f"{self.game} with {before}, not {after}"
        return None if now.rules == self.rules else f"another version of the rules of {self.game}"


def fingerprint(game: Game) -> str:
    """Changes with the game's fields and methods, and with whatever of the designer's they use."""
    reader = _Reader()
    return _hashed([_fields(game, reader), reader.picture(type(game))])


def first_values(game: Game) -> str:
    """The only part of the fingerprint that options can change."""
    return _hashed(_fields(game, _Reader()))


def of_function(function: Callable[..., Any]) -> str:
    """The fingerprint of a strategy."""
    return _hashed(_Reader().picture(function))


def of_text(source: str) -> str:
    """The fingerprint of a whole file, but for its comments and layout."""
    with warnings.catch_warnings(action="ignore"):
        return _hashed("".join(_spelt(ast.parse(source))))


@functools.cache
def of_dicewright(*parts: str) -> str:
    """Changes with Dicewright's own code: all of it, or that in the folders named."""
    package = Path(__file__).parent
    files = (file for part in parts or ["."] for file in (package / part).rglob("*.py"))
    return _hashed([file.read_text("utf-8") for file in sorted(files, key=Path.as_posix)])


def _hashed(picture: object) -> str:
    return hashlib.sha256(ascii(picture).encode()).hexdigest()[:32]


def _fields(game: Game, reader: "_Reader") -> object:
    return [
        (name, str(field.kinds), field.secret, reader.picture(field.first_value(game._dw_options)))
        for name, field in sorted(game._dw_schema.fields.items())
    ]


def _version(cls: type) -> str | None:
    is_built_in = cls.__module__.startswith(_BUILT_IN) and "RULES_VERSION" in vars(cls)
    return f"version {vars(cls)['RULES_VERSION']}" if is_built_in else None


class _Reader:
    """Turns objects into nested lists of plain values, which every process spells alike."""

    def __init__(self) -> None:
        self._met: dict[int, tuple[object, object]] = {}  # each object, and what it is called
        self._names: set[str] = set()

    def picture(self, obj: Any) -> object:
        if isinstance(obj, Enum):
            return [self.picture(type(obj)), obj.name]
        if isinstance(obj, int | float | str | bytes | range | None):
            return obj
        if isinstance(obj, set | frozenset):
            return sorted(ascii(_Reader().picture(item)) for item in obj)
        if isinstance(obj, tuple):
            return [self.picture(type(obj)), *map(self.picture, obj)]
        if id(obj) in self._met:
            return self._met[id(obj)][1]
        name = getattr(obj, "__name__", None)
        is_telling = isinstance(name, str) and name not in self._names
        self._met[id(obj)] = obj, name if is_telling else ("again", len(self._met))
        self._names.add(str(name))
        return [self.picture(part) for part in self._parts(obj)]

    def _parts(self, obj: Any) -> Iterator[object]:
        if isinstance(obj, list | dict):
            yield from obj.items() if isinstance(obj, dict) else obj
        elif isinstance(obj, type):
            yield from _of_class(obj)
        elif inspect.isfunction(obj) and frames.is_own(obj.__code__.co_filename):
            yield from _of_function(obj)
        elif isinstance(obj, ModuleType):
            yield obj.__name__
        elif inner := [name for name in _WRAPPED if hasattr(obj, name)]:
            yield from (getattr(obj, "__name__", ""), *(getattr(obj, name) for name in inner))
        elif hasattr(obj, "tobytes"):
            yield obj.tobytes(), getattr(obj, "shape", ())
        elif inspect.isroutine(obj) or inspect.isdatadescriptor(obj):
            yield getattr(obj, "__name__", "")
        else:
            yield from (type(obj), _state(obj))


def _state(obj: Any) -> object:
    """What copying an object would take from it, unless it is a library's own affair."""
    if isinstance(obj, Die):
        return obj.faces
    try:
        recipe = obj.__reduce_ex__(4)
    except Exception:
        return None
    if isinstance(recipe, str):
        return recipe
    return [list(part) if isinstance(part, Iterator) else part for part in recipe[1:]]


def _is_own_class(cls: type) -> bool:
    return frames.is_designers_class(cls) and not cls.__module__.startswith(_BUILT_IN)


def _of_class(cls: type) -> Iterator[object]:
    yield from (cls.__name__, getattr(cls, "_fields", ()), getattr(cls, "_field_defaults", {}))
    if issubclass(cls, Enum):
        yield [(member.name, member.value, *_own_data(member)) for member in cls]
    if dataclasses.is_dataclass(cls) and _is_own_class(cls):
        for each in dataclasses.fields(cls):
            defaults = each.default, each.default_factory
            yield each.name, [one for one in defaults if one is not dataclasses.MISSING]
    schema = getattr(cls, "_dw_schema", None)
    for option in schema.options.values() if schema else ():
        if isinstance(option.default, Enum) and _is_own_class(type(option.default)):
            yield type(option.default)
    declared = {*schema.options, *schema.fields} if schema else {*getattr(cls, "_fields", ())}
    table_hooks = list(schema.table_hooks.values()) if schema else []
    for owner in cls.__mro__:
        if version := _version(owner):
            yield owner.__name__, version
        elif _is_own_class(owner):
            for name, member in sorted(vars(owner).items()):
                is_machinery = name.startswith(_MACHINERY) or issubclass(cls, Enum)
                function = getattr(member, "fget", None) or getattr(member, "__func__", member)
                is_code = inspect.isfunction(function) and _is_written(function)
                is_shown = is_code and function in table_hooks
                if name not in declared and (is_code or not is_machinery) and not is_shown:
                    yield name, member


def _own_data(member: Enum) -> list[object]:
    """What an enum's `__new__` or `__init__` has given a member."""
    return [(name, value) for name, value in sorted(vars(member).items()) if name[-1] != "_"]


def _is_written(function: FunctionType) -> bool:
    """Not by Python, whose helpers for dataclasses and annotations differ between versions."""
    file = function.__code__.co_filename
    return frames.is_own(file) and file != "<string>" and function.__name__ != "__annotate__"


def _of_function(function: FunctionType) -> Iterator[object]:
    """A function with no source goes by its bytecode, which another Python may change."""
    codes = list(_codes(function.__code__))
    try:
        yield "".join(_spelt(Source(function).node))
    except UnsupportedError:
        for code in codes:
            yield code.co_code, code.co_names, [c for c in code.co_consts if c not in codes]
    yield function.__defaults__, function.__kwdefaults__
    names = sorted({name for code in codes for name in code.co_names})
    loaded = _operands(codes, "LOAD_GLOBAL")
    used = [(n, function.__globals__[n]) for n in loaded if n in function.__globals__]
    modules: set[int] = set()
    for _, obj in used:  # which grows on the way
        if isinstance(obj, ModuleType) and id(obj) not in modules:
            modules.add(id(obj))
            if frames.is_own(getattr(obj, "__file__", None) or __file__):
                used += [(n, vars(obj)[n]) for n in names if n in vars(obj)]
    yield used
    yield from filter(None, map(_imported_text, _operands(codes, "IMPORT_NAME")))
    for name, cell in zip(function.__code__.co_freevars, function.__closure__ or (), strict=True):
        with contextlib.suppress(ValueError):  # an empty cell
            yield name, cell.cell_contents


def _codes(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _codes(constant)


def _operands(codes: list[CodeType], operation: str) -> list[str]:
    steps = (step for code in codes for step in dis.get_instructions(code))
    return sorted({step.argval for step in steps if step.opname == operation})


def _imported_text(module: str) -> str | None:
    """For a designer's module that a function imports only when it runs."""
    with contextlib.suppress(ImportError, ValueError, OSError, SyntaxError):
        spec = importlib.util.find_spec(module)
        if spec and (file := spec.origin) and file.endswith(".py") and frames.is_own(file):
            return of_text(importlib.util.decode_source(Path(file).read_bytes()))
    return None


def _spelt(node: object) -> Iterator[str]:
    """Like `ast.dump`, but alike from one Python to the next."""
    if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
        return  # a docstring
    if isinstance(node, ast.AnnAssign) and node.value:
        node = ast.Assign([node.target], node.value)
    if isinstance(node, ast.AST):
        yield f"{type(node).__name__}("
        for name, value in ast.iter_fields(node):
            if name not in _NOT_RULES and value not in (None, []):
                yield from (f" {name}=", *_spelt(value))
        yield ")"
    elif isinstance(node, list):
        yield from (part for item in node for part in _spelt(item))
    else:
        yield f"{node!a},"
