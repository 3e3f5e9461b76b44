"""Keep compiled rules on disk. A cache that is damaged or cannot be written costs only time."""

import contextlib
import functools
import hashlib
import os
from collections.abc import Callable
from pathlib import Path

import llvmlite
import platformdirs

from dicewright.engine import memory, vectors
from dicewright.engine.native import loader
from dicewright.files import write_atomically

MOST_ENTRIES = 1500
_SUFFIX = ".rules"


def folder() -> Path:
    """Where all that is cached is kept: DICEWRIGHT_CACHE, or the system's place for caches."""
    chosen = os.environ.get("DICEWRIGHT_CACHE")
    return Path(chosen) if chosen else platformdirs.user_cache_path("dicewright", appauthor=False)


def _entry(name: str) -> Path:
    """Compiled rules alone can be kept elsewhere, so that several caches share them."""
    return Path(os.environ.get("DICEWRIGHT_COMPILED") or folder()) / (name + _SUFFIX)


def key(source: str) -> str:
    """A name for what is compiled from a lowered source, on this processor with these tools.

    Constants are either spelt out in the source or supplied as data at every run, so an edit
    anywhere that changes the code also changes the key.
    """
    return hashlib.sha256(_toolchain() + source.encode()).hexdigest()


@functools.cache
def _toolchain() -> bytes:
    digest = hashlib.sha256(repr((llvmlite.__version__, loader.processor())).encode())
    for file in [
        *(Path(each.__file__ or "") for each in (memory, vectors)),
        *sorted(Path(__file__).parent.glob("*.py")),
    ]:
        digest.update(file.read_bytes())
    return digest.digest()


def _seal(name: str, code: bytes) -> bytes:
    return hashlib.sha256(name.encode() + code).digest()


def fetch(name: str, make: Callable[[], bytes]) -> bytes:
    """What is stored under a key; or else what `make` returns, which is then stored."""
    code = read(name)
    if code is None:
        write(name, code := make())
    return code


def read(name: str) -> bytes | None:
    """The code stored under a key, if it is there and whole."""
    path = _entry(name)
    try:
        stored = path.read_bytes()
    except OSError:
        return None
    seal, code = stored[:32], stored[32:]
    if seal != _seal(name, code):
        return None
    with contextlib.suppress(OSError):
        path.touch()
    return code


def write(name: str, code: bytes) -> None:
    """Store code under a key."""
    keep(_entry(name), _seal(name, code) + code, MOST_ENTRIES)


def keep(path: Path, content: bytes, most: int) -> None:
    """Write a file of the cache. Beyond `most` of its kind, drop those unused for longest."""
    with contextlib.suppress(OSError):
        folder().mkdir(mode=0o700, parents=True, exist_ok=True)
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        write_atomically(path, content)
        kind = path.parent.glob(f"*{path.suffix}")
        for old in sorted(kind, key=lambda each: each.stat().st_mtime)[:-most]:
            old.unlink()
