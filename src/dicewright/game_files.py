"""Load the games in a user's Python file."""

import codecs
import contextlib
import functools
import hashlib
import importlib.util
import inspect
import io
import linecache
import sys
from pathlib import Path
from types import ModuleType

from dicewright import frames, spelling
from dicewright.errors import InputError, Location, describe
from dicewright.rules.game import Game

LARGEST_FILE = 10_000_000


def games_in(name: str) -> dict[str, type[Game]]:
    """The playable games that a file defines, by class name; failing those, any it imports."""
    path = Path(name).expanduser()
    module = _run(str(path), str(path.resolve()), _read(path))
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


@functools.lru_cache(maxsize=64)  # so that two variants of one file share one class
def _run(name: str, resolved: str, text: str) -> ModuleType:
    module = ModuleType(f"game_{hashlib.sha256((resolved + text).encode()).hexdigest()[:12]}")
    module.__file__ = name
    sys.modules[module.__name__] = module
    # The compiler must read the very text that ran, whatever happens to the file later.
    linecache.cache[name] = (len(text), None, io.StringIO(text).readlines(), name)
    folder = str(Path(resolved).parent)
    sys.path.append(folder)
    try:
        exec(compile(text, name, "exec", dont_inherit=True), vars(module))
    except (Exception, SystemExit) as error:
        raise _broken(name, error) from error
    finally:
        with contextlib.suppress(ValueError):
            sys.path.remove(folder)
    return module


def _broken(name: str, error: BaseException) -> InputError:
    if isinstance(error, SyntaxError) and error.lineno:
        place, reason = Location(error.filename or name, error.lineno), f"SyntaxError: {error.msg}"
    elif lines := [each for each in frames.rules_frames(error) if each.file == name]:
        place, reason = lines[-1], describe(error)
    else:
        return InputError(f"{name} does not load: {describe(error)}")
    line = linecache.getline(place.file, place.line).strip()
    return InputError(f"{place}: {reason}" + (f"\n    {line}" if line else ""))
