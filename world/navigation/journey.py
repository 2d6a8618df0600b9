"""Finds the quickest way to a goal, as walks that portals and recalls may join."""

import contextlib
import heapq
import itertools
import math

import attrs

from portalspace.classes import frozen
from portalspace.world import cells
from portalspace.world.collision.bodies import Obstacle
from portalspace.world.collision.sight import has_line_of_sight
from portalspace.world.collision.sites import has_walls, site_of
from portalspace.world.collision.sweep import Gait, sweep
from portalspace.world.geometry import Geometry, GeometryUnavailable, ground_under
from portalspace.world.motion.formulas import RUN_SPEED
from portalspace.world.navigation.atlas import Atlas, Link, PortalLink
from portalspace.world.navigation.planner import planner_for
from portalspace.world.navigation.route import Leap, Route, Unreachable, Waypoint, Why
from portalspace.world.navigation.walker import Slow
from portalspace.world.position import Position
from portalspace.world.shapes import Shape
from portalspace.world.vectors import Vec3

WALK_LIMIT = 32
"""One journey's search plans at most this many walks."""

PORTAL_SECONDS, SPELL_SECONDS, RECALL_SECONDS = 8.0, 15.0, 25.0
"""What each is reckoned to take, with the time in portal space."""

PORTAL_REACH = 3.0

_WAIST = Vec3(0.0, 0.0, 0.5)
_STRIDE = 1.0

Stage = tuple[int | None, int | None]
"""A walk from one link's exit to another's entrance, by their numbers. None is either end."""


@frozen
class RouteRequest:
    """The route goes round `portals` and `solids`, round `avoided` if it can, and through `doors`.

    With `over_barriers`, a spot `within` the distance will do out of sight, if none is in sight.
    With `to_see`, the route ends as soon as a body of that shape at the goal is in sight.
    """

    shape: Shape = attrs.field(repr=False)
    start: Position
    goal: Position
    within: float = 0.0
    any_height: bool = False
    over_barriers: bool = False
    to_see: Shape | None = attrs.field(default=None, repr=False)
    portals: tuple[Obstacle, ...] = attrs.field(default=(), repr=False)
    solids: tuple[Obstacle, ...] = attrs.field(default=(), repr=False)
    avoided: tuple[Obstacle, ...] = attrs.field(default=(), repr=False)
    doors: tuple[Obstacle, ...] = attrs.field(default=(), repr=False)
    speed: float = RUN_SPEED
    jump: Leap | None = None
    atlas: Atlas = Atlas()


def find_route(geometry: Geometry, request: RouteRequest) -> Slow[Route | Unreachable]:
    """Where the ground is unknown, a walk is a straight line."""
    if request.to_see:
        return _route_into_sight(geometry, request, request.to_see)
    if request.atlas.links:
        return _Journey(geometry, request).search()
    return _walk(geometry, request)


def straight_route(request: RouteRequest) -> Route | Unreachable:
    start, goal = request.start, request.goal
    if (start.indoors or goal.indoors) and cells.landblocks_apart(start.cell, goal.cell) > 1:
        return Unreachable(Why.OTHER_DUNGEON)
    return Route((Waypoint(start), Waypoint(goal)))


def _walk(geometry: Geometry, request: RouteRequest) -> Slow[Route | Unreachable]:
    """Bodies collide only where walls are known."""
    with contextlib.suppress(GeometryUnavailable):
        request = attrs.evolve(request, goal=_in_its_cell(geometry, request.goal))
        request = attrs.evolve(request, any_height=_wants_the_ground(geometry, request))
    if not has_walls(geometry, request.start.cell):
        request = attrs.evolve(request, solids=(), avoided=(), doors=())
    found = yield from _plan(geometry, request)
    if isinstance(found, Unreachable) and request.avoided and found.reason is not Why.TOO_FAR:
        found = yield from _plan(geometry, request := attrs.evolve(request, avoided=()))
    if isinstance(found, Route):
        return found
    if found.reason is Why.UNKNOWN_WALLS:
        return straight_route(request)
    if request.over_barriers and found.reason is Why.WALLED_OFF:
        return (yield from _plan(geometry, request, in_sight=False))
    return found


def _plan(
    geometry: Geometry, request: RouteRequest, in_sight: bool = True
) -> Slow[Route | Unreachable]:
    return planner_for(geometry).search(
        request.shape,
        request.start,
        request.goal,
        within=request.within,
        in_sight=in_sight,
        any_height=request.any_height,
        obstacles=(*request.portals, *request.solids, *request.avoided),
        doors=request.doors,
        jump=request.jump,
    )


def _in_its_cell(geometry: Geometry, goal: Position) -> Position:
    """A goal that was worked out from coordinates or from an offset may name the wrong cell."""
    site, middle = site_of(geometry, goal.landblock), goal.origin.plus(_WAIST)
    if site is None or not goal.indoors or (room := site.room(goal.cell)) is None:
        return goal
    if room.holds(*middle):
        return goal
    if other := next(iter(site.rooms_holding(middle)), None):
        return attrs.evolve(goal, cell=other.cell)
    outdoors = attrs.evolve(goal, cell=goal.landblock << 16 | 1)
    return goal if site.is_dungeon else outdoors.normalised()


def _wants_the_ground(geometry: Geometry, request: RouteRequest) -> bool:
    """An outdoor goal that was made by an offset may be in the air, or inside a hill."""
    goal = request.goal
    if request.any_height or (ground := ground_under(geometry, goal)) is None:
        return request.any_height
    height = goal.origin.z - ground.z
    if abs(height) < request.shape.height:
        return False
    if height < 0:
        return True
    fallen = sweep(geometry, request.shape, goal, Vec3(0.0, 0.0, -height), gait=Gait.FLY)
    return fallen.position.origin.z - ground.z < request.shape.height


def _route_into_sight(
    geometry: Geometry, request: RouteRequest, target: Shape
) -> Slow[Route | Unreachable]:
    def sees(here: Position) -> bool:
        return has_line_of_sight(geometry, here, request.shape, request.goal, target, request.doors)

    if sees(request.start):
        return Route((Waypoint(request.start),))
    route = yield from _walk(geometry, request)
    if isinstance(route, Unreachable):
        return route
    for number, (start, end) in enumerate(itertools.pairwise(route.waypoints), 1):
        here = start.position
        strides = math.ceil(here.distance_to(end.position) / _STRIDE)
        for _ in range(strides):
            stride = start.position.offset_to(end.position).scaled(1 / strides)
            here = sweep(geometry, request.shape, here, stride).position
            if sees(here):
                return Route((*route.waypoints[:number], attrs.evolve(end, position=here)))
            yield
    return route


class _Journey:
    """Takes each walk for a straight line until it is part of the best way, and then plans it.

    A walk is never shorter than the line, so a best way whose walks are all planned is the answer.
    """

    def __init__(self, geometry: Geometry, request: RouteRequest) -> None:
        self._geometry, self._request, self._links = geometry, request, request.atlas.links
        self._walks: dict[Stage, Route | Unreachable] = {}
        self._dungeons: set[int] = set()

    def search(self) -> Slow[Route | Unreachable]:
        while (stages := (yield from self._best_way())) is not None:
            unplanned = [each for each in stages if each not in self._walks]
            if not unplanned:
                return self._joined(stages)
            yield from self._plan(unplanned[0])
        if (None, None) not in self._walks:
            yield from self._plan((None, None))
        return self._walks[None, None]

    def _best_way(self) -> Slow[list[Stage] | None]:
        """Dijkstra's search, in seconds. A recall is only ever worth taking at the start."""
        links, arrived = self._links, len(self._links)
        portals = [n for n, link in enumerate(links) if isinstance(link, PortalLink)]
        best: dict[int | None, float] = {}
        came_from: dict[int, int | None] = {}
        queue: list[tuple[float, int]] = []
        seconds, at = 0.0, None
        while at != arrived:
            for to in (None, *(range(arrived) if at is None else portals)):
                number = arrived if to is None else to
                if seconds >= best.get(number, math.inf):
                    continue
                total = seconds + self._metres((at, to)) / self._request.speed
                total += 0.0 if to is None else _seconds_for(links[to])
                if total < min(best.get(number, math.inf), best.get(arrived, math.inf)):
                    best[number], came_from[number] = total, at
                    heapq.heappush(queue, (total, number))
            yield
            while queue and queue[0][0] > best[queue[0][1]]:
                heapq.heappop(queue)
            if not queue:
                return None
            seconds, at = heapq.heappop(queue)
        stages: list[Stage] = [(came_from[arrived], None)]
        while (link := stages[0][0]) is not None:
            stages.insert(0, (came_from[link], link))
        return stages

    def _ends(self, stage: Stage) -> tuple[Position, Position]:
        after, before = stage
        start = self._request.start if after is None else self._links[after].exit
        if before is None:
            return start, self._request.goal
        link = self._links[before]
        return start, link.entrance if isinstance(link, PortalLink) else start

    def _metres(self, stage: Stage) -> float:
        if (walk := self._walks.get(stage)) is not None:
            return walk.length if isinstance(walk, Route) else math.inf
        start, end = self._ends(stage)
        is_apart = start.landblock != end.landblock and (
            (start.indoors and start.landblock in self._dungeons)
            or (end.indoors and end.landblock in self._dungeons)
        )
        if is_apart or len(self._walks) >= WALK_LIMIT:
            return math.inf
        within = self._request.within if stage[1] is None else PORTAL_REACH
        return max(start.horizontal_distance_to(end) - within, 0.0)

    def _plan(self, stage: Stage) -> Slow[None]:
        start, end = self._ends(stage)
        request = attrs.evolve(self._request, start=start, goal=end)
        if stage[1] is not None:
            request = attrs.evolve(request, within=PORTAL_REACH, any_height=False)
        if start is end:
            self._walks[stage] = Route((Waypoint(start),))
            return
        walk = yield from _walk(self._geometry, request)
        if stage[1] is not None and walk == straight_route(request):
            walk = _stopping_short(request) if isinstance(walk, Route) else walk
        self._walks[stage] = walk
        if isinstance(walk, Unreachable) and walk.reason is Why.OTHER_DUNGEON:
            self._dungeons.update(each.landblock for each in (start, end) if self._is_below(each))

    def _is_below(self, place: Position) -> bool:
        """Whether it is in a dungeon. Where walls are unknown, any room is taken for one."""
        with contextlib.suppress(GeometryUnavailable):
            if place.indoors and (site := site_of(self._geometry, place.landblock)):
                return site.is_dungeon
        return place.indoors

    def _joined(self, stages: list[Stage]) -> Route:
        waypoints: list[Waypoint] = []
        for stage in stages:
            walk, link = self._walks[stage], None if stage[0] is None else self._links[stage[0]]
            assert isinstance(walk, Route)
            first, *rest = walk.waypoints
            waypoints += (attrs.evolve(first, link=link), *rest)
        return Route(tuple(waypoints))


def _stopping_short(request: RouteRequest) -> Route:
    """A straight line to a portal, which must not end inside it."""
    start, line = request.start, request.start.offset_to(request.goal)
    part = 1 - request.within / max(line.length, request.within)
    return Route((Waypoint(start), Waypoint(start.moved(line.scaled(part)))))


def _seconds_for(link: Link) -> float:
    if isinstance(link, PortalLink):
        return PORTAL_SECONDS
    return RECALL_SECONDS if isinstance(link.by, str) else SPELL_SECONDS
