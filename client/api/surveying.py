"""Questions about walls, which are answered in the caller's thread from one snapshot."""

from collections.abc import Iterable

from portalspace.actors.character.arguments import to_target
from portalspace.actors.entity import Entity, Kind
from portalspace.actors.features.hands import use_radius
from portalspace.actors.features.inventory.possessions import root_of
from portalspace.actors.features.movement.obstacles import obstacles_near, shape_of
from portalspace.actors.features.movement.planning import Destination, request_for, whereabouts
from portalspace.actors.features.using.doors import keys_in
from portalspace.actors.snapshot import Snapshot, WorldView
from portalspace.world.cells import landblocks_apart
from portalspace.world.collision.sight import has_line_of_sight
from portalspace.world.geometry import Geometry
from portalspace.world.navigation.journey import find_route
from portalspace.world.navigation.route import Route, Unreachable
from portalspace.world.navigation.walker import Slow


def nearest_on_foot(
    geometry: Geometry, snapshot: Snapshot, things: Iterable[Entity], limit: float
) -> Entity | None:
    """`things` come nearest first. No walk is shorter than its line, so few are planned."""
    world, nearest = snapshot.world, None
    locked = () if keys_in(world) else {each.guid for each in world.having(lambda it: it.is_locked)}
    for thing in things:
        if thing.guid not in world.entities or world.distance_to(thing.position) > limit:
            continue
        destination = Destination(to_target(thing), use_radius(thing))
        request = request_for(world, snapshot.character, destination, locked)
        route = _to_the_end(find_route(geometry, request))
        if isinstance(route, Route):
            metres = route.length + route.waypoints[-1].position.distance_to(request.goal)
            if metres < limit:
                nearest, limit = thing, metres
    return nearest


def _to_the_end(search: Slow[Route | Unreachable]) -> Route | Unreachable:
    try:
        while True:
            next(search)
    except StopIteration as end:
        found: Route | Unreachable = end.value
        return found


def is_in_sight(geometry: Geometry, world: WorldView, thing: Entity) -> bool:
    here, thing = whereabouts(world), root_of(world, thing)
    if thing.position is None or landblocks_apart(here.cell, thing.position.cell) > 1:
        return False
    near = obstacles_near(world, here)
    doors = [body for each, body in near if each.kind is Kind.DOOR and each.guid != thing.guid]
    viewer, target = shape_of(world, world.player_guid), shape_of(world, thing.guid)
    return has_line_of_sight(geometry, here, viewer, thing.position, target, doors)
