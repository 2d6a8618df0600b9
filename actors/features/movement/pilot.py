"""Plans a walk's routes, and judges whether the latest one still holds."""

import contextlib
import math
from collections.abc import Iterator
from typing import NoReturn

import attrs

from portalspace.actors.character.context import Context, Waits
from portalspace.actors.entity import Entity, Kind
from portalspace.actors.errors import ActionError, ActionRefused, Blocked, NoRoute
from portalspace.actors.features.diversions import Diversions
from portalspace.actors.features.inventory.possessions import root_of
from portalspace.actors.features.movement import planning
from portalspace.actors.features.movement.obstacles import first_met, obstacles_near, shape_of
from portalspace.actors.features.movement.planning import Destination
from portalspace.net.names import ErrorCode
from portalspace.world.collision.bodies import Obstacle
from portalspace.world.motion.orders import Stop
from portalspace.world.motion.results import Result
from portalspace.world.navigation.route import Route, Unreachable
from portalspace.world.position import Position

WALK_DEADLINE = 300.0
"""A walk has this long to get nearer, and a second more for each metre of its route."""

SETBACKS = 3
"""After this many in a row without getting nearer, one more ends the walk."""

_HEADWAY = 2.0
_STRAYING = 2.0
_OFF_THE_LINE = 0.15


class Replan(Exception):
    """The route no longer holds."""


class Pilot:
    """Any other order for the body ends its walk, as does a death or a teleport."""

    def __init__(self, me: Context, destination: Destination) -> None:
        self.me, self.destination = me, destination
        self.barred: dict[int, Blocked] = {}
        """The bodies that the walk has failed to get past, each with the error that says so."""
        self._moved = me.memory(Diversions)
        self._as_planned = attrs.evolve(self._moved)
        self._aim: Position | None = None
        self._known: frozenset[Obstacle] = frozenset()
        self._shortest, self._setbacks = math.inf, 0

    @property
    def here(self) -> Position:
        return planning.whereabouts(self.me.world)

    @property
    def goal(self) -> Position:
        goal = self.destination.goal
        if isinstance(goal, Position):
            return goal
        return planning.place_of(self.me.world, self.me.entity(goal))

    @contextlib.contextmanager
    def in_charge(self) -> Iterator[None]:
        requests = self.me.requests
        is_nested, requests.walker = requests.walker is self.me, self.me
        try:
            yield
        finally:
            if requests.walker is self.me and not is_nested:
                requests.walker = None
            if requests.walker in (None, self.me):
                self.show(None)

    def set_out(self) -> Waits[None]:
        """Waits until the body is ours to move, and has it stand still."""
        me, requests = self.me, self.me.requests

        def is_free() -> bool:
            return not me.world.in_portal_space and requests.led <= {me}

        yield from me.until(lambda: is_free() or requests.walker is not me)
        self._as_planned, self._shortest = attrs.evolve(self._moved), math.inf
        self.check()
        if requests.moving:
            yield from me.steer(Stop())

    def show(self, route: Route | None) -> None:
        if route != self.me.state.route:
            self.me.requests.tracker.update(route=route)

    # Planning

    def search(self) -> Waits[Route | Unreachable]:
        """The search is called off as soon as the walk has ended."""
        me, self._aim = self.me, self.goal
        request = planning.request_for(me.world, me.state, self.destination, self.barred)
        self._known = frozenset((*request.portals, *request.solids, *request.avoided))
        return (yield from planning.plan(me, request, self.check))

    def plan(self) -> Waits[Route]:
        self.check()
        self._as_planned.corrections = self._moved.corrections
        route = yield from self.search()
        if isinstance(route, Unreachable):
            raise next(reversed(self.barred.values()), None) or self._no_route(route)
        if route.length < self._shortest - _HEADWAY:
            self._shortest, self._setbacks = route.length, 0
            if self.me.due < math.inf:
                self.me.allow(WALK_DEADLINE + route.length)
        return route

    def _no_route(self, failure: Unreachable) -> NoRoute:
        return planning.no_route(self.me, self.destination.goal, failure)

    def is_direct(self, route: Route) -> bool:
        """Whether it is a walk straight at the goal."""
        start, end = route.waypoints[0].position, route.waypoints[-1]
        if len(route.waypoints) > 2 or end.jump or end.link or self._aim is None:
            return False
        error = math.radians(start.bearing_to(end.position) - start.bearing_to(self._aim))
        aside = 2 * start.horizontal_distance_to(end.position) * abs(math.sin(error / 2))
        return aside < _OFF_THE_LINE

    # Looking out

    @property
    def is_disturbed(self) -> bool:
        me = self.me
        return me.state.dead or me.requests.walker is not me or self._moved != self._as_planned

    @property
    def has_strayed(self) -> bool:
        """Whether the goal has moved enough to matter from this far off."""
        goal = self.goal
        allowed = max(_STRAYING, self.here.distance_to(goal) / 4)
        return self._aim is not None and self._aim.distance_to(goal) > allowed

    def check(self) -> None:
        """Raises if the walk has ended."""
        if self.me.state.dead:
            raise ActionRefused("The character is dead.", ErrorCode.DEAD)
        if self._moved.teleports != self._as_planned.teleports:
            raise ActionError(Result.TELEPORTED.reason)
        if self.me.requests.walker is not self.me:
            raise ActionError(Result.CANCELLED.reason)

    def review(self) -> None:
        """Raises Replan as well, if the server has put the character back."""
        self.check()
        if self._moved.corrections != self._as_planned.corrections:
            self.set_back(Blocked("the server keeps putting the character back"))

    def door_ahead(self, end: Position) -> tuple[float, Entity] | None:
        """The first shut door on the line to `end`, and the metres to it.

        Raises Replan if something that the route took no account of comes first.
        """
        me, here, goal = self.me, self.here, self.destination.goal
        world = me.world
        ignored = None if isinstance(goal, Position) else root_of(world, me.entity(goal)).guid
        met = first_met(
            shape_of(world, me.guid),
            here,
            end,
            (
                obstacle
                for entity, obstacle in obstacles_near(world, here)
                if entity.guid != ignored and entity.guid not in self.barred
                if entity.kind is Kind.DOOR or obstacle not in self._known
            ),
        )
        if met is None:
            return None
        if (entity := world.entities[met[1]]).kind is not Kind.DOOR:
            raise Replan
        return met[0], entity

    # Failing

    def set_back(self, cause: Blocked) -> NoReturn:
        self._setbacks += 1
        if self._setbacks > SETBACKS:
            self._setbacks = 0
            raise self._located(cause)
        raise Replan

    def bar(self, cause: Blocked) -> NoReturn:
        """Later routes go round its obstacle. If none does, the walk ends with this error."""
        assert cause.obstacle is not None
        self.barred[cause.obstacle.guid] = self._located(cause)
        self._shortest = math.inf
        raise Replan

    def _located(self, cause: Blocked) -> Blocked:
        goal = planning.name_of(self.me, self.destination.goal)
        return Blocked(f"at {self.here}, on the way to {goal}: {cause}", cause.obstacle)
