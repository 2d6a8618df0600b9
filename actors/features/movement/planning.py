"""Puts what the character wants and knows into a request for the planner."""

from collections.abc import Callable, Container

from portalspace.actors.character.context import Context, Waits
from portalspace.actors.entity import Entity, Kind
from portalspace.actors.errors import NoRoute, NotInWorld, TargetGone
from portalspace.actors.features.inventory.possessions import root_of
from portalspace.actors.features.movement.obstacles import obstacles_near, shape_of
from portalspace.actors.features.state import CharacterState
from portalspace.actors.features.using.doors import keys_in
from portalspace.actors.game_data import GameData
from portalspace.actors.snapshot import WorldView
from portalspace.classes import frozen
from portalspace.runtime.workers import Work
from portalspace.world.collision.bodies import Obstacle
from portalspace.world.motion.formulas import GRAVITY, RUN_SPEED, Abilities
from portalspace.world.motion.orders import Target
from portalspace.world.navigation.atlas import Atlas
from portalspace.world.navigation.journey import RouteRequest, find_route, straight_route
from portalspace.world.navigation.route import Leap, Route, Unreachable
from portalspace.world.navigation.walker import Slow
from portalspace.world.position import Position

PRECISION = 0.05
"""How closely the body is steered to a waypoint, in metres."""

_CREATURES = (Kind.MONSTER, Kind.NPC, Kind.VENDOR)


@frozen
class Destination:
    """For a thing, `within` is the gap between the two bodies."""

    goal: Position | Target
    within: float
    any_height: bool = False
    jumps: bool = False
    atlas: Atlas = Atlas()
    over_barriers: bool = False
    """Whether being near enough will do even with a counter or a fence between."""
    to_see: bool = False
    """Whether a clear line to the thing will do, from any distance."""


@frozen
class PlanRoute(Work):
    keep = False
    request: RouteRequest

    def run(self, source: GameData) -> Slow[Route | Unreachable]:
        return find_route(source.geometry, self.request)


def whereabouts(world: WorldView) -> Position:
    if world.player is None or world.player.position is None:
        raise NotInWorld("the character is not in the world")
    return world.player.position


def place_of(world: WorldView, thing: Entity) -> Position:
    if (position := root_of(world, thing).position) is None:
        raise TargetGone(f"{thing.name} is nowhere in the world")
    return position


def request_for(
    world: WorldView,
    state: CharacterState,
    destination: Destination,
    barred: Container[int] = (),
) -> RouteRequest:
    """`barred` holds the bodies that the walk has already failed to get past."""
    here, shape = whereabouts(world), shape_of(world, world.player_guid)
    goal, within, aim, target = destination.goal, destination.within, None, 0
    if isinstance(goal, Target):
        thing = root_of(world, world.entities[goal.guid])
        target, body = thing.guid, shape_of(world, thing.guid)
        goal, within = place_of(world, thing), within + shape.radius + body.radius
        aim = body if destination.to_see else None
    portals: list[Obstacle] = []
    solids: list[Obstacle] = []
    avoided: list[Obstacle] = []
    doors: list[Obstacle] = []
    has_keys = bool(keys_in(world))
    for entity, obstacle in obstacles_near(world, here):
        if entity.guid == target:
            continue
        if entity.kind is Kind.PORTAL:
            portals.append(obstacle)
        elif entity.guid in barred or entity.kind not in (Kind.DOOR, *_CREATURES):
            solids.append(obstacle)
        elif entity.kind is Kind.DOOR:
            doors.append(obstacle)
            # A locked door may still open from behind.
            avoided += [obstacle] if entity.is_locked and not has_keys else []
        else:
            avoided.append(obstacle)
    abilities = state.abilities or Abilities()
    speed = RUN_SPEED * abilities.run_rate(1.0)
    may_jump = destination.jumps and abilities.can_jump
    return RouteRequest(
        shape,
        here,
        goal,
        within=max(within - PRECISION, 0.0),
        any_height=destination.any_height,
        over_barriers=destination.over_barriers,
        to_see=aim,
        portals=tuple(portals),
        solids=tuple(solids),
        avoided=tuple(avoided),
        doors=tuple(doors),
        speed=speed,
        jump=Leap(full_jump(state), speed) if may_jump else None,
        atlas=destination.atlas,
    )


def full_jump(state: CharacterState) -> float:
    """The height of the character's best jump, in metres."""
    return (state.abilities or Abilities()).launch_speed(1.0, 1.0) ** 2 / (2 * GRAVITY)


def plan(
    me: Context, request: RouteRequest, check: Callable[[], None] = lambda: None
) -> Waits[Route | Unreachable]:
    """With nothing to plan on, no worker is troubled, and so no thread is started."""
    if not (me.has_geometry or request.atlas.links):
        return straight_route(request)
    found: Route | Unreachable = yield from me.have_done(PlanRoute(request), check)
    return found


def name_of(me: Context, goal: Position | Target) -> str:
    return str(goal) if isinstance(goal, Position) else me.entity(goal).name


def no_route(me: Context, goal: Position | Target, failure: Unreachable) -> NoRoute:
    text = f"there is no route from {whereabouts(me.world)} to {name_of(me, goal)}: {failure}"
    return NoRoute(text, failure.reason, failure.nearest)
