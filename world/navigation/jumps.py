"""Finds the jumps out of a patch of floor: up ledges, across pits and down drops."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from portalspace.world.collision.sweep import Gait, sweep
from portalspace.world.motion.formulas import GRAVITY
from portalspace.world.navigation.lattice import DIRECTIONS, SPACING, Lattice
from portalspace.world.navigation.route import Leap
from portalspace.world.navigation.walker import SAME_LEVEL, Slow, Spot, Walker, spots_at
from portalspace.world.vectors import Vec3

DEEPEST_DROP = 8.0

_DISTANCES = 1.5, 2.5, 4.0, 6.0
_RUN_UP = 0.8
# The top of a jump is this far above both its ends, unless it has to be higher.
_HEADROOM = 0.45
_TICK = 1 / 15
# Jumps are tried about this far apart along an edge.
_APART = 2.0


class Jump(NamedTuple):
    """The body walks to `edge`, then to `take_off`, which may be a step back from it."""

    edge: Spot
    take_off: Spot
    velocity: Vec3
    landing: Spot


def jumps_from(floor: Lattice, leap: Leap) -> Slow[list[Jump]]:
    """`floor` has spread as far as it can. Only jumps that land somewhere else are kept."""
    jumps: list[Jump] = []
    walker, tried = floor.walker, set()
    for edge in floor.came_from:
        for i, j in DIRECTIONS:
            ahead = edge._replace(x=edge.x + i * SPACING, y=edge.y + j * SPACING)
            patch = edge.x // _APART, edge.y // _APART, edge.z // _APART, i, j
            if patch in tried or floor.has_reached(ahead):
                continue
            if walker.step(edge, i * SPACING, j * SPACING, roomy=False):
                continue
            tried.add(patch)
            direction = Vec3(i, j).scaled(1 / math.hypot(i, j))
            for target in _targets(walker, edge, direction, leap):
                is_known = any(target.distance_to(jump.landing) < _APART for jump in jumps)
                if is_known or floor.has_reached(target):
                    continue
                if jump := _attempt(walker, edge, direction, target, leap):
                    jumps.append(jump)
                    break
            yield
    return jumps


def _targets(walker: Walker, edge: Spot, direction: Vec3, leap: Leap) -> Iterator[Spot]:
    origin = edge.position.origin
    far = origin.plus(direction.scaled(_DISTANCES[-1]))
    low = Vec3(min(origin.x, far.x), min(origin.y, far.y), origin.z - DEEPEST_DROP)
    high = Vec3(max(origin.x, far.x), max(origin.y, far.y), origin.z + leap.height)
    probe = walker.probe(edge.cell, low, high)
    for distance in _DISTANCES:
        x, y, _ = origin.plus(direction.scaled(distance))
        yield from spots_at(probe, x, y, low.z, high.z)


def _attempt(walker: Walker, edge: Spot, direction: Vec3, target: Spot, leap: Leap) -> Jump | None:
    back = walker.step(edge, -direction.x * _RUN_UP, -direction.y * _RUN_UP, roomy=False)
    for take_off in filter(None, (back, edge)):
        rise = target.z - take_off.z
        for top in sorted({min(max(rise, 0) + _HEADROOM, leap.height), leap.height}):
            if top <= rise:
                continue
            upward = math.sqrt(2 * GRAVITY * top)
            seconds = (upward + math.sqrt(2 * GRAVITY * (top - rise))) / GRAVITY
            east, north = (target.x - take_off.x) / seconds, (target.y - take_off.y) / seconds
            velocity = Vec3(east, north, upward)
            if math.hypot(east, north) <= leap.speed:
                landing = _fly(walker, take_off, velocity, seconds)
                if landing and landing.distance_to(target) < SAME_LEVEL:
                    return Jump(edge, take_off, velocity, landing)
    return None


def _fly(walker: Walker, start: Spot, velocity: Vec3, seconds: float) -> Spot | None:
    """Where a jump comes down, if it touches nothing on the way and there is room to land."""
    here = start.position
    for tick in range(math.ceil(seconds / _TICK) + 1):
        move = velocity.minus(Vec3(z=GRAVITY * _TICK * (tick + 0.5))).scaled(_TICK)
        walker.effort.sweeps += 1
        swept = sweep(walker.geometry, walker.shape, here, move, walker.obstacles, gait=Gait.FLY)
        here = swept.position
        if swept.wall:
            return None
        if swept.ground:
            return walker.step(Spot.of(here), 0.0, 0.0, roomy=True)
    return None
