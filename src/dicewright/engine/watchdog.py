"""Stop an interpreted turn that never returns."""

import ctypes
import functools
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from dicewright.errors import EndlessTurnError
from dicewright.rules.game import Game

# The playing thread's processor time, so that a pause in a debugger is not an endless turn.
PATIENCE_SECONDS = 5.0
_LOOK_EVERY = 0.05


class _Overrun(BaseException):
    """Not an Exception, so that an `except Exception` in the rules lets it through."""


@contextmanager
def watching(game: Game) -> Iterator[None]:
    """Raise EndlessTurnError in this thread, at the line it has reached, if `game` is stuck.

    Counting lines with a trace function would be exact, but would slow every game down.
    """
    player, finished = threading.get_ident(), threading.Event()
    clock = time.process_time
    if hasattr(time, "pthread_getcpuclockid"):
        clock = functools.partial(time.clock_gettime, time.pthread_getcpuclockid(player))

    def watch(since: float) -> None:
        step = None
        while not finished.wait(_LOOK_EVERY):
            if (now := game.__dict__.get("_dw_steps")) != step:
                step, since = now, clock()
            elif clock() - since > PATIENCE_SECONDS:
                since = clock()
                error = ctypes.py_object(_Overrun)
                ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(player), error)

    watcher = threading.Thread(target=watch, args=(clock(),), daemon=True)
    watcher.start()
    try:
        yield
    except _Overrun as overrun:
        raise EndlessTurnError().with_traceback(overrun.__traceback__) from None
    finally:
        finished.set()
        watcher.join()
