"""A body in the course of one sweep, and what walking and flying have in common."""

import enum
import math

from portalspace.world import cells
from portalspace.world.cells import EPSILON, NO_CELL
from portalspace.world.collision.probe import Footing, Probe
from portalspace.world.collision.solids import Face
from portalspace.world.position import Position
from portalspace.world.terrain import Ground
from portalspace.world.vectors import UP, Vec3

# These three are fractions of the body's radius: the longest part of a move, the longest part of
# a step down, and how far the centre may be beyond the edge of a precipice.
STRIDE = 0.8
DESCENT = 0.5
OVERHANG = 0.5

PUSHES = 12
"""A place that is not free after this many pushes is given up."""
SHORTEST_RUN = 3
"""So few parts are made one by one, which is cheaper than looking ahead."""

# A body that starts this deep in another, which may have been put on top of it, passes through.
_ENTANGLED = 0.02


class Gait(enum.Enum):
    WALK = enum.auto()
    """Keeps to the floor, and slides along walls and the edges of precipices."""
    WALK_OFF = enum.auto()
    """The same, but ends in the air at a precipice."""
    WALK_STRAIGHT = enum.auto()
    """Keeps to the floor and to its line, and ends at what would turn it aside."""
    FLY = enum.auto()
    """Slides along what it meets, and ends on a floor that can be stood on."""
    MISSILE = enum.auto()
    """Ends at the first thing that it meets."""


class Mover:
    """`x`, `y` and `z` are the centre of the first sphere. They only ever move to a free place."""

    def __init__(self, probe: Probe, start: Position, gait: Gait) -> None:
        self.probe, self.gait = probe, gait
        self.x, self.y, self.z = start.origin.plus(probe.foot)
        self.footing: Footing | None = None
        self.wall: Vec3 | None = None
        self.has_overhung = False
        probe.look(self.x, self.y, self.z)
        if probe.near.bodies and gait is not Gait.MISSILE:
            probe.pass_through_overlapped(self.x, self.y, self.z, _ENTANGLED)

    def run(self, move: Vec3, most: int) -> int:
        """Makes as many of these moves at once as surely meet nothing, and says how many."""
        probe, footing, x, y, z = self.probe, self.footing, self.x, self.y, self.z
        times = float(most)
        probe.look(x, y, z)
        if footing is None:
            if move.z < 0 and probe.is_level(probe.ground(x, y, z)):
                times = min(times, (probe.level - z) / move.z)
        elif abs(footing.stand - z) > EPSILON:
            return 0
        elif footing.solid:
            solid, sx, sy, sz, _ = footing.solid
            if not isinstance(solid, Face) or solid.normal != footing.normal:
                return 0
            times = min(times, solid.until_edge(x - sx, y - sy, z - sz, move))
        elif footing.terrain and (probe.has_ledge or not footing.terrain.walkable):
            return 0
        count = int(probe.clear_run(x, y, z, move, times)) if times >= 2 else 0
        self.x, self.y, self.z = x + move.x * count, y + move.y * count, z + move.z * count
        return count

    def settle(self, x: float, y: float, z: float, low: float, high: float) -> bool:
        """Moves to a free place near this point, on a floor from `low` to `high`, if there is one.

        A walk that may leave the floor can end in the air instead.
        """
        probe, radius = self.probe, self.probe.radius
        is_straight = self.gait is Gait.WALK_STRAIGHT
        overhang = OVERHANG * radius / (2 if is_straight else 1)
        # A body that had no floor to begin with is not held back by the lack of one.
        may_fall = self.gait is Gait.WALK_OFF or not (self.footing or is_straight)
        last_x = last_y = 0.0
        for _ in range(PUSHES):
            probe.look(x, y, z)
            footing = probe.footing(x, y, z, low, high)
            gap = math.hypot(footing.east, footing.north) if footing else math.inf
            if footing and footing.terrain and not _can_stand_on(footing.terrain):
                if footing.terrain.open_sea or is_straight:
                    return False
                if not (may_fall and footing.stand < self.z):
                    if (back := self._to_contour(x, y, footing.normal)) is None:
                        return False
                    x, y = x + back.x, y + back.y
                    continue
                footing = None
            elif may_fall and gap > overhang + EPSILON:
                footing = None
            elif footing is None:
                return False
            if footing:
                z = max(footing.stand, z - DESCENT * radius)
                probe.look(x, y, z)
            if contact := probe.contact(x, y, z):
                _, nx, ny, nz, distance = contact
                self.wall = Vec3(nx, ny, nz)
            elif footing and gap > overhang + EPSILON:
                nx, ny, distance = footing.east, footing.north, gap - overhang
                self.wall = Vec3(nx / gap, ny / gap)
            elif footing and z > footing.stand:
                last_x = last_y = 0.0
                continue
            else:
                return self.arrive(x, y, z, footing)
            if is_straight or not (across := math.hypot(nx, ny)):
                return False
            nx, ny = nx / across, ny / across
            push_x, push_y = nx, ny
            if (against := nx * last_x + ny * last_y) < 0:
                # In a corner, go back along the first wall, so as not to be pushed into it again.
                push_x, push_y = nx - last_x * against, ny - last_y * against
                distance /= max(1 - against * against, EPSILON)
            if distance * math.hypot(push_x, push_y) > radius:
                return False
            x, y, last_x, last_y = x + push_x * distance, y + push_y * distance, nx, ny
        return False

    def arrive(self, x: float, y: float, z: float, footing: Footing | None) -> bool:
        """Moves to a free place, unless no cell holds it."""
        if (cell := self.probe.near.cell_at(x, y, z)) == NO_CELL:
            return False
        if cells.is_indoors(cell) or cells.is_indoors(self.probe.near.cell):
            self.probe.enter(cell)
        self.x, self.y, self.z, self.footing = x, y, z, footing
        if footing and footing.solid and abs(footing.stand - footing.touch) > EPSILON:
            self.has_overhung = True
        return True

    def _to_contour(self, x: float, y: float, normal: Vec3) -> Vec3 | None:
        """The move from a point on a cliff back to the contour that the body set out on."""
        downhill = direction_of(normal._replace(z=0.0))
        across = (x - self.x) * downhill.x + (y - self.y) * downhill.y
        if abs(across) < EPSILON / 100:
            return None
        self.wall = downhill.scaled(math.copysign(1, -across))
        return downhill.scaled(-across)


def _can_stand_on(terrain: Ground) -> bool:
    return terrain.walkable and not terrain.open_sea


def direction_of(vector: Vec3) -> Vec3:
    return vector.scaled(1 / vector.length) if vector.length else UP
