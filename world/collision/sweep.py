"""The one function that moves a body through the world.

A move is made in parts shorter than the body's radius, so that its centre can never cross a
polygon. After each part the body is put on the floor and pushed out of what it overlaps, and that
push is what makes it slide. Stretches where nothing is near are covered at once.
"""

import math
from collections.abc import Iterable
from typing import NamedTuple

from portalspace.world.collision.bodies import Obstacle
from portalspace.world.collision.flying import Flight
from portalspace.world.collision.mover import Gait
from portalspace.world.collision.open_ground import walk_in_the_open
from portalspace.world.collision.probe import Probe
from portalspace.world.collision.walking import Walk
from portalspace.world.geometry import Geometry
from portalspace.world.position import Position
from portalspace.world.shapes import Shape
from portalspace.world.vectors import UP, Vec3

__all__ = ["Gait", "Swept", "sweep"]

_LONGEST_MOVE = 1e5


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
    overhung: bool = False
    """At some point it stood on the edge of a floor, with its centre beyond it."""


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
    or else at its starting height. A `floor` also counts above terrain whose buildings are unknown.
    """
    length = offset.length
    if not (length < _LONGEST_MOVE and abs(sum(start.origin)) + shape.reach < math.inf):
        return Swept(start, None, None, (), 0.0, None)
    reach = length + 2 * shape.reach
    nearby = [
        o for o in obstacles if start.horizontal_distance_to(o.position) <= reach + o.shape.reach
    ]
    is_free = not nearby and (gait is Gait.WALK or gait is Gait.WALK_OFF)
    if is_free and (walked := walk_in_the_open(geometry, shape, start, offset, floor)):
        return Swept(*walked, None, (), 1.0, None)
    probe = Probe(geometry, shape, start, nearby, floor)
    is_aloft = gait in (Gait.FLY, Gait.MISSILE)
    body = Flight(probe, start, gait) if is_aloft else Walk(probe, start, gait)
    if probe.near.missing is not None:
        return Swept(start, UP, None, (), 1.0, probe.near.missing)
    fraction = body.go(offset)
    return Swept(
        probe.position(body.x, body.y, body.z),
        body.footing.normal if body.footing else None,
        body.wall,
        tuple(probe.touched),
        fraction,
        probe.near.missing,
        body.has_overhung,
    )
