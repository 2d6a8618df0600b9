"""Dead reckoning: where a remote body goes after one report, worked out when someone asks."""

import bisect
import math
from collections.abc import Iterator
from typing import NamedTuple, Protocol

import attrs

from portalspace.classes import frozen
from portalspace.world.collision.sweep import sweep
from portalspace.world.geometry import Geometry
from portalspace.world.motion.body import Body
from portalspace.world.motion.clock import SHORTEST_STEP
from portalspace.world.motion.parameters import MoveFlag
from portalspace.world.motion.server_movement import AdoptState, Approach, ServerMovement
from portalspace.world.motion.stride import NO_RATES, Rates, Stride
from portalspace.world.position import Position
from portalspace.world.shapes import Shape
from portalspace.world.vectors import ZERO, Vec3

LONGEST_SILENCE = 60.0
"""A body of which nothing more is heard stands still after this many seconds."""

# A reader pays for a sweep from the start of a leg.
_LONGEST_LEG = 10.0

News = ServerMovement | Vec3
"""An order, or a velocity in the world's axes."""


class Maker(Protocol):
    @property
    def shape(self) -> Shape: ...

    @property
    def scale(self) -> float: ...

    def build(self, position: Position) -> Body: ...


class _Leg(NamedTuple):
    """Until `ends`, the body goes from `start` at constant `rates`. In the air it has none."""

    ends: float
    began: float
    start: Position
    rates: Rates = NO_RATES
    velocity: Vec3 = ZERO


@frozen
class Track:
    """The body was at `start` when the first of the `news` came. Each item has its time.

    It runs the rules on a body of its own, so the answers are the same on any thread, whatever
    was asked before.
    """

    maker: Maker = attrs.field(repr=False)
    geometry: Geometry = attrs.field(repr=False, eq=False)
    step: float
    start: Position
    news: tuple[tuple[float, News], ...] = ()
    _legs: tuple[_Leg, ...] = attrs.field(default=(), init=False, repr=False, eq=False)

    def plus(self, news: News, now: float) -> "Track":
        """A body that stands takes no notice of an order to stand, whatever its posture."""
        if not self.news and isinstance(news, ServerMovement) and news.is_still:
            return self
        return Track(self.maker, self.geometry, self.step, self.start, (*self.news, (now, news)))

    @property
    def range(self) -> float:
        """How many metres from `start` the body may get, found without following it."""
        metres = 0.0
        for _, news in self.news:
            order = news if isinstance(news, Vec3) else news.order
            if isinstance(order, Approach) and not order.params.has(MoveFlag.MOVE_AWAY):
                metres = max(metres, self.start.distance_to(order.position))
            elif not isinstance(order, AdoptState) or any(order.state.rates):
                return math.inf
        return metres

    def is_over(self, now: float) -> bool:
        return not self.news or self._leg_at(now).ends == math.inf

    def pose_at(self, now: float) -> tuple[Position, Vec3]:
        """The position and the velocity."""
        if not self.news:
            return self.start, ZERO
        _, began, start, rates, velocity = self._leg_at(now)
        if not any(rates):
            return start, velocity
        heading, scale, seconds = start.heading, self.maker.scale, now - began
        if seconds < 1e-9:
            return start, Stride.at(rates, heading, scale, 1.0).offset
        offset, turned, _ = Stride.at(rates, heading, scale, seconds)
        there = start
        if offset != ZERO:
            there = sweep(self.geometry, self.maker.shape, start, offset).position
        velocity = start.offset_to(there).scaled(1 / seconds)
        return there.facing(turned) if rates[2] else there, velocity

    def lead(self, body: Body, now: float) -> None:
        """Takes a body at rest along the track, and leaves it doing what it would do now."""
        for _ in self._follow(body, now):
            pass

    def _leg_at(self, now: float) -> _Leg:
        legs = self._legs
        if not legs or legs[-1].ends <= now:
            # Twice as far as is needed, so that reading again and again costs no more than once.
            legs = self._legs_until(now + max(now - self.news[-1][0], 0.0) * bool(legs))
            object.__setattr__(self, "_legs", legs)
        return legs[bisect.bisect(legs, now, key=lambda leg: leg.ends)]

    def _legs_until(self, time: float) -> tuple[_Leg, ...]:
        body, legs = self.maker.build(self.start), []
        body.geometry = self.geometry
        for leg in self._follow(body, math.inf):
            legs.append(leg)
            if leg.ends > time:
                break
        else:
            legs.append(_Leg(math.inf, time, body.position))
        body.drop_managers()
        return tuple(legs)

    def _follow(self, body: Body, until: float) -> Iterator[_Leg]:
        """Yields each leg before the body takes it."""
        body.put(self.start)
        times = [*(time for time, _ in self.news[1:]), until]
        for (now, news), next_at in zip(self.news, times, strict=False):
            if isinstance(news, Vec3):
                body.push(news)
            else:
                body.movement.receive(news)
            end = min(next_at, now + LONGEST_SILENCE)
            while now < end and body.is_under_way:
                ends = min(now + _steady_seconds(body, self.step), end)
                if body.on_walkable:
                    yield _Leg(ends, now, body.position, body.movement.interpreter.rates)
                else:
                    yield _Leg(ends, now, body.position, NO_RATES, body.velocity)
                body.advance(ends - now)
                now = ends
            if end < next_at:
                body.movement.stop_completely()
            if next_at < math.inf:
                body.clock.now += max(next_at - now, 0.0)


def _steady_seconds(body: Body, step: float) -> float:
    """How long the body keeps to a straight line, or turns on the spot. Else it takes a step."""
    movement = body.movement
    right, ahead, clockwise = movement.interpreter.rates
    if not body.on_walkable or body.footing.ledge or (clockwise and (right or ahead)):
        return step
    steady = min(movement.move_to.steady_seconds(), _LONGEST_LEG)
    return max(steady, min(step, movement.move_to.time_to_arrive()), SHORTEST_STEP)
