"""The move that a body means to make in one step, before the world has its say."""

import math
from typing import NamedTuple

from portalspace.world.vectors import ZERO, Vec3

Rates = tuple[float, float, float]
"""Metres a second to the right, metres a second ahead, and degrees a second clockwise."""

NO_RATES: Rates = (0.0, 0.0, 0.0)


class Stride(NamedTuple):
    """`offset` is in the world's axes. A `guided` stride follows the server's heights."""

    offset: Vec3
    heading: float
    guided: bool = False

    @classmethod
    def at(cls, rates: Rates, heading: float, scale: float, seconds: float) -> "Stride":
        """What a body facing `heading` does by itself."""
        right, ahead, clockwise = rates
        offset = ZERO
        if right or ahead:
            angle, length = math.radians(heading), seconds * scale
            sin, cos = math.sin(angle) * length, math.cos(angle) * length
            offset = Vec3(ahead * sin + right * cos, ahead * cos - right * sin)
        return cls(offset, (heading + clockwise * seconds) % 360)
