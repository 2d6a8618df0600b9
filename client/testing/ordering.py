"""The two orders that a seed decides: of trio's tasks, and of the actors' messages."""

import contextlib
import itertools
import random
from collections.abc import Iterator
from typing import Any

import trio._core._run

from portalspace.runtime import TrioDispatcher
from portalspace.runtime.manual import BATCH
from portalspace.testing.deviations import Deviations

_REACH = 8
"""How many waiting messages one can overtake."""


@contextlib.contextmanager
def repeatable_tasks(seed: int) -> Iterator[None]:
    """The only use of trio's private switch. It also seeds `random`, which bots tend to use."""
    scheduler: Any = trio._core._run
    before = scheduler._ALLOW_DETERMINISTIC_SCHEDULING, scheduler._r.getstate(), random.getstate()
    scheduler._ALLOW_DETERMINISTIC_SCHEDULING = True
    scheduler._r.seed(seed)
    random.seed(seed)
    try:
        yield
    finally:
        scheduler._ALLOW_DETERMINISTIC_SCHEDULING = before[0]
        scheduler._r.setstate(before[1])
        random.setstate(before[2])


class ShufflingDispatcher(TrioDispatcher):
    """Keeps the one order that is promised, between a sender and a receiver, and no other."""

    def __init__(self, seed: int, deviations: Deviations | None = None) -> None:
        super().__init__()
        self._random, self._deviations = random.Random(seed), deviations

    def pump(self, limit: int = BATCH) -> bool:
        for timer in self._timers.pop_due(self.now()):
            self.fire(timer)
        queue = self._queue
        for _ in range(limit):
            if len(queue) > 1:
                pairs = [letter[:2] for letter in itertools.islice(queue, _REACH)]
                place = pairs.index(self._random.choice(pairs))
            elif queue:
                place = 0
            else:
                break
            if self._deviations is not None:
                place = self._deviations.choose(self._in_reach(), place)
            letter = queue[place]
            del queue[place]
            self.deliver(*letter)
        return bool(queue)

    def _in_reach(self) -> dict[int, str]:
        """By its place in the queue, the oldest message between each sender and receiver."""
        firsts: dict[object, tuple[int, str]] = {}
        for place, (sender, to, message) in enumerate(itertools.islice(self._queue, _REACH)):
            origin = sender.name if sender else "outside"
            words = f"{type(message).__name__} from {origin} to {to.name}"
            firsts.setdefault((sender, to), (place, words))
        return dict(firsts.values())
