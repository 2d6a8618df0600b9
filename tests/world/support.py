"""Small worlds to put bodies in."""

from portalspace.world.geometry import NoGeometry
from portalspace.world.position import Position
from portalspace.world.terrain import LAND, Landblock
from portalspace.world.vectors import Vec3

HOME = 0xA9B4
ROOM = 0xA9B40100


def at(x, y, z=0.0):
    return Position(HOME << 16 | 1, Vec3(x, y, z)).normalised()


class Island(NoGeometry):
    """One landblock, shaped by a function of its own x and y."""

    has_terrain = True

    def __init__(self, height=lambda x, y: 0.0, word=LAND):
        heights = tuple(height(24 * i, 24 * j) for i in range(9) for j in range(9))
        self._landblock = Landblock(HOME, heights, (word,) * 81)

    def terrain(self, landblock):
        return self._landblock if landblock == HOME else None
