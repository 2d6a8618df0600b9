"""The three things that a sphere can hit: a polygon, an upright cylinder and a ball.

These are the innermost loops of every step and every planned route, so they work on bare floats.
"""

import itertools
import math
from collections.abc import Iterable
from typing import NamedTuple, TypeAlias

from portalspace.classes import frozen
from portalspace.world.cells import EPSILON
from portalspace.world.shapes import CylSphere, Polygon, Sphere
from portalspace.world.terrain import WALKABLE_NORMAL_Z
from portalspace.world.vectors import UP, Vec3

Contact: TypeAlias = tuple[float, float, float, float, float]
"""How deep a sphere is in a solid; the unit direction out; and how far it is out on the level."""

Rest: TypeAlias = tuple[float, float, float, float, Vec3]
"""How a sphere rests on a floor: the height of its centre when it touches, and when it stands;
how far east and north of the centre the floor begins; and the floor's normal.

The two heights differ over an edge, where a body stands level with the floor.
"""

# The sine of the steepest slope that can be stood on.
_WALKABLE_SPREAD = math.sqrt(1 - WALKABLE_NORMAL_Z**2)
_LEVEL = 1 - 1e-9
_TINY = 1e-9


class Box(NamedTuple):
    west: float
    east: float
    south: float
    north: float
    bottom: float
    top: float

    @classmethod
    def around(cls, points: Iterable[Vec3]) -> "Box":
        xs, ys, zs = zip(*points, strict=True)
        return cls(min(xs), max(xs), min(ys), max(ys), min(zs), max(zs))

    @classmethod
    def joining(cls, boxes: Iterable["Box"]) -> "Box":
        west, east, south, north, bottom, top = zip(*boxes, strict=True)
        return cls(min(west), max(east), min(south), max(north), min(bottom), max(top))

    def moved(self, offset: Vec3) -> "Box":
        (west, east, south, north, bottom, top), (x, y, z) = self, offset
        return Box(west + x, east + x, south + y, north + y, bottom + z, top + z)

    def grown(self, by: float) -> "Box":
        west, east, south, north, bottom, top = self
        return Box(west - by, east + by, south - by, north + by, bottom - by, top + by)

    def holds(self, point: Vec3) -> bool:
        return all(self[2 * axis] <= point[axis] <= self[2 * axis + 1] for axis in range(3))

    def meets(self, other: "Box") -> bool:
        return all(self[i] <= other[i + 1] and other[i] <= self[i + 1] for i in (0, 2, 4))


@frozen
class Bounded:
    """Something with a bounding box. Slots are read several times faster than a tuple's fields."""

    west: float
    east: float
    south: float
    north: float
    bottom: float
    top: float

    @property
    def box(self) -> Box:
        return Box(self.west, self.east, self.south, self.north, self.bottom, self.top)


@frozen
class Face(Bounded):
    """A polygon. It stops a sphere from either side, and is a floor from above if level enough."""

    normal: Vec3
    nx: float
    ny: float
    nz: float
    offset: float
    edges: tuple[tuple[float, ...], ...]
    """For each: its outward direction and offset, its start, its direction and its length."""
    two_sided: bool
    is_floor: bool

    @classmethod
    def of(cls, polygon: Polygon) -> "Face | None":
        """None if the polygon has no area."""
        if (plane := polygon.plane) is None:
            return None
        corners, (normal, offset) = polygon.corners, plane
        edges = []
        for start, end in itertools.pairwise((*corners, corners[0])):
            if (length := math.dist(start, end)) > _TINY:
                along = end.minus(start).scaled(1 / length)
                outward = along.cross(normal)
                edges.append((*outward, -outward.dot(start), *start, *along, length))
        if polygon.two_sided and normal.z < 0:
            normal, offset = normal.scaled(-1), -offset
        is_floor = normal.z >= WALKABLE_NORMAL_Z
        box = Box.around(corners)
        return cls(*box, normal, *normal, offset, tuple(edges), polygon.two_sided, is_floor)

    @property
    def corners(self) -> list[Vec3]:
        return [Vec3(*edge[4:7]) for edge in self.edges]

    @property
    def middle(self) -> Vec3:
        return Vec3(*(sum(values) / len(self.edges) for values in zip(*self.corners, strict=True)))

    def nearest_edge(self, x: float, y: float, z: float) -> tuple[float, float, float] | None:
        """The point of the outline that is nearest, or None if the point is over the inside."""
        nearest, least = None, math.inf
        for ox, oy, oz, offset, ax, ay, az, ux, uy, uz, length in self.edges:
            if ox * x + oy * y + oz * z + offset > 0:
                along = (x - ax) * ux + (y - ay) * uy + (z - az) * uz
                along = 0.0 if along < 0 else length if along > length else along
                point = ax + ux * along, ay + uy * along, az + uz * along
                if (distance := math.dist(point, (x, y, z))) < least:
                    nearest, least = point, distance
        return nearest

    def contact(self, x: float, y: float, z: float, radius: float) -> Contact | None:
        nx, ny, nz = self.nx, self.ny, self.nz
        distance = nx * x + ny * y + nz * z + self.offset
        if abs(distance) >= radius - EPSILON:
            return None
        if (edge := self.nearest_edge(x, y, z)) is not None:
            return _from_point(x - edge[0], y - edge[1], z - edge[2], radius)
        if distance < 0:
            distance, nx, ny, nz = -distance, -nx, -ny, -nz
        depth = radius - distance
        return depth, nx, ny, nz, depth / (math.hypot(nx, ny) or _TINY)

    def rest(self, x: float, y: float, radius: float) -> Rest | None:
        nx, ny, nz = self.nx, self.ny, self.nz
        z = -(nx * x + ny * y + self.offset) / nz
        under = self.nearest_edge(x, y, z)
        east, north = (0.0, 0.0) if under is None else (under[0] - x, under[1] - y)
        stand = z + radius / nz
        # On a slope the sphere touches uphill of its centre.
        uphill = under
        if nz < _LEVEL:
            uphill = self.nearest_edge(x - nx * radius, y - ny * radius, stand - nz * radius)
        if uphill is None:
            return stand, stand, east, north, self.normal
        touch = stand = -math.inf
        for edge in under, uphill:
            if edge and (room := radius**2 - (edge[0] - x) ** 2 - (edge[1] - y) ** 2) > 0:
                touch, stand = max(touch, edge[2] + math.sqrt(room)), max(stand, edge[2] + radius)
        return None if touch == -math.inf else (touch, stand, east, north, UP)

    def until_edge(self, x: float, y: float, z: float, move: Vec3) -> float:
        """How many times `move` fits before a point over the polygon leaves it."""
        (dx, dy, dz), times = move, math.inf
        for ox, oy, oz, offset, *_ in self.edges:
            if (outside := ox * x + oy * y + oz * z + offset) > EPSILON:
                return 0.0
            if (rate := ox * dx + oy * dy + oz * dz) > _TINY:
                times = min(times, -outside / rate)
        return times

    def crossing(self, start: Vec3, move: Vec3) -> float | None:
        """After how many times `move` a line from `start` passes through the polygon, if ever."""
        rate = self.normal.dot(move)
        times = -(self.normal.dot(start) + self.offset) / rate if abs(rate) > _TINY else -1.0
        return None if times < 0 or self.nearest_edge(*start.plus(move.scaled(times))) else times


@frozen
class Cylinder(Bounded):
    """As in the game, its rims are sharp to a sphere, and not rounded by the sphere's radius."""

    x: float
    y: float
    radius: float
    is_floor: bool

    @classmethod
    def of(cls, volume: CylSphere, *, is_floor: bool) -> "Cylinder":
        (x, y, z), radius, height = volume
        return cls(
            x - radius, x + radius, y - radius, y + radius, z, z + height, x, y, radius, is_floor
        )

    def contact(self, x: float, y: float, z: float, radius: float) -> Contact | None:
        east, north = x - self.x, y - self.y
        distance = math.hypot(east, north)
        aside = self.radius + radius - distance
        above, below = self.top + radius - z, z - self.bottom + radius
        if aside <= EPSILON or above <= EPSILON or below <= EPSILON:
            return None
        if below < aside and below < above:
            return below, _TINY * east, _TINY * north, -1.0, aside
        # Whatever comes down on a top that is no floor slips off it.
        if above < aside and self.is_floor:
            return above, _TINY * east, _TINY * north, 1.0, aside
        if distance < _TINY:
            return aside, 0.0, 1.0, 0.0, aside
        return aside, east / distance, north / distance, 0.0, aside

    def rest(self, x: float, y: float, radius: float) -> Rest | None:
        east, north = self.x - x, self.y - y
        distance = math.hypot(east, north)
        if (gap := max(distance - self.radius, 0.0)) >= radius:
            return None
        part = gap and gap / distance
        return self.top + radius, self.top + radius, east * part, north * part, UP


@frozen
class Ball(Bounded):
    x: float
    y: float
    z: float
    radius: float
    is_floor: bool

    @classmethod
    def of(cls, volume: Sphere, *, is_floor: bool) -> "Ball":
        box = Box.around([volume.centre]).grown(volume.radius)
        return cls(*box, *volume.centre, volume.radius, is_floor)

    def contact(self, x: float, y: float, z: float, radius: float) -> Contact | None:
        return _from_point(x - self.x, y - self.y, z - self.z, self.radius + radius)

    def rest(self, x: float, y: float, radius: float) -> Rest | None:
        east, north, apart = self.x - x, self.y - y, self.radius + radius
        distance = math.hypot(east, north)
        if distance >= apart:
            return None
        touch = self.z + math.sqrt(apart**2 - distance**2)
        if (gap := distance - apart * _WALKABLE_SPREAD) <= 0:
            return touch, touch, 0.0, 0.0, UP
        # The cap that is level enough counts as a floor, and its rim as an edge.
        rim = self.z + apart * WALKABLE_NORMAL_Z
        return touch, rim, east * gap / distance, north * gap / distance, UP


Solid: TypeAlias = Face | Cylinder | Ball


def _from_point(east: float, north: float, up: float, radius: float) -> Contact | None:
    """The contact of a sphere whose centre is this far from a solid point."""
    distance = math.hypot(east, north, up)
    if distance >= radius - EPSILON:
        return None
    if distance < _TINY:
        return radius, 0.0, 1.0, 0.0, radius
    aside = math.sqrt(radius * radius - up * up) - math.hypot(east, north)
    return radius - distance, east / distance, north / distance, up / distance, aside
