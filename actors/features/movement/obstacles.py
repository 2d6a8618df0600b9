"""The entities that matter to a walk, as the planner and the sweep see them."""

import math
from collections.abc import Iterable, Iterator

from portalspace.actors.entity import Entity, Kind
from portalspace.actors.snapshot import WorldView
from portalspace.world.collision.bodies import Obstacle
from portalspace.world.motion.physics import PLAYER_GUIDS
from portalspace.world.physics_state import ETHEREAL, HIDDEN, MISSILE
from portalspace.world.position import Position
from portalspace.world.shapes import HUMAN, Shape

RANGE = 80.0
"""Anything further off is taken into account once the walk has come this near."""

_STRIDE = 0.25
_OTHER_FLOOR = 2.5


def shape_of(world: WorldView, guid: int) -> Shape:
    return world.shapes.get(guid) or HUMAN.shape()


def obstacles_near(world: WorldView, here: Position) -> Iterator[tuple[Entity, Obstacle]]:
    """Solid bodies at rest, shut doors among them, and portals, which a touch would set off.

    Players pass through each other. A portal that the player is standing in is left out.
    """
    for guid in sorted(each for each in world.shapes if each not in PLAYER_GUIDS):
        entity = world.entities[guid]
        there, is_portal = entity.position, entity.kind is Kind.PORTAL
        is_passable = entity.physics_state & (ETHEREAL | HIDDEN | MISSILE) and not is_portal
        if is_passable or there is None or any(entity.velocity):
            continue
        if here.distance_to(there) < RANGE:
            obstacle = Obstacle(guid, world.shapes[guid], there)
            if not (is_portal and obstacle.overlaps(shape_of(world, world.player_guid), here)):
                yield entity, obstacle


def first_met(
    shape: Shape, start: Position, end: Position, obstacles: Iterable[Obstacle]
) -> tuple[float, int] | None:
    """How many metres a straight walk goes before it touches one of them, and that one's GUID."""
    met = ((_metres_to(each, shape, start, end), each.guid) for each in obstacles)
    return min((each for each in met if each[0] < math.inf), default=None)


def _metres_to(obstacle: Obstacle, shape: Shape, start: Position, end: Position) -> float:
    length, reach = start.horizontal_distance_to(end), obstacle.shape.reach + shape.radius
    if length < _STRIDE / 10:
        return math.inf
    step, offset = start.offset_to(end).scaled(1 / length), start.offset_to(obstacle.position)
    along, aside = offset.x * step.x + offset.y * step.y, offset.x * step.y - offset.y * step.x
    # Indoors a leg may climb anywhere along its length, so any height between its ends is possible.
    low, high = sorted((0.0, step.z * length))
    is_level = not start.indoors or low - _OTHER_FLOOR < offset.z < high + _OTHER_FLOOR
    if abs(aside) > reach or not is_level:
        return math.inf
    metres, last = max(along - reach, 0.0), min(along + reach, length)
    while metres < last:
        point = start.moved(step.scaled(min(metres + _STRIDE, last)))
        if obstacle.overlaps(shape, point.at_height(obstacle.position.origin.z)):
            return metres
        metres += _STRIDE
    return math.inf
