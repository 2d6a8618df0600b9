"""Walks a planned route leg by leg, and opens the doors on it."""

import contextlib
import itertools
import math
from collections import Counter

import attrs

from portalspace.actors.character.context import Context, Waits
from portalspace.actors.entity import Entity, Kind
from portalspace.actors.errors import ActionRefused, Blocked, NoRoute, TargetGone
from portalspace.actors.features.hands import HANDS
from portalspace.actors.features.movement.pilot import Pilot, Replan
from portalspace.actors.features.movement.planning import PRECISION, Destination, full_jump
from portalspace.actors.features.using.doors import open_with_any_key
from portalspace.world.cells import landblocks_apart
from portalspace.world.motion.formulas import GRAVITY
from portalspace.world.motion.orders import Follow, Jump, MoveTo, Target, TurnTo
from portalspace.world.motion.results import Result
from portalspace.world.navigation.atlas import Link
from portalspace.world.navigation.route import Route, Unreachable
from portalspace.world.position import Position
from portalspace.world.vectors import Vec3

GLANCE = 0.5
"""The seconds between two looks at the way ahead."""

_AT_THE_DOOR, _DOOR_GAP = 1.0, 0.2
_DOOR_OPENINGS, _BUMPS = 6, 2
_GRUDGE = 30.0
"""How long a follower remembers what it could not get past."""
_DRIFT = 0.15
_OTHER_LEVEL = 1.5


class Walk:
    """Use it inside `pilot.in_charge()`, after `pilot.set_out()`."""

    def __init__(self, me: Context, destination: Destination, *, run: bool = True) -> None:
        self.pilot = Pilot(me, destination)
        self._me, self._run = me, run
        self._met: Counter[int] = Counter()

    def go(self, led_within: float = 0.0) -> Waits[Link | None]:
        """Returns on arrival, or with the portal or recall that is to be taken next.

        A thing that is within `led_within` metres, with nothing between, counts as reached.
        """
        pilot = self.pilot
        while True:
            with contextlib.suppress(Replan):
                route = yield from pilot.plan()
                if pilot.here.distance_to(pilot.goal) < led_within and self._is_open(route):
                    return None
                return (yield from self._follow(route))

    def keep_up(self, order: Follow) -> Waits[None]:
        """Where no route leads to the leader, it heads straight for them."""
        pilot, forget_at = self.pilot, -math.inf
        while True:
            if self._me.now > forget_at:
                forget_at = self._me.now + _GRUDGE
                self._met.clear()
                pilot.barred.clear()
            if landblocks_apart(pilot.here.cell, pilot.goal.cell) > 1:
                raise TargetGone(Result.TARGET_LOST.reason)
            with contextlib.suppress(Replan):
                with contextlib.suppress(NoRoute, Blocked):
                    if not pilot.is_direct(route := (yield from pilot.plan())):
                        yield from self._follow(route)
                pilot.show(None)
                with contextlib.suppress(Blocked):
                    return (yield from self._head_for(order))

    def _is_open(self, route: Route) -> bool:
        return self.pilot.is_direct(route) and not self.pilot.door_ahead(self.pilot.goal)

    def _follow(self, route: Route) -> Waits[Link | None]:
        """The body chases a thing by itself, once the way to it is straight."""
        pilot, points = self.pilot, route.waypoints
        goal, within = pilot.destination.goal, pilot.destination.within
        chases = isinstance(goal, Target) and not pilot.destination.to_see
        self._me.commit()
        for number, end in enumerate(itertools.islice(points, 1, None)):
            pilot.show(rest := Route(points[number:]))
            if end.link:
                return end.link
            if chases and pilot.is_direct(rest):
                break
            if end.jump:
                yield from self._jump(end.jump)
                self._check_level(end.position)
            if end.position == goal:
                yield from self._head_for(MoveTo(goal, within, self._run))
            else:
                yield from self._head_for(MoveTo(end.position, PRECISION, self._run))
                self._check_level(end.position)
        if chases:
            yield from self._head_for(MoveTo(goal, within, self._run))
        pilot.review()
        return None

    def _check_level(self, waypoint: Position) -> None:
        is_off = abs(self.pilot.here.origin.z - waypoint.origin.z) > _OTHER_LEVEL
        if is_off and not self._me.world.height_is_guessed:
            self.pilot.set_back(Blocked(Result.OTHER_LEVEL.reason))

    def _jump(self, velocity: Vec3) -> Waits[None]:
        me, pilot = self._me, self.pilot
        pilot.review()
        yield from me.steer(TurnTo(math.degrees(math.atan2(velocity.x, velocity.y))))
        pilot.review()
        power = min(velocity.z**2 / (2 * GRAVITY) / full_jump(me.state), 1.0)
        try:
            yield from me.steer(Jump(power, math.hypot(velocity.x, velocity.y)))
        except ActionRefused:
            pilot.destination = attrs.evolve(pilot.destination, jumps=False)
            raise Replan from None

    def _head_for(self, order: MoveTo | Follow) -> Waits[None]:
        """Carries the order out, with a stop at each shut door on its line."""
        pilot = self.pilot
        while True:
            pilot.review()
            here, end = pilot.here, self._end_of(order)
            metres, door = pilot.door_ahead(end) or (0.0, None)
            if door is None:
                if (yield from self._steer(order, self._watch(order, None))):
                    return
            elif metres > _AT_THE_DOOR and door.position:
                part = (metres - _DOOR_GAP) / here.horizontal_distance_to(end)
                stop = here.moved(here.offset_to(end).scaled(part))
                approach = MoveTo(stop.at_height(door.position.origin.z), PRECISION, self._run)
                yield from self._steer(approach, self._watch(order, door.guid))
            else:
                yield from self._open(door)

    def _end_of(self, order: MoveTo | Follow) -> Position:
        return order.goal if isinstance(order.goal, Position) else self.pilot.goal

    def _steer(self, order: MoveTo | Follow, watch: Waits[None]) -> Waits[bool]:
        """Says whether the order was seen through."""
        try:
            return (yield from self._me.steer(order, watch))
        except Blocked as error:
            self.pilot.check()
            if (body := error.obstacle) is None:
                self.pilot.set_back(error)
            if body.kind is Kind.DOOR and body.guid not in self.pilot.barred:
                yield from self._open(body)
                return False
            self._met[body.guid] += 1
            if self._met[body.guid] == _BUMPS:
                self.pilot.bar(error)
            self.pilot.set_back(error)

    def _watch(self, order: MoveTo | Follow, door: int | None) -> Waits[None]:
        """Runs beside an order, until the walk is disturbed or another door than this is next."""
        me, pilot = self._me, self.pilot
        while True:
            yield from me.until(lambda: pilot.is_disturbed, me.now + GLANCE)
            if pilot.is_disturbed:
                return
            if pilot.has_strayed:
                if isinstance(order.goal, Position):
                    raise Replan
                route = yield from pilot.search()  # The chase goes on meanwhile.
                if isinstance(route, Unreachable) and isinstance(order, Follow):
                    continue
                if isinstance(route, Unreachable) or not pilot.is_direct(route):
                    raise Replan
            met = pilot.door_ahead(self._end_of(order))
            if (met[1].guid if met else None) != door:
                return

    def _open(self, door: Entity) -> Waits[None]:
        me, pilot = self._me, self.pilot
        stood = pilot.here

        def open_it() -> Waits[None]:
            pilot.check()
            yield from open_with_any_key(me, door)

        self._met[door.guid] += 1
        if self._met[door.guid] > _DOOR_OPENINGS:
            pilot.bar(Blocked(f"{door.name} keeps shutting", door))
        try:
            with me.preparing(), contextlib.suppress(TargetGone):
                yield from me.claiming(HANDS, open_it())
        except ActionRefused as refusal:
            pilot.check()
            door = me.world.entities.get(door.guid, door)
            pilot.bar(Blocked(f"{door.name} will not open. {refusal}", door))
        pilot.review()
        if pilot.here.distance_to(stood) > _DRIFT:
            raise Replan  # The server has led the character to the door, and off the route.
