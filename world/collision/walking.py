"""A sweep that keeps to the floor."""

import math

from portalspace.world.cells import EPSILON
from portalspace.world.collision.mover import SHORTEST_RUN, STRIDE, Gait, Mover, direction_of
from portalspace.world.terrain import WALKABLE_NORMAL_Z
from portalspace.world.vectors import UP, Vec3

_STEEPEST_SLOPE = math.tan(math.acos(WALKABLE_NORMAL_Z))
_SHORT_STRIDES = 4


class Walk(Mover):
    def go(self, offset: Vec3) -> float:
        """Returns how much of the offset was used."""
        probe, is_straight = self.probe, self.gait is Gait.WALK_STRAIGHT
        length = math.hypot(offset.x, offset.y)
        parts = math.ceil(length / (STRIDE * probe.radius / (2 if is_straight else 1))) or 1
        east, north = offset.x / parts, offset.y / parts
        rise = max(probe.shape.step_up, _STEEPEST_SLOPE * length / parts) + EPSILON
        drop = max(probe.shape.drop, _STEEPEST_SLOPE * length / parts) + EPSILON
        self.footing = probe.footing(self.x, self.y, self.z, self.z - drop, self.z + EPSILON * 5)
        done = next_run = 0
        while done < parts:
            normal = self.footing.normal if self.footing else UP
            move = along_floor(east, north, normal, keeps_length=is_straight)
            if parts - done > SHORTEST_RUN and done >= next_run and self.footing:
                done += self.run(move, parts - done - 1)
                next_run = done + SHORTEST_RUN
            x, y = self.x, self.y
            if not is_straight:
                self._advance(move.x, move.y, rise, drop)
            elif not self.settle(x + east, y + north, self.z, self.z - drop, self.z + rise):
                return done / parts
            done += 1
            if self.footing is None:
                return done / parts
            if abs(self.x - x) + abs(self.y - y) < EPSILON / 100:
                break
        return 1.0

    def _advance(self, east: float, north: float, rise: float, drop: float) -> None:
        """One part of a walk. A long one that meets something is made again, in short ones."""
        before, cell, wall = (self.x, self.y, self.z, self.footing), self.probe.near.cell, self.wall
        length, self.wall = math.hypot(east, north), None
        is_short = length <= STRIDE * self.probe.radius / 2
        if self._stride(east, north, rise, drop) and (self.wall is None or is_short):
            self.wall = self.wall or wall
            return
        self.x, self.y, self.z, self.footing = before
        self.probe.enter(cell)
        for _ in range(_SHORT_STRIDES):
            if not self._stride(east / _SHORT_STRIDES, north / _SHORT_STRIDES, rise, drop):
                break
        self.wall = self.wall or direction_of(Vec3(-east, -north))

    def _stride(self, east: float, north: float, rise: float, drop: float) -> bool:
        """A step on which the body does not fit is a wall."""
        x, y, z = self.x + east, self.y + north, self.z
        slope = _STEEPEST_SLOPE * math.hypot(east, north) + EPSILON
        return self.settle(x, y, z, z - drop, z + rise) or (
            slope < rise and self.settle(x, y, z, z - drop, z + slope)
        )


def along_floor(east: float, north: float, normal: Vec3, *, keeps_length: bool) -> Vec3:
    """Downhill a move keeps its length on the map. Uphill it is projected onto the slope."""
    nx, ny, nz = normal
    away = east * nx + north * ny
    if keeps_length or away >= 0 or nz < WALKABLE_NORMAL_Z:
        return Vec3(east, north, -away / nz)
    return Vec3(east - nx * away, north - ny * away, -nz * away)
