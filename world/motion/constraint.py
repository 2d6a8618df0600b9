"""Limits how far the local player can go from the last position that the server confirmed."""

import math

from portalspace.world.position import Position
from portalspace.world.vectors import Vec3

_OUTDOORS = (10.0, 50.0)
_INDOORS = (5.0, 20.0)
_NEARLY_ALL = 0.9


class Constraint:
    """Steps shrink from full, once `start` metres are used, to nothing at `limit`."""

    __slots__ = ("limit", "start", "used")

    def __init__(self) -> None:
        self.release()

    @property
    def is_full(self) -> bool:
        return self.used > _NEARLY_ALL * self.limit

    def anchor(self, confirmed: Position, actual: Position) -> None:
        self.start, self.limit = _INDOORS if actual.indoors else _OUTDOORS
        self.used = confirmed.distance_to(actual)

    def release(self) -> None:
        self.start = self.limit = math.inf
        self.used = 0.0

    def restrain(self, offset: Vec3, *, in_contact: bool) -> Vec3:
        if in_contact and self.used > self.start:
            return offset.scaled(max(self.limit - self.used, 0.0) / (self.limit - self.start))
        return offset
