"""A sweep through the air."""

import math

from portalspace.world.cells import EPSILON
from portalspace.world.collision.mover import (
    DESCENT,
    PUSHES,
    SHORTEST_RUN,
    STRIDE,
    Gait,
    Mover,
    direction_of,
)
from portalspace.world.collision.probe import Footing
from portalspace.world.collision.vicinity import BARRED
from portalspace.world.terrain import WALKABLE_NORMAL_Z
from portalspace.world.vectors import UP, Vec3

_IMPACT_HALVINGS = 8
# A body that cannot get even this much lower is wedged.
_WEDGED = 0.02


class Flight(Mover):
    def go(self, offset: Vec3) -> float:
        """Returns how much of the offset was used."""
        parts = math.ceil(offset.length / (STRIDE * self.probe.radius)) or 1
        move, done = offset.scaled(1 / parts), 0
        while done < parts:
            if parts - done > SHORTEST_RUN:
                done += self.run(move, parts - done - 1)
            ended = self._strike(move) if self.gait is Gait.MISSILE else self._glide(move)
            if ended is not None:
                return (done + ended) / parts
            done += 1
        return 1.0

    def _glide(self, move: Vec3) -> float | None:
        """One part of a flight. If the body lands, returns how much of the part it used."""
        probe, height = self.probe, self.z
        goal = Vec3(self.x + move.x, self.y + move.y, self.z + move.z)
        probe.look(*goal)
        if (ground := probe.ground(*goal)) and ground.open_sea:
            self.wall, goal = direction_of(Vec3(-move.x, -move.y)), Vec3(self.x, self.y, goal.z)
        if (used := self._land(goal, move)) is not None:
            return used
        free = self._push_free(goal)
        if free and free != goal and self._land(free, move) is not None:
            return 1.0
        has_moved = free is not None and self.arrive(*free, None)
        if move.z >= 0 or self.z < height + move.z / 100:
            return None
        lower = self._push_free(Vec3(self.x, self.y, self.z - DESCENT * probe.radius / 2))
        if lower is None or lower.z > self.z - _WEDGED or not probe.near.cell_at(*lower):
            if not probe.passable.issuperset(probe.touched):
                # Nobody stands on a creature. What cannot slip off one falls through it.
                probe.passable.update(probe.touched)
                return None if has_moved else self._glide(move)
            # It can fall no further, as in a gully, so it stands, and can walk or jump away.
            self.footing = Footing(self.z, self.z, UP, 0.0, 0.0)
            return 1.0
        if not has_moved:
            self.arrive(*lower, None)
        return None

    def _push_free(self, point: Vec3) -> Vec3 | None:
        """The point, pushed out of all that a body there overlaps, if that can be done."""
        probe, last = self.probe, None
        for _ in range(PUSHES):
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
            if self.settle(*at, z - probe.radius, z + probe.radius):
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
        if probe.ground(x, y, z) is BARRED or not self.arrive(x, y, z, None):
            return direction_of(Vec3(self.x - x, self.y - y, self.z - z))
        return None
