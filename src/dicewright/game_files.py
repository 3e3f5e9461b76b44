"""Load the games in a user's Python file."""

import codecs
import contextlib
import hashlib
import importlib.util
import inspect
import io
import linecache
import os
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType

from dicewright import frames, spelling
from dicewright.errors import InputError, Location, describe
from dicewright.rules.game import Game

LARGEST_FILE = 10_000_000


def games_in(name: str) -> dict[str, type[Game]]:
    """The playable games that a file defines, by class name; failing those, any it imports."""
    module = _module(Path(os.path.expanduser(name)))
    classes = {
        cls.__name__: cls
        for cls in vars(module).values()
        if inspect.isclass(cls) and issubclass(cls, Game) and cls is not Game
    }
    own = {each: cls for each, cls in classes.items() if cls.__module__ == module.__name__}
    playable = {each: cls for each, cls in own.items() if cls._dw_schema.defines("turn")}
    if not classes:
        raise InputError(
            f"{name} holds no game: no class in it inherits from dicewright.Game. "
            "`dicewright new my_game.py` writes one to start from."
        )
    return playable or own or classes


def texts_behind(cls: type) -> list[str]:
    """The game's file that a class was loaded from, if any, and the files that it imported."""
    found = (each for each in _loaded.values() if each.module.__name__ == cls.__module__)
    return next((list(each.texts.values()) for each in found), [])


def _read(path: Path) -> str:
    try:
        with path.open("rb") as file:
            content = file.read(LARGEST_FILE + 1)
    except FileNotFoundError:
        nearest = spelling.nearest(path.name, [each.name for each in path.parent.glob("*.py")])
        repair = f"Did you mean {path.with_name(nearest)}?" if nearest else "Check the path."
        raise InputError(f"There is no file {path}. {repair}") from None
    except (OSError, ValueError) as error:
        raise InputError(f"Cannot read {path}: {getattr(error, 'strerror', error)}.") from None
    if len(content) > LARGEST_FILE:
        raise InputError(f"{path} is over {LARGEST_FILE:,} bytes, too large for a game's rules.")
    try:
        if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
            return io.StringIO(content.decode("utf-16"), newline=None).read()
        return importlib.util.decode_source(content)
    except (SyntaxError, UnicodeError):
        raise InputError(f"{path} is not UTF-8 text. Save it again as UTF-8.") from None


@dataclass(frozen=True)
class _Loaded:
    """A file that has run, and the text of each file that went into it."""

    module: ModuleType
    texts: dict[Path, str]


_loaded: dict[tuple[str, Path], _Loaded] = {}  # so that two variants of one file share a class


def _module(path: Path) -> ModuleType:
    text, key = _read(path), (str(path), path.resolve())
    known = _loaded.get(key)
    if known is None or any(not f.exists() or _read(f) != old for f, old in known.texts.items()):
        known = _loaded[key] = _run(*key, text)
    return known.module


def _run(name: str, resolved: Path, text: str) -> _Loaded:
    module = ModuleType(f"game_{hashlib.sha256(f'{resolved}{text}'.encode()).hexdigest()[:12]}")
    module.__file__ = name
    sys.modules[module.__name__] = module
    # The compiler must read the very text that ran, whatever happens to the file later.
    linecache.cache[name] = (len(text), None, io.StringIO(text).readlines(), name)
    with _importing_from(resolved.parent) as helpers:
        try:
            exec(compile(text, name, "exec", dont_inherit=True), vars(module))
        except (Exception, SystemExit) as error:
            raise _broken(name, error) from error
    return _Loaded(module, {resolved: text} | {file: _read(file) for file in helpers})


@contextlib.contextmanager
def _importing_from(folder: Path) -> Iterator[list[Path]]:
    """Let a game import the files beside it, and keep those from other games, which may have
    their own of the same name. Afterwards the list yielded holds the files imported."""
    helpers: list[Path] = []
    before, caching = set(sys.modules), sys.dont_write_bytecode
    sys.path.insert(0, str(folder))
    sys.dont_write_bytecode = True  # Python's own cache can miss an edit made within a second
    importlib.invalidate_caches()
    try:
        yield helpers
    finally:
        sys.dont_write_bytecode = caching
        with contextlib.suppress(ValueError):
            sys.path.remove(str(folder))
        for name in sorted(set(sys.modules) - before):
            top = name.partition(".")[0]
            file = Path(getattr(sys.modules[name], "__file__", None) or "")
            is_beside = file == folder / f"{top}.py" or folder / top in file.parents
            if is_beside and file.suffix == ".py" and top != "dicewright":
                helpers.append(file)
                del sys.modules[name]


def _broken(name: str, error: BaseException) -> InputError:
    if isinstance(error, SyntaxError) and error.lineno:
        place, reason = Location(error.filename or name, error.lineno), f"SyntaxError: {error.msg}"
    elif lines := frames.rules_frames(error):
        place, reason = lines[-1], describe(error)
    else:
        return InputError(f"{name} does not load: {describe(error)}")
    line = linecache.getline(place.file, place.line).strip()
    return InputError(f"{place}: {reason}" + (f"\n    {line}" if line else ""))
