"""The counters by which a client orders the updates of one thing."""

from typing import Literal

Stamp = Literal[
    "position", "movement", "state", "vector", "teleport", "control", "force", "looks", "action"
]


class Stamps(dict[Stamp, int]):
    def __missing__(self, name: Stamp) -> int:
        return 0

    def advance(self, name: Stamp) -> int:
        self[name] = self[name] + 1 & 0xFFFF
        return self[name]
