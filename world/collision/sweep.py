"""The one function that moves a body through the world.

A move is made in parts shorter than the body's radius, so that its centre can never cross a
polygon. After each part the body is put on the floor and pushed out of what it overlaps, and that
push is what makes it slide. Stretches where nothing is near are covered at once.
"""

import enum
import math
from collections.abc import Iterable
from typing import NamedTuple

from portalspace.world import cells
from portalspace.world.cells import EPSILON, NO_CELL
from portalspace.world.collision.bodies import Obstacle
from portalspace.world.collision.probe import Footing, Probe
from portalspace.world.collision.solids import Face
from portalspace.world.collision.vicinity import BARRED
from portalspace.world.geometry import Geometry
from portalspace.world.position import Position
from portalspace.world.shapes import Shape
from portalspace.world.terrain import WALKABLE_NORMAL_Z
from portalspace.world.vectors import UP, Vec3

# These three are fractions of the body's radius: the longest part of a move, the longest part of
# a step down, and how far the centre may be beyond the edge of a precipice.
_STRIDE = 0.8
_DESCENT = 0.5
OVERHANG = 0.5

_STEEPEST_SLOPE = math.tan(math.acos(WALKABLE_NORMAL_Z))
_SHORTEST_RUN = 3
_PUSHES = 12
_SHORT_STRIDES = 4
_IMPACT_HALVINGS = 8
# A body that starts this deep in another, which may have been put on top of it, passes through.
_ENTANGLED = 0.02
_WEDGED = 0.002
_LONGEST_MOVE = 1e5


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


class Swept(NamedTuple):
    position: Position
    ground: Vec3 | None
    """The normal of the floor that the body ends on. None if it ends in the air."""
    wall: Vec3 | None
    """The normal of the last thing that stopped it or turned it aside, if it has one."""
    touched: tuple[int, ...]
    """The GUIDs of the bodies that it met, ethereal ones included."""
    fraction: float
    """How much of the offset had been used when its gait ended the move; else 1."""
    missing: int | None
    """A landblock that barred the way because it is not loaded."""


def sweep(
    geometry: Geometry,
    shape: Shape,
    start: Position,
    offset: Vec3,
    obstacles: Iterable[Obstacle] = (),
    *,
    gait: Gait = Gait.WALK,
    floor: float | None = None,
) -> Swept:
    """Moves a body by `offset`, as far as the world lets it. A walk ignores the offset's height.

    Where the floor is unknown, a level one is assumed, on which the body's origin is at `floor`,
    or else at its starting height. Given a `floor`, so it is over terrain with unknown buildings.
    """
    length = offset.length
    if not (length < _LONGEST_MOVE and abs(sum(start.origin)) + shape.reach < math.inf):
        return Swept(start, None, None, (), 0.0, None)
    reach = length + 2 * shape.reach
    nearby = [
        o for o in obstacles if start.horizontal_distance_to(o.position) <= reach + o.shape.reach
    ]
    body = _Sweep(Probe(geometry, shape, start, nearby, floor), start, gait)
    probe = body.probe
    if probe.near.missing is not None:
        return Swept(start, UP, None, (), 1.0, probe.near.missing)
    fraction = body.fly(offset) if gait in (Gait.FLY, Gait.MISSILE) else body.walk(offset)
    return Swept(
        probe.position(body.x, body.y, body.z),
        body.footing.normal if body.footing else None,
        body.wall,
        tuple(probe.touched),
        fraction,
        probe.near.missing,
    )


class _Sweep:
    """`x`, `y` and `z` are the centre of the first sphere. They only ever move to a free place."""

    def __init__(self, probe: Probe, start: Position, gait: Gait) -> None:
        self.probe, self.gait = probe, gait
        self.x, self.y, self.z = start.origin.plus(probe.foot)
        self.footing: Footing | None = None
        self.wall: Vec3 | None = None
        probe.look(self.x, self.y, self.z)
        if probe.near.bodies and gait is not Gait.MISSILE:
            probe.pass_through_overlapped(self.x, self.y, self.z, _ENTANGLED)

    def walk(self, offset: Vec3) -> float:
        probe, is_straight = self.probe, self.gait is Gait.WALK_STRAIGHT
        length = math.hypot(offset.x, offset.y)
        parts = math.ceil(length / (_STRIDE * probe.radius / (2 if is_straight else 1))) or 1
        east, north = offset.x / parts, offset.y / parts
        rise = max(probe.shape.step_up, _STEEPEST_SLOPE * length / parts) + EPSILON
        drop = max(probe.shape.drop, _STEEPEST_SLOPE * length / parts) + EPSILON
        self.footing = probe.footing(self.x, self.y, self.z, self.z - drop, self.z + EPSILON * 5)
        done = next_run = 0
        while done < parts:
            normal = self.footing.normal if self.footing else UP
            move = _along_floor(east, north, normal, keeps_length=is_straight)
            if parts - done > _SHORTEST_RUN and done >= next_run and self.footing:
                done += self._run(move, parts - done - 1)
                next_run = done + _SHORTEST_RUN
            x, y = self.x, self.y
            if not is_straight:
                self._advance_on_foot(move.x, move.y, rise, drop)
            elif not self._settle(x + east, y + north, self.z, self.z - drop, self.z + rise):
                return done / parts
            done += 1
            if self.footing is None:
                return done / parts
            if abs(self.x - x) + abs(self.y - y) < EPSILON / 100:
                break
        return 1.0

    def fly(self, offset: Vec3) -> float:
        parts = math.ceil(offset.length / (_STRIDE * self.probe.radius)) or 1
        move, done = offset.scaled(1 / parts), 0
        while done < parts:
            if parts - done > _SHORTEST_RUN:
                done += self._run(move, parts - done - 1)
            ended = self._strike(move) if self.gait is Gait.MISSILE else self._glide(move)
            if ended is not None:
                return (done + ended) / parts
            done += 1
        return 1.0

    def _run(self, move: Vec3, most: int) -> int:
        """Makes as many of these moves at once as surely meet nothing, and says how many."""
        probe, x, y, z = self.probe, self.x, self.y, self.z
        times = float(most)
        probe.look(x, y, z)
        if self.footing is None:
            if move.z < 0 and probe.is_level(probe.ground(x, y, z)):
                times = min(times, (probe.level - z) / move.z)
        elif abs(self.footing.stand - z) > EPSILON:
            return 0
        elif self.footing.solid:
            solid, sx, sy, sz, _ = self.footing.solid
            if not isinstance(solid, Face) or solid.normal is not self.footing.normal:
                return 0
            times = min(times, solid.until_edge(x - sx, y - sy, z - sz, move))
        elif (self.footing.terrain and not self.footing.terrain.walkable) or (
            self.footing.terrain and probe.has_ledge
        ):
            return 0
        count = int(probe.clear_run(x, y, z, move, times)) if times >= 2 else 0
        self.x, self.y, self.z = x + move.x * count, y + move.y * count, z + move.z * count
        return count

    def _advance_on_foot(self, east: float, north: float, rise: float, drop: float) -> None:
        """One part of a walk. A long one that meets something is made again, in short ones."""
        before, cell, wall = (self.x, self.y, self.z, self.footing), self.probe.near.cell, self.wall
        length, self.wall = math.hypot(east, north), None
        is_short = length <= _STRIDE * self.probe.radius / 2
        if self._stride(east, north, rise, drop) and (self.wall is None or is_short):
            self.wall = self.wall or wall
            return
        self.x, self.y, self.z, self.footing = before
        self.probe.enter(cell)
        for _ in range(_SHORT_STRIDES):
            if not self._stride(east / _SHORT_STRIDES, north / _SHORT_STRIDES, rise, drop):
                break
        self.wall = self.wall or _unit(Vec3(-east, -north))

    def _stride(self, east: float, north: float, rise: float, drop: float) -> bool:
        """A step on which the body does not fit is a wall."""
        x, y, z = self.x + east, self.y + north, self.z
        slope = _STEEPEST_SLOPE * math.hypot(east, north) + EPSILON
        return self._settle(x, y, z, z - drop, z + rise) or (
            slope < rise and self._settle(x, y, z, z - drop, z + slope)
        )

    def _settle(self, x: float, y: float, z: float, low: float, high: float) -> bool:
        """Finds a free place on a floor near this point, and moves there if there is one."""
        probe, radius = self.probe, self.probe.radius
        is_straight = self.gait is Gait.WALK_STRAIGHT
        overhang = OVERHANG * radius / (2 if is_straight else 1)
        last_x = last_y = 0.0
        for _ in range(_PUSHES):
            probe.look(x, y, z)
            footing = probe.footing(x, y, z, low, high)
            terrain = footing and footing.terrain
            is_barred = terrain and (terrain.open_sea or not terrain.walkable)
            gap = math.hypot(footing.east, footing.north) if footing else math.inf
            # A body that had no floor to begin with is not held back by the lack of one.
            may_fall = self.gait is Gait.WALK_OFF or not (self.footing or is_straight)
            if terrain and is_barred and footing:
                if may_fall and not terrain.open_sea and footing.stand < self.z:
                    footing = None
                else:
                    nx, ny, _ = terrain.normal
                    if not (steepness := math.hypot(nx, ny)) or terrain.open_sea or is_straight:
                        return False
                    # Back to the contour that the body set out on.
                    nx, ny = nx / steepness, ny / steepness
                    across = (x - self.x) * nx + (y - self.y) * ny
                    if abs(across) < EPSILON / 100:
                        return False
                    x, y = x - nx * across, y - ny * across
                    self.wall = Vec3(nx, ny).scaled(math.copysign(1, -across))
                    continue
            elif may_fall and gap > overhang + EPSILON:
                footing = None
            elif footing is None:
                return False
            if footing:
                z = max(footing.stand, z - _DESCENT * radius)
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
                return self._arrive(x, y, z, footing)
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

    def _glide(self, move: Vec3) -> float | None:
        """One part of a flight. If the body lands, returns how much of the part it used."""
        probe, height = self.probe, self.z
        goal = Vec3(self.x + move.x, self.y + move.y, self.z + move.z)
        probe.look(*goal)
        if (ground := probe.ground(*goal)) and ground.open_sea:
            self.wall, goal = _unit(Vec3(-move.x, -move.y)), Vec3(self.x, self.y, goal.z)
        if (used := self._land(goal, move)) is not None:
            return used
        free = self._push_free(goal)
        if free and free != goal and self._land(free, move) is not None:
            return 1.0
        has_moved = free is not None and self._arrive(*free, None)
        if move.z >= 0 or self.z < height + move.z / 100:
            return None
        lower = self._push_free(Vec3(self.x, self.y, self.z - _DESCENT * probe.radius / 2))
        if lower is None or lower.z > self.z - _WEDGED or not probe.near.cell_at(*lower):
            if not probe.passable.issuperset(probe.touched):
                # Nobody stands on a creature. What cannot slip off one falls through it.
                probe.passable.update(probe.touched)
                return None if has_moved else self._glide(move)
            # It can fall no further, as in a gully, so it stands, and can walk or jump away.
            self.footing = Footing(self.z, self.z, UP, 0.0, 0.0)
            return 1.0
        if not has_moved:
            self._arrive(*lower, None)
        return None

    def _push_free(self, point: Vec3) -> Vec3 | None:
        """The point, pushed out of all that a body there overlaps, if that can be done."""
        probe, last = self.probe, None
        for _ in range(_PUSHES):
            probe.look(*point)
            if (contact := probe.contact(*point) or probe.under_ground(*point)) is None:
                return point
            normal = push = self.wall = Vec3(*contact[1:4])
            if last and (against := normal.dot(last)) < 0:
                push = normal.minus(last.scaled(against)).scaled(1 / max(1 - against**2, EPSILON))
            push, last = push.scaled(contact[0]), normal
            if push.length > probe.radius:
                return None
            point = point.plus(push)
        return None

    def _land(self, point: Vec3, move: Vec3) -> float | None:
        """Puts the body on the floor that it has come down on at `point`, if there is one."""
        probe, (x, y, z) = self.probe, point
        probe.look(x, y, z)
        footing = probe.footing(x, y, z, z - EPSILON, z + probe.radius)
        if footing is None or footing.touch < z - EPSILON or footing.normal.z < WALKABLE_NORMAL_Z:
            return None
        approach = -move.dot(footing.normal)
        is_glancing = footing.stand - footing.touch > probe.radius * (1 - WALKABLE_NORMAL_Z)
        if approach <= 0 or is_glancing:
            return None
        overshoot = min(max(footing.touch - z, 0.0) * footing.normal.z / approach, 1.0)
        self.footing, z = footing, footing.stand
        for back in overshoot, 0.0:
            at = x - move.x * back, y - move.y * back, z
            if self._settle(*at, z - probe.radius, z + probe.radius):
                return 1 - back
        self.footing = None
        return None

    def _strike(self, move: Vec3) -> float | None:
        """One part of a missile's flight. If it hits, returns how much of the part it used."""
        start = Vec3(self.x, self.y, self.z)
        if (wall := self._advance(start.plus(move))) is None:
            return None
        free, blocked = 0.0, 1.0
        for _ in range(_IMPACT_HALVINGS):
            middle = (free + blocked) / 2
            if met := self._advance(start.plus(move.scaled(middle))):
                wall, blocked = met, middle
            else:
                free = middle
        self.wall = wall
        return free

    def _advance(self, point: Vec3) -> Vec3 | None:
        """Moves a missile to the point, or else returns the normal of what is there."""
        probe, (x, y, z) = self.probe, point
        probe.look(x, y, z)
        if contact := probe.contact(x, y, z) or probe.under_ground(x, y, z):
            return Vec3(*contact[1:4])
        if probe.ground(x, y, z) is BARRED or not self._arrive(x, y, z, None):
            return _unit(Vec3(self.x - x, self.y - y, self.z - z))
        return None

    def _arrive(self, x: float, y: float, z: float, footing: Footing | None) -> bool:
        """Moves to a free place, unless no cell holds it."""
        if (cell := self.probe.near.cell_at(x, y, z)) == NO_CELL:
            return False
        if cells.is_indoors(cell) or cells.is_indoors(self.probe.near.cell):
            self.probe.enter(cell)
        self.x, self.y, self.z, self.footing = x, y, z, footing
        return True


def _along_floor(east: float, north: float, normal: Vec3, *, keeps_length: bool) -> Vec3:
    """Downhill a move keeps its length on the map. Uphill it is projected onto the slope."""
    nx, ny, nz = normal
    away = east * nx + north * ny
    if keeps_length or away >= 0 or nz < WALKABLE_NORMAL_Z:
        return Vec3(east, north, -away / nz)
    return Vec3(east - nx * away, north - ny * away, -nz * away)


def _unit(vector: Vec3) -> Vec3:
    return vector.scaled(1 / vector.length) if vector.length else UP
