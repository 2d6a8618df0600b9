"""Decides which bodies are stepped, which keep a course without steps, and which rest."""

import heapq
import itertools
import math
from collections.abc import Callable

from portalspace.world.motion.body import Body
from portalspace.world.motion.course import SMALL_CORRECTION, RemoteCourse
from portalspace.world.motion.footing import glided
from portalspace.world.motion.obstacles import Obstacles
from portalspace.world.motion.outputs import Moved
from portalspace.world.position import Position
from portalspace.world.vectors import ZERO

# A reader pays for all of a course up to the present, and for an arc stride by stride.
_LONGEST_COURSE = 10.0
_LONGEST_ARC = 2.0
# A longer glide is stepped, since it may stall.
_LONGEST_GLIDE = 0.8
# A timer may fire a rounding error early.
_SLACK = 1e-6


class Stepper:
    """Brings bodies up to `now`, and collects their poses.

    `needs_steps` says that a body may not be set on a course, and `has_news` that it may not rest
    yet. `after_step` is called after each step of the local player.
    """

    def __init__(
        self,
        step: float,
        needs_steps: Callable[[Body], bool],
        has_news: Callable[[Body], bool],
        after_step: Callable[[Body], None],
    ) -> None:
        self.now = 0.0
        self.suspended: set[int] = set()
        self.obstacles: Obstacles | None = None
        self.poses_are_due = False
        self._step, self._needs_steps = step, needs_steps
        self._has_news, self._after_step = has_news, after_step
        self._beat = 0.0
        self._stepped: dict[int, Body] = {}
        self.courses: dict[int, RemoteCourse] = {}
        # A replaced course stays here until it comes to the top, _LONGEST_COURSE at most.
        self._course_ends: list[tuple[float, int, Body, RemoteCourse]] = []
        self._serials = itertools.count()
        self._moved: dict[int, Body] = {}
        self._published_at = -math.inf

    def next_step_at(self) -> float | None:
        ends = self._course_ends
        while ends and self.courses.get(ends[0][2].guid) is not ends[0][3]:
            heapq.heappop(ends)
        if self._stepped:
            return self._beat
        due = ends[0][0] if ends else math.inf
        if self._moved and not self.poses_are_due:
            due = min(due, max(self._published_at + self._step, self.now))
        return due if due < math.inf else None

    def advance(self, now: float) -> None:
        # Steps keep their beat, so that the lateness of timers does not add up.
        is_on_beat = self._beat <= now + _SLACK < self._beat + self._step
        self.now, self.poses_are_due = now, True
        ends = self._course_ends
        while ends and ends[0][0] <= now + _SLACK:
            *_, body, course = heapq.heappop(ends)
            if self.courses.get(body.guid) is course:
                self.wake(body)
        self._beat = (self._beat if is_on_beat else now) + self._step
        for body in tuple(self._stepped.values()):
            self.catch_up(body)
            self.settle(body)

    def wake(self, body: Body) -> None:
        """Steps the body from now on, until `settle` finds that needless."""
        if body.is_active:
            return
        if not self._stepped:
            self._beat = self.now + self._step
        body.is_active, self._stepped[body.guid] = True, body
        if self.obstacles:
            self.obstacles.stir(body)
        if course := self.courses.pop(body.guid, None):
            self._follow(body, course)
        else:
            body.clock.resume(self.now, was_stopped=self.is_stopped(body))

    def catch_up(self, body: Body) -> None:
        if self.is_stopped(body):
            return
        position, pace = body.position, body.pace
        for seconds in body.clock.quanta(self.now, self._step):
            body.advance(seconds)
            if body.is_local:
                self._after_step(body)
        if body.position is not position or body.pace != pace:
            self._moved[body.guid] = body

    def settle(self, body: Body) -> None:
        """Lets the body rest, or sets it on a course, if it can do without steps."""
        if not body.is_active:
            return
        if self.is_stopped(body) or not (body.is_busy or self._has_news(body)):
            self._rest(body)
        elif not self._needs_steps(body) and (course := _course_of(body, self._step)):
            if course.glide or any(course.rates) or body.is_moving_to:
                self._set_course(body, course)
            else:
                self._rest(body)  # It only plays an animation, which can retire later.

    def confirm(self, body: Body, report: Position) -> bool:
        """Carries a body's course on from a report, if the two agree. It takes no step."""
        course = self.courses.get(body.guid)
        if course is None or (rest := course.confirmed_by(report, self.now)) is None:
            return False
        body.stop_interpolating()
        body.clock.resume(self.now)
        body.position, body.heading = rest.start, rest.start.heading
        self.courses[body.guid] = rest
        self._await_end(body, rest)
        return True

    def can_skip_glide(self, body: Body, report: Position) -> bool:
        """Whether a remote body would be at `report` before its next step anyway."""
        if self._needs_steps(body) or not body.on_walkable or body.is_interpolating:
            return False
        if body.stuck_to or body.targets.is_involved:
            return False
        # A glide also holds a moving body back, and predictions are better for that.
        if body.is_busy and body.position.distance_to(report) > SMALL_CORRECTION:
            return False
        return body.interpolation.seconds_to(report) < self._step

    def note_move(self, body: Body) -> None:
        self._moved[body.guid] = body

    def remove(self, body: Body) -> None:
        body.is_active = False
        self.suspended.discard(body.guid)
        for table in (self._stepped, self.courses, self._moved):
            table.pop(body.guid, None)
        if self.obstacles:
            self.obstacles.remove(body.guid)

    def is_stopped(self, body: Body) -> bool:
        return body.is_suspended or body.guid in self.suspended

    def take_poses(self) -> list[Moved]:
        poses = [
            Moved(guid, body.position, body.pace, body.on_walkable, self.courses.get(guid))
            for guid, body in self._moved.items()
        ]
        self._moved.clear()
        self.poses_are_due = False
        if poses:
            self._published_at = self.now
        return poses

    def _rest(self, body: Body) -> None:
        if body.pace != ZERO:
            body.pace = ZERO
            self._moved[body.guid] = body
        self.poses_are_due |= body.guid in self._moved
        body.is_active = False
        del self._stepped[body.guid]
        if self.obstacles:
            self.obstacles.rest(body)

    def _set_course(self, body: Body, course: RemoteCourse) -> None:
        body.is_active = False
        del self._stepped[body.guid]
        self.courses[body.guid], self._moved[body.guid] = course, body
        # Small corrections, and the ends of courses, wait for a step, to keep a crowd cheap.
        is_far_off = course.before.distance_to(course.start) > SMALL_CORRECTION
        self.poses_are_due |= is_far_off or self.now >= self._published_at + self._step
        self._await_end(body, course)

    def _await_end(self, body: Body, course: RemoteCourse) -> None:
        due = math.ceil(course.ends / self._step) * self._step
        heapq.heappush(self._course_ends, (due, next(self._serials), body, course))

    def _follow(self, body: Body, course: RemoteCourse) -> None:
        """Takes the body along its course in as few steps as a reader would."""
        seconds = max(min(self.now, course.ends) - course.began, 0.0)
        glide = min(seconds, course.glide)
        for part in (glide, *course.parts(seconds - glide)):
            if part > _SLACK:
                body.advance(part)
        body.clock.skip_to(course.began + seconds)
        self._moved[body.guid] = body
        self.catch_up(body)


def _course_of(body: Body, step: float) -> RemoteCourse | None:
    """None unless the body will move at constant rates for longer than a step."""
    if not body.on_walkable or body.footing.ledge or body.stuck_to or body.targets.is_involved:
        return None
    before = start = body.position
    glide = 0.0
    if body.is_interpolating:
        start, glide = body.interpolation.only_glide() or (start, math.inf)
        if glide > _LONGEST_GLIDE or glided(body.geometry, body.shape, start, ZERO) is start:
            return None
    right, ahead, clockwise = rates = body.movement.interpreter.rates
    longest = _LONGEST_ARC if clockwise and (right or ahead) else _LONGEST_COURSE
    if not (any(rates) or body.is_moving_to) and glide:
        longest = 0.0
    seconds = glide + min(body.movement.move_to.steady_seconds(start), longest)
    if seconds <= step and not (glide and longest == 0):
        return None
    began = body.clock.host_time
    return RemoteCourse(
        began,
        began + seconds,
        before,
        glide,
        start,
        rates,
        body.scale,
        step,
        body.is_moving_to,
        body.shape,
        body.geometry,
    )
