"""Write files so that a reader, or a crash, never finds half of one."""

import contextlib
import os
import secrets
import shutil
import stat
from pathlib import Path

from dicewright.errors import InputError


def write_atomically(path: Path, content: bytes) -> None:
    """Replace `path` with `content` in one step."""
    temporary = path.with_name(f".{secrets.token_hex(8)}.tmp")
    try:
        with temporary.open("xb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        with contextlib.suppress(FileNotFoundError):
            shutil.copymode(path, temporary)
        temporary.replace(path)
    finally:
        temporary.unlink(missing_ok=True)


def require_writable(path: Path) -> None:
    """Refuse a place for a result, before the work of making it."""
    try:
        target = path.expanduser().resolve()
        if target.suffix.lower() == ".py":
            problem = "a .py file may hold someone's rules. Choose another name"
        elif target.is_dir():
            problem = "it is a folder. Name a file in it"
        elif target.exists() and not target.is_file():
            problem = "it is not an ordinary file. Choose another name"
        elif target.exists() and not target.stat().st_mode & stat.S_IWUSR:
            problem = "it is read-only. Choose another name"
        elif not target.parent.is_dir():
            problem = f"there is no folder {path.parent}. Make it, or choose another"
        elif not os.access(target.parent, os.W_OK | os.X_OK):
            problem = "its folder is not yours to write in. Choose another"
        else:
            return
    except (OSError, RuntimeError, ValueError) as error:
        problem = getattr(error, "strerror", None) or str(error)
    raise InputError(f"Cannot write {path}: {problem}.")


def save(path: Path, content: bytes) -> None:
    """Write a file that a user asked for. A link keeps pointing at it."""
    try:
        write_atomically(path.expanduser().resolve(), content)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from None
