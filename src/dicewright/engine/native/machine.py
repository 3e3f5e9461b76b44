"""Compiled rules, and one thread's memory for running them."""

import functools
import threading
from collections.abc import Callable
from typing import Any

import numpy as np
import numpy.typing as npt

from dicewright.engine import memory
from dicewright.engine.lowering.problems import Problem, UnsupportedError
from dicewright.engine.lowering.program import Program
from dicewright.engine.lowering.types import FLOAT, Buffer
from dicewright.engine.native import cache, loader

_BUILDING = threading.Lock()


def load(program: Program, on_compile: Callable[[], object] = lambda: None) -> loader.Entry:
    """A program's machine code: from the cache, or else compiled now, after `on_compile`."""
    name = cache.key(program.source)
    with _BUILDING:
        object_code = cache.read(name)
        if object_code is None:
            on_compile()
            object_code = _build(program.source)
            cache.write(name, object_code)
        return loader.Entry(object_code, program.arguments)


@functools.lru_cache(maxsize=32)  # so that a cache which cannot be written costs time only once
def _build(source: str) -> bytes:
    from dicewright.engine.native import build  # Importing Numba takes longer than a cached run.

    try:
        return build.build(source)
    except SyntaxError as error:
        raise UnsupportedError("code nested this deeply", "Split it into methods.") from error


class Machine:
    """One thread's copy of a program's memory."""

    def __init__(self, program: Program, entry: loader.Entry) -> None:
        self._program, self._entry = program, entry
        image = np.frombuffer(program.layout.image.words, np.int64)
        whole = np.zeros(max(len(image), memory.LEAST_IMAGE) - memory.FIRST_HEADER, np.int64)
        self._words = whole[-memory.FIRST_HEADER :]
        self._words[: len(image)] = image
        self._address = self._words.ctypes.data

    def call(self, *arguments: int) -> Problem | None:
        """Run the lowered method. Returns why it stopped early, if it did."""
        self._words[memory.CALL_DEPTH] = 0
        if self._entry(self._address, *arguments) != loader.STOPPED:
            return None
        return self._program.sites[int(self._words[memory.SITE])]

    def stop(self) -> None:
        """From any thread: make this call, and all later ones, stop at their next turn."""
        self._words[memory.STOP] = 1

    def attribute(self, owner: object, name: str) -> Any:
        """An engine object's attribute as compiled code left it. An array is a live view."""
        layout = self._program.layout
        of, at = layout.attribute(owner, name).read(), layout.address(owner, name)
        words = self._words[at : at + of.width].tolist()
        if isinstance(of, Buffer):
            view: npt.NDArray[Any] = self._words[words[0] : words[0] + words[1]]
            return view.view(np.float64) if of.item == FLOAT else view
        return layout.image.decode(of, words)

    def fields(self) -> dict[str, Any]:
        """The game's fields as compiled code left them."""
        layout = self._program.layout
        return {field.name: layout.read_field(field, self._words) for field in layout.fields}  # type: ignore[arg-type]
