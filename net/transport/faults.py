"""A seeded model of a bad network, one direction at a time."""

from collections.abc import Callable
from heapq import heappop, heappush
from random import Random
from typing import Generic, TypeVar

from attrs import field, frozen, validators

MAX_IN_FLIGHT = 65536

Label = TypeVar("Label")

_CHANCE = (validators.ge(0.0), validators.le(1.0))


@frozen(kw_only=True)
class Faults:
    """Chances per datagram, and times in seconds.

    Every datagram takes `delay`. A reordered one, or a duplicate, takes up to `jitter` more.
    Damage flips one bit.
    """

    loss: float = field(default=0.0, validator=_CHANCE)
    duplication: float = field(default=0.0, validator=_CHANCE)
    reordering: float = field(default=0.0, validator=_CHANCE)
    damage: float = field(default=0.0, validator=_CHANCE)
    delay: float = field(default=0.0, validator=validators.ge(0.0))
    jitter: float = field(default=0.15, validator=validators.ge(0.0))


@frozen
class Fate:
    """What befalls one datagram. The times are seconds beyond the link's own delay."""

    lost: bool = False
    late: float = field(default=0.0, validator=validators.ge(0.0))
    copy_late: float | None = None
    """`None` if it is not duplicated."""


_ON_TIME, _LOST = Fate(), Fate(lost=True)


class Link(Generic[Label]):
    """Carries datagrams one way, each with a label that only the caller understands.

    `faults` and `blackout` may be changed at any time. A full link drops, as a router does.
    """

    def __init__(self, faults: Faults, seed: int | str) -> None:
        self.faults = faults
        self.blackout = False
        self.referee: Callable[[bytes, Fate], Fate] | None = None
        """Sees each datagram with the fate that was drawn for it, and has the last word."""
        self.dropped = 0
        self._random = Random(seed)
        self._sent = 0
        self._in_flight: list[tuple[float, int, bytes, Label]] = []

    def send(self, data: bytes, label: Label, now: float) -> None:
        if self.blackout or len(self._in_flight) >= MAX_IN_FLIGHT:
            self.dropped += 1
            return
        faults, arriving, fate = self.faults, data, _LOST
        if not self._happens(faults.loss):
            if data and self._happens(faults.damage):
                arriving = self._flip_a_bit(data)
            late, copy_late = self._jitter(faults.reordering), self._jitter(faults.duplication)
            fate = _ON_TIME if late is copy_late is None else Fate(False, late or 0.0, copy_late)
        if self.referee is not None:
            fate = self.referee(data, fate)
        if fate.lost:
            self.dropped += 1
            return
        self._carry(arriving, label, now + faults.delay + fate.late)
        if fate.copy_late is not None:
            self._carry(arriving, label, now + faults.delay + fate.copy_late)

    def next_deadline(self) -> float | None:
        return self._in_flight[0][0] if self._in_flight else None

    def arrivals(self, now: float) -> list[tuple[bytes, Label]]:
        """Take everything that has arrived by now, in order."""
        arrived = []
        while self._in_flight and self._in_flight[0][0] <= now:
            arrived.append(heappop(self._in_flight)[2:])
        return arrived

    def _happens(self, chance: float) -> bool:
        return chance > 0 and self._random.random() < chance

    def _flip_a_bit(self, data: bytes) -> bytes:
        damaged = bytearray(data)
        damaged[self._random.randrange(len(data))] ^= 1 << self._random.randrange(8)
        return bytes(damaged)

    def _jitter(self, chance: float) -> float | None:
        return self._random.uniform(0, self.faults.jitter) if self._happens(chance) else None

    def _carry(self, data: bytes, label: Label, arrival: float) -> None:
        self._sent += 1
        heappush(self._in_flight, (arrival, self._sent, data, label))
