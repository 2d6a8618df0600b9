"""Ends a search whose time is up while the user's code is in a loop that never returns."""

import contextlib
import ctypes
import math
import threading
import time
from collections.abc import Iterator

from portalspace.runtime.search.run import pulse
from portalspace.runtime.search.violations import ScenarioError, describe

GRACE = 2.0
"""Past the deadline, a step that takes this many seconds is taken never to end."""


class _Stuck(BaseException):
    """Not an `Exception`, so that the code which is stuck does not catch it."""


@contextlib.contextmanager
def watchdog(deadline: float) -> Iterator[None]:
    if deadline == math.inf:
        yield
        return
    done, searcher = threading.Event(), threading.get_ident()

    def watch() -> None:
        last, wait = -1, min(deadline - time.monotonic(), threading.TIMEOUT_MAX)
        while not done.wait(wait):
            if last == pulse.beats:
                stuck = ctypes.py_object(_Stuck)
                ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(searcher), stuck)
                return
            last, wait = pulse.beats, GRACE

    thread = threading.Thread(target=watch, name="search watchdog", daemon=True)
    thread.start()
    try:
        yield
    except _Stuck as stuck:
        place = describe(stuck).partition(" at ")[2]
        raise ScenarioError(f"time ran out in a step that does not end, at {place}") from stuck
    finally:
        done.set()
        thread.join()
