"""The move that a body means to make in one step, before the ground has its say."""

from typing import NamedTuple

from portalspace.world.vectors import Vec3


class Stride(NamedTuple):
    """`offset` is in the world's axes. A `guided` stride follows the server's heights."""

    offset: Vec3
    heading: float
    guided: bool = False
