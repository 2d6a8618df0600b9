"""A body's spheres, tried at one point after another: what is underfoot, and what is in the way.

Every point here is the centre of the body's first sphere.
"""

import math
from collections.abc import Iterable
from typing import NamedTuple

from portalspace.world import cells
from portalspace.world.cells import EPSILON
from portalspace.world.collision.bodies import Obstacle
from portalspace.world.collision.sites import has_walls
from portalspace.world.collision.solids import Bounded, Contact, Face
from portalspace.world.collision.vicinity import BARRED, Near, Vicinity
from portalspace.world.geometry import Geometry
from portalspace.world.position import Position
from portalspace.world.shapes import Shape
from portalspace.world.terrain import Ground, until_crease
from portalspace.world.vectors import UP, Vec3

SMALLEST_RADIUS = 0.05
"""A body moves in parts shorter than its radius, so a smaller one is taken to be this big."""


class Footing(NamedTuple):
    """The highest floor under the first sphere. `touch` and `stand` are as in `solids.Rest`."""

    touch: float
    stand: float
    normal: Vec3
    east: float
    north: float
    """How far from the centre the nearest floor within a step begins."""
    solid: Near | None = None
    terrain: Ground | None = None


class Probe:
    """`floor` is the height of the body's origin on a level floor, where none is known."""

    def __init__(
        self,
        geometry: Geometry,
        shape: Shape,
        start: Position,
        obstacles: Iterable[Obstacle],
        floor: float | None,
    ) -> None:
        self.shape, self.rotation = shape, start.rotation
        (foot, radius), (head, self.head_radius) = shape.moving_spheres[0], shape.moving_spheres[-1]
        if foot.x or foot.y or head.x or head.y or start.rotation.x or start.rotation.y:
            foot, head = start.rotation.rotate(foot), start.rotation.rotate(head)
        if radius < SMALLEST_RADIUS:
            foot, radius = foot._replace(z=foot.z + SMALLEST_RADIUS - radius), SMALLEST_RADIUS
        self.foot, self.radius = foot, radius
        self.head = head.minus(foot) if len(shape.moving_spheres) > 1 else None
        self.width, self.below, self.above = radius, radius, radius
        if self.head:
            x, y, z = self.head
            self.width = max(radius, math.hypot(x, y) + self.head_radius)
            self.below = max(radius, self.head_radius - z)
            self.above = max(radius, self.head_radius + z)
        self.level = (start.origin.z if floor is None else floor) + self.foot.z
        # Where buildings are unknown, the caller may know better than the terrain.
        self.has_ledge = floor is not None and not has_walls(geometry, start.cell)
        self.passable: set[int] = set()
        self.touched: dict[int, None] = {}
        pieces = []
        for obstacle in obstacles:
            if piece := obstacle.piece(start.cell):
                pieces.append(piece)
                if obstacle.ethereal:
                    self.passable.add(obstacle.guid)
        self.near = Vicinity(geometry, start.cell, pieces)
        self._gathered = math.inf, 0.0, 0.0

    def position(self, x: float, y: float, z: float) -> Position:
        """Of the body's origin, in the cell that the probe has come to."""
        cell, foot = self.near.cell, self.foot
        east, north = self.near.corner(cell)
        x, y = x - east - foot.x, y - north - foot.y
        if not cells.is_indoors(cell):
            cell, x, y = cells.locate(cell, x, y)
        return Position(cell, Vec3(x, y, z - foot.z), self.rotation)

    def look(self, x: float, y: float, z: float) -> None:
        """Makes sure that all which matters at this point has been gathered."""
        (gx, gy, gz), slack = self._gathered, self.radius
        if abs(x - gx) > slack or abs(y - gy) > slack or abs(z - gz) > slack:
            self._gathered = x, y, z
            reach = self.width + slack
            bottom, top = z - self.below - slack - self.shape.drop, z + self.above + slack
            self.near.gather(x - reach, x + reach, y - reach, y + reach, bottom, top)

    def enter(self, cell: int) -> None:
        """Moves the probe to the cell from which portals are followed."""
        if cell != self.near.cell:
            self.near.cell, self._gathered = cell, (math.inf, 0.0, 0.0)

    def ground(self, x: float, y: float, z: float) -> Ground | None:
        """The terrain, if it is known and exists here."""
        return self.near.ground(x, y) if self.near.is_outside(x, y, z, self.radius) else None

    def height_on(self, ground: Ground) -> float:
        return ground.z + self.radius - ground.water_depth / ground.normal.z

    def is_level(self, ground: Ground | None) -> bool:
        """Whether the level floor is assumed here."""
        near = self.near
        if cells.is_indoors(near.cell):
            return near.unknown == near.cell
        return ground is None or self.has_ledge

    def under_ground(self, x: float, y: float, z: float) -> Contact | None:
        """The contact with the terrain or the assumed floor, which are solid all the way down."""
        ground = self.ground(x, y, z)
        if ground and ground is not BARRED and (depth := self.height_on(ground) - z) > EPSILON:
            return depth * ground.normal.z, *ground.normal, math.inf
        if self.level - z > EPSILON and self.is_level(ground):
            return self.level - z, *UP, math.inf
        return None

    def pass_through_overlapped(self, x: float, y: float, z: float, deeper_than: float) -> None:
        """From now on, the bodies that it is this deep in here are not in its way."""
        near = self.near
        for entry in (solids := near.solids):
            near.solids = [entry]
            if entry[4] and (found := self.contact(x, y, z)) and found[0] > deeper_than:
                self.passable.add(entry[4])
        near.solids = solids

    def footing(self, x: float, y: float, z: float, low: float, high: float) -> Footing | None:
        """Only floors on which the centre would be from `low` to `high` count.

        Outdoors the terrain counts however high it is, and even if it cannot be stood on.
        """
        near, radius = self.near, self.radius
        best, stand, normal, chosen, terrain = -math.inf, 0.0, UP, None, None
        gap = east = north = math.inf
        for entry in near.solids:
            solid, sx, sy, sz, guid = entry
            if not solid.is_floor or guid in self.passable:
                continue
            if not gap and solid.top + sz + radius <= best:
                continue
            rest = solid.rest(x - sx, y - sy, radius)
            if rest is None or not low <= rest[1] + sz <= high:
                continue
            if rest[0] + sz > best:
                best, stand, normal, chosen = rest[0] + sz, rest[1] + sz, rest[4], entry
            if gap and (distance := math.hypot(rest[2], rest[3])) < gap:
                gap, east, north = distance, rest[2], rest[3]
        if ground := self.ground(x, y, z):
            if ground.open_sea:
                return Footing(math.inf, z, UP, 0.0, 0.0, None, ground)
            height = self.height_on(ground)
            if low <= height and (height <= high or not cells.is_indoors(near.cell)):
                if ground.walkable or height > best:
                    east = north = 0.0
                if height > best:
                    best, stand, normal, chosen, terrain = (
                        height,
                        height,
                        ground.normal,
                        None,
                        ground,
                    )
        if best < self.level >= low and (self.is_level(ground) or (near.unknown and gap)):
            return Footing(self.level, self.level, UP, 0.0, 0.0)
        if best == -math.inf:
            return None
        return Footing(best, stand, normal, east, north, chosen, terrain)

    def contact(self, x: float, y: float, z: float) -> Contact | None:
        """The deepest, of either sphere. Each body that is met is noted in `touched`."""
        deepest, radius, head = None, self.radius, self.head
        for solid, sx, sy, sz, guid in self.near.solids:
            px, py, pz = x - sx, y - sy, z - sz
            found = solid.contact(px, py, pz, radius)
            if head:
                other = solid.contact(px + head[0], py + head[1], pz + head[2], self.head_radius)
                if other and (found is None or other[0] > found[0]):
                    found = other
            if found is None:
                continue
            if guid:
                self.touched[guid] = None
            if guid not in self.passable and (deepest is None or found[0] > deepest[0]):
                deepest = found
        return deepest

    def clear_run(self, x: float, y: float, z: float, move: Vec3, most: float) -> float:
        """How many times `move`, up to `most`, surely meets nothing and stays in the room."""
        near = self.near
        if near.doorways or near.unknown:
            return 0.0
        dx, dy, dz = move
        if inside := near.rooms.get(near.cell):
            most = min(most, inside[0].until_exit(x - inside[1], y - inside[2], z, move))
        elif not cells.is_indoors(near.cell):
            most = min(most, until_crease(x, y, dx, dy)) - EPSILON / math.hypot(*move)
            if most < 1:
                return 0.0
            ground = near.ground(x + dx * most, y + dy * most)
            if ground and (ground is BARRED or self.height_on(ground) > z + dz * most + EPSILON):
                return 0.0
        if most < 1:
            return 0.0
        reach = self.width
        (x0, x1), (y0, y1) = sorted((x, x + dx * most)), sorted((y, y + dy * most))
        z0, z1 = sorted((z, z + dz * most))
        near.gather(
            x0 - reach, x1 + reach, y0 - reach, y1 + reach, z0 - self.below, z1 + self.above
        )
        self._gathered = math.inf, 0.0, 0.0
        for solid, sx, sy, sz, _ in near.solids:
            most = self._until(solid, x - sx, y - sy, z - sz, move, most)
        for portal, sx, sy in near.doorways:
            most = self._until(portal, x - sx, y - sy, z, move, most)
        return most

    def _until(
        self, thing: Bounded, x: float, y: float, z: float, move: Vec3, most: float
    ) -> float:
        """When the body first reaches both the thing's box and, for a face, its plane."""
        dx, dy, dz = move
        reach, enters, leaves = self.width - EPSILON, 0.0, most
        spans = [
            (z, dz, thing.bottom - self.above + EPSILON, thing.top + self.below - EPSILON),
            (x, dx, thing.west - reach, thing.east + reach),
            (y, dy, thing.south - reach, thing.north + reach),
        ]
        if type(thing) is Face:
            nx, ny, nz = thing.nx, thing.ny, thing.nz
            behind = ahead = self.radius - EPSILON
            if head := self.head:
                shift = nx * head[0] + ny * head[1] + nz * head[2]
                behind = max(behind, self.head_radius - EPSILON + shift)
                ahead = max(ahead, self.head_radius - EPSILON - shift)
            distance = nx * x + ny * y + nz * z + thing.offset
            spans.insert(0, (distance, nx * dx + ny * dy + nz * dz, -behind, ahead))
        for place, rate, low, high in spans:
            if rate > 0:
                first, last = (low - place) / rate, (high - place) / rate
            elif rate < 0:
                first, last = (high - place) / rate, (low - place) / rate
            elif low < place < high:
                continue
            else:
                return most
            enters, leaves = first if first > enters else enters, last if last < leaves else leaves
            if enters >= leaves:
                return most
        return enters
