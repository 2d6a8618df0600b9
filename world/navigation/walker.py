"""The planner's body: where it can stand, and whether it can walk from one spot to another."""

import itertools
import math
from collections.abc import Generator, Iterable
from typing import NamedTuple, TypeAlias, TypeVar

import attrs

from portalspace.classes import define, frozen
from portalspace.world import cells
from portalspace.world.cells import LANDBLOCK_SIZE
from portalspace.world.collision.bodies import Obstacle
from portalspace.world.collision.probe import Probe
from portalspace.world.collision.sweep import Gait, Swept, sweep
from portalspace.world.geometry import Geometry
from portalspace.world.position import Position
from portalspace.world.shapes import Shape, Sphere
from portalspace.world.vectors import Vec3

CLEARANCE = 0.1
"""How far a route keeps from walls, where there is room."""

SAME_LEVEL = 0.65
"""Two floors are at least a body apart, and near a step the height is uncertain by the step."""

_HEAD_ON = 0.9999

T = TypeVar("T")
Slow: TypeAlias = Generator[None, None, T]
"""Work that yields now and then, so that it can be paused or cancelled, and returns a T."""


class Spot(NamedTuple):
    """Where a body stands. `x` and `y` are from the world's corner, so they cross landblocks."""

    x: float
    y: float
    z: float
    cell: int

    @classmethod
    def of(cls, position: Position) -> "Spot":
        (east, north), (x, y, z) = corner_of(position.cell), position.origin
        return cls(east + x, north + y, z, position.cell)

    @property
    def position(self) -> Position:
        east, north = corner_of(self.cell)
        return Position(self.cell, Vec3(self.x - east, self.y - north, self.z))

    def distance_to(self, other: "Spot") -> float:
        return math.hypot(other[0] - self[0], other[1] - self[1], other[2] - self[2])


def length_of(spots: Iterable[Spot]) -> float:
    return sum(itertools.starmap(Spot.distance_to, itertools.pairwise(spots)))


def corner_of(cell: int) -> tuple[float, float]:
    return (cell >> 24) * LANDBLOCK_SIZE, (cell >> 16 & 0xFF) * LANDBLOCK_SIZE


@define
class Effort:
    """How much one search has done."""

    sweeps: int = 0


@frozen
class Walker:
    """A `roomy` walk is one that a slightly wider body could also make."""

    geometry: Geometry
    shape: Shape
    obstacles: tuple[Obstacle, ...]
    effort: Effort
    wary: Shape = attrs.field()
    """The real body, but it does not count on a step that it would only just make."""
    wide: Shape = attrs.field()

    @wary.default
    def _make_wary(self) -> Shape:
        shape = self.shape
        return attrs.evolve(shape, step_up=0.85 * shape.step_up, step_down=0.93 * shape.step_down)

    @wide.default
    def _widen(self) -> Shape:
        foot, *head = self.shape.moving_spheres
        spheres = [
            Sphere(sphere.centre.plus(Vec3(z=inward)), sphere.radius + CLEARANCE)
            for sphere, inward in zip((foot, *head), (CLEARANCE, -0.8 * CLEARANCE), strict=False)
        ]
        return Shape(tuple(spheres), (), 0.0, 0.0, self.wary.step_up, self.wary.drop)

    def advance(self, start: Spot, east: float, north: float) -> tuple[Spot, bool]:
        """How far a straight, roomy walk gets, and whether that is all the way."""
        swept = self._sweep(self.wide, start, east, north, Gait.WALK_STRAIGHT)
        end, is_whole = _outcome(swept)
        if is_whole and (swept.overhung or abs(end.z - start.z) > cells.EPSILON):
            # The wider body reaches steps, and keeps to edges, that the real one does not.
            return self._move(self.wary, start, east, north, Gait.WALK_STRAIGHT)
        return end, is_whole

    def step(self, start: Spot, east: float, north: float, *, roomy: bool) -> Spot | None:
        """Where a straight walk ends, unless something is in its way."""
        if roomy:
            end, is_whole = self.advance(start, east, north)
        else:
            end, is_whole = self._move(self.shape, start, east, north, Gait.WALK_STRAIGHT)
        return end if is_whole else None

    def walks(self, start: Spot, end: Spot, *, roomy: bool) -> bool:
        reached = self.step(start, end.x - start.x, end.y - start.y, roomy=roomy)
        return reached is not None and self.is_level_with(reached, end)

    @staticmethod
    def is_level_with(spot: Spot, other: Spot) -> bool:
        return abs(spot.z - other.z) < SAME_LEVEL

    def slide(self, start: Spot, east: float, north: float) -> Spot | None:
        """Where the real body ends if it pushes on along whatever is in its way."""
        swept = self._sweep(self.shape, start, east, north, Gait.WALK_STRAIGHT)
        if swept.fraction < 1:
            wall, move = swept.wall, Vec3(east, north)
            if wall and -wall.dot(move) > _HEAD_ON * move.length * math.hypot(wall.x, wall.y):
                return None
            swept = self._sweep(self.shape, start, east, north, Gait.WALK)
        return Spot.of(swept.position) if swept.ground else None

    def eased(self, spot: Spot) -> Spot | None:
        """The spot, or one just beside it, that is clear of the walls. None if there is no room."""
        if self.step(spot, 0.0, 0.0, roomy=True):
            return spot
        moved, _ = self._move(self.wide, spot, 0.0, 0.0, Gait.WALK)
        east, north = moved.x - spot.x, moved.y - spot.y
        is_near = 0 < math.hypot(east, north) < 2 * CLEARANCE
        return self.step(spot, east, north, roomy=False) if is_near else None

    def probe(self, cell: int, low: Vec3, high: Vec3) -> Probe:
        """One that has gathered for all origins between two corners, in the landblock of `cell`."""
        probe = Probe(self.geometry, self.shape, Position(cell, low), self.obstacles, None)
        reach, lift = probe.width + 2 * CLEARANCE, probe.foot.z
        bottom, top = low.z + lift - probe.below - CLEARANCE, high.z + lift + probe.above
        probe.near.gather(low.x - reach, high.x + reach, low.y - reach, high.y + reach, bottom, top)
        return probe

    def _move(
        self, shape: Shape, start: Spot, east: float, north: float, gait: Gait
    ) -> tuple[Spot, bool]:
        return _outcome(self._sweep(shape, start, east, north, gait))

    def _sweep(self, shape: Shape, start: Spot, east: float, north: float, gait: Gait) -> Swept:
        self.effort.sweeps += 1
        offset = Vec3(east, north)
        return sweep(self.geometry, shape, start.position, offset, self.obstacles, gait=gait)


def _outcome(swept: Swept) -> tuple[Spot, bool]:
    """Where a walk ended, and whether it was made whole and ended on a floor."""
    is_whole = swept.ground is not None and swept.fraction == 1 and swept.missing is None
    return Spot.of(swept.position), is_whole


def spots_at(probe: Probe, x: float, y: float, low: float, high: float) -> list[Spot]:
    """Each free place to stand at one point of the map, with the origin from `low` to `high`."""
    spots = []
    x, y, low, high = x + probe.foot.x, y + probe.foot.y, low + probe.foot.z, high + probe.foot.z
    while (footing := probe.footing(x, y, high, low, high)) and footing.stand <= high:
        z, is_steep = footing.stand, footing.terrain and not footing.terrain.walkable
        if footing.touch == math.inf:
            break
        underfoot = probe.footing(x, y, z, z - probe.shape.drop, z + cells.EPSILON)
        is_held = underfoot and math.hypot(underfoot.east, underfoot.north) < probe.radius / 4
        is_free = is_held and not is_steep and not probe.contact(x, y, z)
        if is_free and (cell := probe.near.cell_at(x, y, z)):
            east, north = probe.near.corner(cell)
            origin = Vec3(x - east, y - north, z).minus(probe.foot)
            spots.append(Spot.of(Position(cell, origin)))
        high = z - probe.radius
    return spots
