"""Pacing Python's cycle collector, in our own processes and during a search."""

import contextlib
import gc
from collections.abc import Iterator


@contextlib.contextmanager
def rare_collections(growth: int = 20_000) -> Iterator[None]:
    """Collects only once there are `growth` more objects than at the last collection.

    At the default, one step of a crowd starts a collection, though its messages need none.
    """
    thresholds = gc.get_threshold()
    gc.set_threshold(growth)
    try:
        yield
    finally:
        gc.set_threshold(*thresholds)
