"""Steers a body to a place, an object or a heading, by a plan of turns and walks."""

import math
from collections.abc import Callable

import attrs

from portalspace.classes import define, frozen
from portalspace.world.motion.commands import NO_COMMAND, TURN_LEFT, TURN_RIGHT, HoldKey
from portalspace.world.motion.interpreter import MotionInterpreter
from portalspace.world.motion.measures import cylinder_distance, has_passed, turn_needed
from portalspace.world.motion.orders import Target
from portalspace.world.motion.parameters import Gait, MoveFlag, MovementParameters
from portalspace.world.motion.physics import PhysicsBody
from portalspace.world.motion.progress import Headway, Progress
from portalspace.world.motion.results import Result
from portalspace.world.motion.sticky import Sticky
from portalspace.world.motion.targets import WATCH_RADIUS, Sighting, TargetManager
from portalspace.world.position import Position
from portalspace.world.vectors import Vec3

REPLAN_ANGLE = 60.0
_ON_COURSE = 20.0
_SLOWEST_PREDICTED_PACE = 0.1
_QUANTUM_TOLERANCE = 1.0
_ARRIVAL_MARGIN = 0.005
_LONGEST_LOAD = 25.0
_ONE_CIRCLE = 4.2
"""The seconds that it takes. A body that has wasted them may have its goal inside that circle."""

# A node of the plan is a heading to turn to, or this.
_WALK = None


@frozen
class Goal:
    """With `walks`, go to `where`; without, only face it. No `where` means the desired heading.

    A goal that `follows` is never reached: the body sets off again whenever its target does.
    """

    where: Position | Target | None
    params: MovementParameters
    walks: bool = True
    follows: bool = False


@define(eq=False)
class Trip:
    """One request, from its start to its one result."""

    goal: Goal
    on_end: Callable[[Result], None] | None
    start: Position
    hold_key: HoldKey
    destination: Position | None = None
    target: PhysicsBody | None = None
    nodes: list[float | None] = attrs.Factory(list)
    turning: int = NO_COMMAND
    steering: int = NO_COMMAND
    gait: Gait | None = None
    progress: Progress = attrs.Factory(Progress)
    headway: Headway = attrs.Factory(Headway)


class MoveToManager:
    """Drives the interpreted state, never the raw one, and advances only in ground contact."""

    __slots__ = ("_body", "_interpreter", "_sticky", "_targets", "trip")

    def __init__(
        self,
        body: PhysicsBody,
        interpreter: MotionInterpreter,
        targets: TargetManager,
        sticky: Sticky,
    ) -> None:
        self._body, self._interpreter = body, interpreter
        self._targets, self._sticky = targets, sticky
        self.trip: Trip | None = None

    @property
    def is_busy(self) -> bool:
        """False also while waiting for word from the target, which wakes the body itself."""
        return self.trip is not None and bool(self.trip.nodes)

    def begin(self, goal: Goal, on_end: Callable[[Result], None] | None = None) -> None:
        """`on_end` is called exactly once, perhaps at once, and may begin another goal."""
        body, where = self._body, goal.where
        while self.trip:
            self.cancel()
        self._sticky.unstick()
        if goal.walks or goal.params.has(MoveFlag.STOP_COMPLETELY):
            self._interpreter.stop_all()
        trip = self.trip = Trip(goal, on_end, body.position, goal.params.hold_key)
        if where is None:
            trip.nodes = [goal.params.desired_heading % 360]
            self._begin_node(trip)
        elif isinstance(where, Position):
            trip.destination = where
            self._plan(trip, where)
        elif self._targets.find(where.guid) is body:
            self._end(trip, Result.DONE)
        else:
            self._targets.watch(where, WATCH_RADIUS, 0.0)

    def cancel(self, result: Result = Result.CANCELLED) -> None:
        if self.trip:
            self._end(self.trip, result)

    def resume(self) -> None:
        """Restarts the current node, after something has replayed the body's state."""
        if self.trip and self.trip.nodes:
            self._begin_node(self.trip)

    def on_target(self, sighting: Sighting | None) -> None:
        trip = self.trip
        if trip is None or not isinstance(trip.goal.where, Target):
            return
        if sighting is None:
            self._end(trip, Result.TARGET_LOST if trip.target else Result.NO_TARGET)
            return
        trip.target, trip.destination = sighting.body, sighting.position
        trip.headway = Headway()
        if trip.nodes:
            trip.progress.restart(math.inf, self._body.clock.now)
        else:
            self._plan(trip, sighting.predicted)

    def step(self, seconds: float) -> None:
        trip = self.trip
        if trip is None or not trip.nodes or not self._body.in_contact:
            return
        heading = trip.nodes[0]
        if trip.gait:
            self._walk(trip, trip.gait, seconds)
        elif heading is _WALK or not trip.turning:
            self._begin_node(trip)
        elif has_passed(self._body.heading, heading, trip.turning):
            self._body.face(heading)
            self._next_node(trip)

    def time_to_arrive(self) -> float:
        """How long a step may be without carrying the body past its goal."""
        trip = self.trip
        return self._time_to_end_node(trip) if trip else math.inf

    def steady_seconds(self) -> float:
        """How long the body can go on at its present rates with no new steering."""
        trip, pending, start = self.trip, self._interpreter.pending, self._body.position
        if trip is None:
            return math.inf
        if trip.gait is None:
            waiting = pending[-1].ends_at - self._body.clock.now if pending else 0.0
            return self._time_to_end_node(trip) if trip.turning else waiting
        speed = abs(self._interpreter.rates[1]) * self._body.scale
        if trip.steering or trip.gait.moving_away or trip.destination is None or not speed:
            return 0.0
        # The goal slips to the side as it comes nearer, until the body has to steer for it.
        distance = start.horizontal_distance_to(trip.destination)
        error = math.radians(start.bearing_to(trip.destination) - start.heading)
        aside, ahead = abs(distance * math.sin(error)), distance * math.cos(error)
        straight = ahead - aside / math.tan(math.radians(_ON_COURSE))
        allowed = trip.goal.params.fail_distance - trip.start.distance_to(start)
        return max(min(self._time_to_end_node(trip), min(straight, allowed) / speed), 0.0)

    def _time_to_end_node(self, trip: Trip) -> float:
        _, ahead, clockwise = self._interpreter.rates
        if trip.gait and ahead:
            metres = max(_shortfall(trip, trip.gait, self._distance(trip)), 0)
            return (metres + _ARRIVAL_MARGIN) / (abs(ahead) * self._body.scale)
        if trip.turning and clockwise and (heading := trip.nodes[0]) is not _WALK:
            degrees = turn_needed(self._body.heading, heading, trip.turning)
            return (degrees + _ARRIVAL_MARGIN) / abs(clockwise)
        return math.inf

    def _plan(self, trip: Trip, aim: Position) -> None:
        goal, params = trip.goal, trip.goal.params
        bearing = self._body.position.bearing_to(aim)
        trip.nodes = [] if goal.walks else [bearing]
        if goal.walks and params.gait(self._distance(trip)).command:
            trip.nodes += [bearing, _WALK]
        if goal.walks and params.has(MoveFlag.USE_FINAL_HEADING):
            trip.nodes.append((params.desired_heading + (bearing if trip.target else 0)) % 360)
        self._begin_node(trip)

    def _next_node(self, trip: Trip) -> None:
        del trip.nodes[0]
        self._halt(trip)
        self._begin_node(trip)

    def _begin_node(self, trip: Trip) -> None:
        if not trip.nodes:
            self._arrive(trip)
        elif (heading := trip.nodes[0]) is _WALK:
            self._begin_walk(trip)
        elif not self._interpreter.pending:
            self._begin_turn(trip, heading)

    def _begin_turn(self, trip: Trip, heading: float) -> None:
        if clockwise := turn_needed(self._body.heading, heading):
            trip.turning = TURN_RIGHT if clockwise <= 180 else TURN_LEFT
            self._start(trip, trip.turning)
        else:
            self._next_node(trip)

    def _begin_walk(self, trip: Trip) -> None:
        distance = self._distance(trip)
        gait = trip.goal.params.gait(distance)
        if not gait.command:
            self._next_node(trip)
            return
        trip.gait, trip.hold_key = gait, gait.hold_key
        self._body.blocker = None
        trip.progress.restart(distance, self._body.clock.now)
        self._start(trip, gait.command)

    def _walk(self, trip: Trip, gait: Gait, seconds: float) -> None:
        body, params = self._body, trip.goal.params
        assert trip.destination is not None
        course = body.position.bearing_to(trip.destination) + gait.facing
        clockwise = turn_needed(body.heading, course)
        self._steer(trip, clockwise)
        distance = self._distance(trip)
        progressing = trip.progress.is_made(distance, body.clock.now, gait.moving_away)
        wasted = trip.headway.wasted_after(seconds, distance)
        replan_angle = REPLAN_ANGLE if wasted > _ONE_CIRCLE else params.replan_angle
        has_met_target = trip.target is not None and trip.target.guid == body.blocker
        if (progressing and _shortfall(trip, gait, distance) <= 0) or (
            has_met_target and not gait.moving_away
        ):
            self._next_node(trip)
        elif progressing and trip.start.distance_to(body.position) > params.fail_distance:
            self._end(trip, Result.TOO_FAR)
        elif failure := self._failure(wasted, params):
            self._end(trip, failure)
        elif min(clockwise, 360 - clockwise) > replan_angle:
            self._halt(trip)
            self._plan(trip, trip.destination)
        if trip is self.trip and trip.target:
            self._retune(distance)

    def _failure(self, wasted: float, params: MovementParameters) -> Result | None:
        """Why the walk is given up, if it has got no nearer for `wasted` seconds too long."""
        if wasted <= params.give_up_after:
            return None
        if self._body.awaited_landblock is not None:
            return Result.NOT_LOADED if wasted > _LONGEST_LOAD else None
        return Result.CONSTRAINED if self._body.constraint.is_full else Result.BLOCKED

    def _steer(self, trip: Trip, clockwise: float) -> None:
        """Turns while walking, for as long as the body is well off course."""
        turn = NO_COMMAND
        if _ON_COURSE < clockwise < 360 - _ON_COURSE and not self._interpreter.pending:
            turn = TURN_RIGHT if clockwise < 180 else TURN_LEFT
        if turn and turn != trip.steering:
            self._start(trip, turn)
        elif trip.steering and not turn:
            self._stop(trip, trip.steering)
        trip.steering = turn

    def _retune(self, distance: float) -> None:
        """Asks the target to predict itself for about the time of arrival."""
        speed, targets = self._body.pace.length, self._targets
        if speed > _SLOWEST_PREDICTED_PACE:
            seconds = distance / speed
            if abs(seconds - targets.quantum) > _QUANTUM_TOLERANCE:
                targets.retune(seconds)

    def _distance(self, trip: Trip) -> float:
        body, target, params = self._body, trip.target, trip.goal.params
        assert trip.destination is not None
        offset = body.position.offset_to(trip.destination)
        if (rise := self._rise(trip)) is not None:
            offset = Vec3(offset.x, offset.y, rise if rise < params.distance_to_object else 0.0)
        elif params.ignore_height or body.footing.ledge or not body.knows_ground:
            # A body on unknown ground cannot climb, so it would circle below its goal for ever.
            offset = Vec3(offset.x, offset.y)
        if not params.has(MoveFlag.USE_SPHERES):
            return offset.length
        radius, height = (target.shape.radius, target.shape.height) if target else (0.0, 0.0)
        return cylinder_distance(offset, body.shape.radius + radius, body.shape.height, height)

    def _rise(self, trip: Trip) -> float | None:
        """Indoors, how much more than the body's height its goal is above or below it."""
        here, there = self._body.position, trip.destination
        if not (trip.goal.params.checks_level and there and (here.indoors or there.indoors)):
            return None
        return max(abs(there.origin.z - here.origin.z) - self._body.shape.height, 0.0)

    def _arrive(self, trip: Trip) -> None:
        if trip.target and trip.goal.walks:
            self._body.stand_level_with(trip.target)
        if (rise := self._rise(trip)) and rise >= trip.goal.params.distance_to_object:
            self._end(trip, Result.OTHER_LEVEL)
        elif not trip.goal.follows:
            is_sticky = trip.goal.params.has(MoveFlag.STICKY)
            self._end(trip, Result.DONE, stick_to=trip.target if is_sticky else None)

    def _end(self, trip: Trip, result: Result, stick_to: PhysicsBody | None = None) -> None:
        self.trip = None  # First, since stopping may call back to cancel.
        self._halt(trip)
        if isinstance(trip.goal.where, Target):
            self._targets.unwatch()
        self._interpreter.stop_all()
        if stick_to:
            self._sticky.stick_to(stick_to)
        if trip.on_end:
            trip.on_end(result)

    def _halt(self, trip: Trip) -> None:
        for command in (trip.gait.command if trip.gait else trip.turning, trip.steering):
            if command:
                self._stop(trip, command)
        trip.gait, trip.turning, trip.steering = None, NO_COMMAND, NO_COMMAND

    def _start(self, trip: Trip, command: int) -> None:
        interpreter = self._interpreter
        interpreter.start(*interpreter.interpret(command, trip.goal.params.speed, trip.hold_key))

    def _stop(self, trip: Trip, command: int) -> None:
        interpreter = self._interpreter
        interpreter.stop(interpreter.interpret(command, trip.goal.params.speed, trip.hold_key)[0])


def _shortfall(trip: Trip, gait: Gait, distance: float) -> float:
    """Metres still to go."""
    params = trip.goal.params
    if gait.moving_away:
        return params.min_distance - distance
    return distance - params.distance_to_object
