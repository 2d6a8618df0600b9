"""What an action has heard since its latest request."""

import itertools
from collections import defaultdict, deque
from typing import Any, NamedTuple, TypeVar

T = TypeVar("T")

HEARD_LIMIT = 512
"""An action remembers the latest so many messages or events of each type."""


class Heard(NamedTuple):
    change: Any
    number: int
    """Its place among everything that the action has heard."""
    time: float
    at_once: bool
    """Whether the server sent it while it was reading the request."""


class History:
    def __init__(self) -> None:
        self._numbers = itertools.count()
        self._by_type: dict[type, deque[Heard]] = defaultdict(lambda: deque(maxlen=HEARD_LIMIT))

    def add(self, change: object, time: float, at_once: bool) -> None:
        self._by_type[type(change)].append(Heard(change, next(self._numbers), time, at_once))

    def of(self, *kinds: type) -> list[Heard]:
        """Those of exactly these types, in the order of their arrival."""
        found = [each for kind in kinds for each in self._by_type.get(kind, ())]
        return sorted(found, key=lambda each: each.number)
