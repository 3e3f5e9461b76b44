"""Lower everything that one method of an engine object can reach."""

import inspect
import sys
import threading
from dataclasses import dataclass, replace
from typing import Any

from dicewright.engine.lowering import calls, functions, numbers
from dicewright.engine.lowering.code import Unreachable, whole
from dicewright.engine.lowering.contents import Contents
from dicewright.engine.lowering.context import Context, Function, Notes
from dicewright.engine.lowering.image import Image
from dicewright.engine.lowering.layout import Layout
from dicewright.engine.lowering.problems import Problem, UnsupportedError
from dicewright.engine.lowering.types import INT, Cell, Inference
from dicewright.rules.game import Game

_LOWERING = threading.Lock()  # since all threads share the limit on recursion
_MOST_PASSES = 40
_EXTRA_FRAMES = 4000  # lowering recurses some forty frames for each call in the rules


@dataclass(frozen=True)
class Program:
    """Source over words, and the memory that it expects.

    The source's last function takes the memory and the method's arguments.
    """

    source: str
    arguments: int
    sites: tuple[Problem, ...]
    contents: Contents
    _layout: Layout
    _owner: object

    def refilled(self, owner: object) -> "Program":
        """The same code, for the same method of another object. Raises MisfitError."""
        return replace(self, contents=Contents(self._layout, self._owner, owner))


def lower(method: Any, game: Game | None) -> Program:
    """Lower a bound method that takes and returns ints. Raises UnsupportedError."""
    with _LOWERING:
        return _lower(method, game)


def _lower(method: Any, game: Game | None) -> Program:
    image, inference = Image(game), Inference()
    cx = Context(image, inference, Layout(image, inference, game))
    count = len(inspect.signature(method).parameters)
    limit = sys.getrecursionlimit()
    sys.setrecursionlimit(limit + _EXTRA_FRAMES)
    try:
        for _ in range(_MOST_PASSES):
            cx.begin_pass()
            _lower_entry(cx, method, count)
            if not inference.stale:
                text = functions.text(cx.finished)
                owner = method.__self__
                contents = Contents(cx.layout, owner, owner)
                return Program(text, count, tuple(cx.sites), contents, cx.layout, owner)
    except RecursionError:
        pass
    finally:
        sys.setrecursionlimit(limit)
    raise UnsupportedError("nesting this deep, or a list put inside itself,", "Keep it flatter.")


def _lower_entry(cx: Context, method: Any, count: int) -> None:
    result = Cell(cx.inference)
    result.widen(INT)
    entry = Function("run", None, (), Notes(), result, parameters=[f"a{n}" for n in range(count)])
    cx.stack.append(entry)
    try:
        value = calls.call_python(cx, method, *map(whole, entry.parameters))
        cx.code.line(f"return {numbers.index(cx, value)}")
    except Unreachable:
        pass
    cx.finished.append(entry)
