"""How much memory solving may take."""

import contextlib
import os
import re
from pathlib import Path

from dicewright.errors import InputError

_SHARE = 3
_LEAST = 10**7
_CONTAINER_LIMITS = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")
_SIZE = re.compile(r"\s*(\d[\d_]*(?:\.\d+)?)\s*([kmgt])(i?)b?\s*", re.IGNORECASE)


def default_memory() -> int:
    """DICEWRIGHT_MEMORY; or a third of the machine's memory, or of its container's."""
    if chosen := os.environ.get("DICEWRIGHT_MEMORY"):
        return read_memory(chosen, "DICEWRIGHT_MEMORY")
    import psutil  # which only solving needs

    sizes = [int(psutil.virtual_memory().total)]
    for file in _CONTAINER_LIMITS:
        with contextlib.suppress(OSError, ValueError):
            sizes.append(int(Path(file).read_text()))
    return min(sizes) // _SHARE


def read_memory(given: object, name: str = "memory") -> int:
    """Bytes, from `2GB`, `500 MiB` or a whole number."""
    size = given if type(given) is int else 0
    if isinstance(given, str) and (found := _SIZE.fullmatch(given)):
        unit = (1024 if found[3] else 1000) ** ("kmgt".index(found[2].lower()) + 1)
        size = int(min(float(found[1].replace("_", "")), 1e12) * unit)
    if size < _LEAST:
        raise InputError(
            f"{name} must be a size of at least {spell_memory(_LEAST)}, such as 500MB or 4GB, "
            f"not {given!r}."
        )
    return size


def spell_memory(size: int) -> str:
    """`7.8 GB`, `500 MB`."""
    return f"{size / 1e9:,.1f} GB" if size >= 10**9 else f"{size / 1e6:,.0f} MB"
