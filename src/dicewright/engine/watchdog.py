"""Stop an interpreted turn that never returns."""

import ctypes
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from dicewright.errors import EndlessTurnError
from dicewright.rules.game import Game

# Processor time, not clock time, so that pausing in a debugger is not an endless turn.
PATIENCE_SECONDS = 5.0
_LOOK_EVERY = 0.05


@contextmanager
def watching(game: Game) -> Iterator[None]:
    """Raise EndlessTurnError in this thread, at the line it has reached, if `game` is stuck.

    Counting lines with a trace function would be exact, but it triples the cost of every game.
    """
    player = ctypes.c_ulong(threading.get_ident())
    finished = threading.Event()

    def watch() -> None:
        step, since = None, time.process_time()
        while not finished.wait(_LOOK_EVERY):
            if (now := game.__dict__.get("_dw_steps")) != step:
                step, since = now, time.process_time()
            elif time.process_time() - since > PATIENCE_SECONDS:
                since = time.process_time()
                error = ctypes.py_object(EndlessTurnError)
                ctypes.pythonapi.PyThreadState_SetAsyncExc(player, error)

    threading.Thread(target=watch, daemon=True).start()
    try:
        yield
    finally:
        finished.set()
