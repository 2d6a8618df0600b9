"""The way in: finds the two ends, searches, smooths what was found, and names its doors."""

import functools
import itertools
import math
from collections.abc import Iterable
from typing import Any, cast

import attrs

from portalspace.classes import frozen
from portalspace.world import cells
from portalspace.world.collision.bodies import Obstacle
from portalspace.world.collision.placement import PlacementFlags, find_placement
from portalspace.world.collision.sight import is_clear
from portalspace.world.collision.sites import cell_holding, has_walls, site_of
from portalspace.world.collision.sweep import Gait, sweep
from portalspace.world.geometry import Geometry, GeometryUnavailable, ground_under
from portalspace.world.navigation.chart import Chart, Surveyor
from portalspace.world.navigation.jumps import DEEPEST_DROP
from portalspace.world.navigation.lattice import DIRECTIONS, Goal
from portalspace.world.navigation.route import Leap, Route, Unreachable, Waypoint, Why
from portalspace.world.navigation.search import Search, Turn
from portalspace.world.navigation.smoothing import smooth
from portalspace.world.navigation.walker import Effort, Slow, Spot, Walker
from portalspace.world.position import Position
from portalspace.world.shapes import Shape
from portalspace.world.vectors import ZERO, Vec3

CACHED_PLANNERS = 4
CACHED_SHAPES = 8

# A goal that is closer to a wall than the body's radius is still reached.
_LEAST_TOLERANCE = 0.6
_ROUGHLY = 4, 8, 12


class Planner:
    """Any thread may use it. What it works out about a place serves all later searches."""

    def __init__(self, geometry: Geometry) -> None:
        self._geometry = geometry
        self._chart = functools.lru_cache(CACHED_SHAPES)(lambda shape: Chart())

    def plan(
        self, shape: Shape, start: Position, goal: Position, **options: Any
    ) -> Route | Unreachable:
        """Runs `search` to its end."""
        search = self.search(shape, start, goal, **options)
        try:
            while True:
                next(search)
        except StopIteration as end:
            return cast(Route | Unreachable, end.value)

    def search(
        self,
        shape: Shape,
        start: Position,
        goal: Position,
        *,
        within: float = 0.0,
        in_sight: bool = True,
        any_height: bool = False,
        obstacles: Iterable[Obstacle] = (),
        doors: Iterable[Obstacle] = (),
        jump: Leap | None = None,
    ) -> Slow[Route | Unreachable]:
        """A route to the goal, or to a spot `within` that many metres and perhaps `in_sight`.

        With `any_height`, an outdoor goal is on the terrain. The route goes round `obstacles` and
        through `doors`. It has jumps only if `jump` is given and there is no way on foot.
        """
        solid = tuple(each for each in obstacles if not each.ethereal)
        walker = Walker(self._geometry, shape, solid, Effort())
        try:
            ends = self._ends(walker, start, goal, within, any_height, in_sight)
        except GeometryUnavailable:
            return Unreachable(Why.UNKNOWN_WALLS)
        if isinstance(ends, Why):
            return Unreachable(ends)
        first, target = ends
        surveyor = Surveyor(self._chart(shape), walker)
        found: list[Turn] | Why
        if target.is_near_enough and target.is_near_enough(first):
            found = [Turn(first)]
        elif surveyor.walks(first, target.spot):
            found = [Turn(first), Turn(target.spot)]
        else:
            search = Search(surveyor, first, target, None)
            found = yield from search.run()
            if jump and isinstance(found, Why):
                search = Search(surveyor, first, target, jump)
                found = yield from search.run()
            if isinstance(found, Why):
                return Unreachable(found, _position(walker, search.nearest))
            found = yield from smooth(surveyor, found, target)
        return _route(walker, _cut_short(walker, found, target), tuple(doors))

    def _ends(
        self,
        walker: Walker,
        start: Position,
        goal: Position,
        within: float,
        any_height: bool,
        in_sight: bool,
    ) -> tuple[Spot, Goal] | Why:
        geometry = self._geometry
        if not start.is_valid:
            return Why.NO_FOOTING_AT_START
        if not goal.is_valid:
            return Why.NO_FOOTING_AT_GOAL
        start, goal = start.normalised(), goal.normalised()
        dungeons = {self._dungeon(start), self._dungeon(goal)}
        if len(dungeons) > 1:
            return Why.OTHER_DUNGEON
        for end in start, goal:
            if not (has_walls(geometry, end.cell) if end.indoors else geometry.has_terrain):
                return Why.UNKNOWN_WALLS
        if any_height:
            goal = _on_the_ground(walker, goal)
        first, last = _footing(walker, start, ()), _footing(walker, goal, walker.obstacles)
        if first is None:
            return Why.NO_FOOTING_AT_START
        if last and (any_height or last.distance_to(goal) <= max(within, _LEAST_TOLERANCE)):
            spot = Spot.of(last)
        elif last and last.horizontal_distance_to(goal) <= _LEAST_TOLERANCE:
            spot, goal = Spot.of(last), last
        elif within and (cell := cell_holding(geometry, _middle(walker, goal), anywhere=True)):
            spot = Spot.of(goal)._replace(cell=cell)
        else:
            return Why.NO_FOOTING_AT_GOAL
        aim, middle = Spot.of(goal), _middle(walker, goal)
        eyes = walker.shape.moving_spheres[-1].centre

        def is_near_enough(here: Spot) -> bool:
            if here.distance_to(aim) > within:
                return False
            return not in_sight or is_clear(geometry, here.position.moved(eyes), middle)

        return Spot.of(first), Goal(spot, is_near_enough if within else None)

    def _dungeon(self, position: Position) -> int | None:
        site = site_of(self._geometry, position.landblock) if position.indoors else None
        return position.landblock if site and site.is_dungeon else None


def planner_for(geometry: Geometry) -> Planner:
    """The one that all clients with this geometry share. A user's geometry need have no hash."""
    return _planner_for(_Same(geometry))


@frozen
class _Same:
    geometry: Geometry = attrs.field(eq=id)


@functools.lru_cache(CACHED_PLANNERS)
def _planner_for(same: _Same) -> Planner:
    return Planner(same.geometry)


def _on_the_ground(walker: Walker, goal: Position) -> Position:
    """Map coordinates are rough, so if the goal is on a cliff, ground beside it serves."""
    for metres, (i, j) in [(0, (0, 0)), *itertools.product(_ROUGHLY, DIRECTIONS)]:
        spot = goal.moved(Vec3(i * metres, j * metres))
        if (ground := ground_under(walker.geometry, spot)) and ground.walkable:
            return spot.at_height(walker.shape.resting_height(ground))
    return goal


def _footing(walker: Walker, position: Position, others: Iterable[Obstacle]) -> Position | None:
    """Where a body that is put there comes to stand."""
    geometry, shape = walker.geometry, walker.shape
    placed = find_placement(geometry, shape, position, PlacementFlags.CORRECTION, others)
    if placed.position is None or placed.walkable:
        return placed.position
    fallen = sweep(geometry, shape, placed.position, Vec3(z=-DEEPEST_DROP), gait=Gait.FLY)
    return fallen.position if fallen.ground else None


def _middle(walker: Walker, position: Position) -> Position:
    return position.moved(walker.shape.moving_spheres[0].centre)


def _cut_short(walker: Walker, turns: list[Turn], goal: Goal) -> list[Turn]:
    """Ends the last leg as soon as it is near enough."""
    if goal.is_near_enough is None or len(turns) < 2 or turns[-1].jump:
        return turns
    start, end = turns[-2].spot, turns[-1].spot
    if goal.is_near_enough(start):
        return _cut_short(walker, turns[:-1], goal)
    short, enough = 0.0, 1.0
    while (enough - short) * start.distance_to(end) > 0.1:
        part = (short + enough) / 2
        last = turns[-1].spot
        here = walker.step(start, (end.x - start.x) * part, (end.y - start.y) * part, roomy=False)
        if here and goal.is_near_enough(here):
            enough, last = part, here
        else:
            short = part
        turns = [*turns[:-1], Turn(last)]
    return turns


def _route(walker: Walker, turns: list[Turn], doors: tuple[Obstacle, ...]) -> Route:
    waypoints = [Waypoint(_position(walker, turns[0].spot))]
    for before, turn in itertools.pairwise(turns):
        here, there = waypoints[-1].position, _position(walker, turn.spot)
        if math.dist(before.spot[:2], turn.spot[:2]) < cells.EPSILON:
            continue
        met: tuple[int, ...] = ()
        if doors:
            open_doors = [Obstacle(d.guid, d.shape, d.position, ethereal=True) for d in doors]
            offset = here.offset_to(there)
            met = sweep(
                walker.geometry, walker.shape, here, offset, open_doors, gait=Gait.WALK_STRAIGHT
            ).touched
        waypoints.append(Waypoint(there, turn.jump, met))
    return Route(tuple(waypoints))


def _position(walker: Walker, spot: Spot) -> Position:
    """The same whatever was searched before, which a replay depends on.

    A way that was found in a like room differs in its last digits, and a spot on a border bears the
    name of whichever cell was searched first.
    """
    x, y, z = (round(part, 5) for part in spot[:3])
    position = Spot(x, y, z, spot.cell).position
    middle = _middle(walker, position)
    cell = cell_holding(walker.geometry, middle) or spot.cell
    if (site := site_of(walker.geometry, cell >> 16)) and (room := site.room(cell)):
        beside = (site.room(portal.leads_to) for portal in room.portals)
        cell = min([cell, *(each.cell for each in beside if each and each.holds(*middle.origin))])
    return Position(cell, Position(cell, ZERO).offset_to(position)).normalised()
