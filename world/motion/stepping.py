"""Decides which bodies are stepped, and which rest."""

from collections.abc import Callable

from portalspace.world.motion.body import Body
from portalspace.world.motion.course import RemoteCourse
from portalspace.world.motion.obstacles import Obstacles
from portalspace.world.motion.outputs import Moved
from portalspace.world.motion.track import LONGEST_SILENCE
from portalspace.world.vectors import ZERO

# A timer may fire a rounding error early.
_SLACK = 1e-6


class Stepper:
    """Brings bodies up to `now`, and collects their poses.

    A body that has a course gives no poses, and is moved along it only while another watches it.
    `has_news` says that a body may not rest yet. `after_step` follows each step of the player.
    """

    def __init__(
        self, step: float, has_news: Callable[[Body], bool], after_step: Callable[[Body], None]
    ) -> None:
        self.now = 0.0
        self.suspended: set[int] = set()
        self.courses: dict[int, RemoteCourse] = {}
        self.obstacles: Obstacles | None = None
        self.poses_are_due = False
        self._step, self._has_news, self._after_step = step, has_news, after_step
        self._beat = 0.0
        self._stepped: dict[int, Body] = {}
        self._moved: dict[int, Body] = {}

    def next_step_at(self) -> float | None:
        return self._beat if self._stepped else None

    def advance(self, now: float) -> None:
        # Steps keep their beat, so that the lateness of timers does not add up.
        is_on_beat = self._beat <= now + _SLACK < self._beat + self._step
        self.now, self.poses_are_due = now, True
        self._beat = (self._beat if is_on_beat else now) + self._step
        for body in tuple(self._stepped.values()):
            self.catch_up(body)
            is_silent = now - body.heard_at > LONGEST_SILENCE
            if is_silent and not (body.is_local or body.guid in self.courses):
                body.let_go()  # As it would on a course.
            self.settle(body)

    def wake(self, body: Body) -> None:
        """Steps the body from now on, until `settle` finds that needless."""
        if body.is_active:
            return
        if not self._stepped:
            self._beat = self.now + self._step
        body.is_active, self._stepped[body.guid] = True, body
        body.clock.resume(self.now, was_stopped=self.is_stopped(body))
        if course := self.courses.get(body.guid):
            self._show(body, course)
        elif self.obstacles:
            self.obstacles.stir(body)

    def catch_up(self, body: Body) -> None:
        if self.is_stopped(body):
            return
        if course := self.courses.get(body.guid):
            body.clock.resume(self.now)
            self._show(body, course)
            body.targets.step()
            return
        position, pace = body.position, body.pace
        for seconds in body.clock.quanta(self.now, self._step):
            body.advance(seconds)
            if body.is_local:
                self._after_step(body)
        if body.position is not position or body.pace != pace:
            self._moved[body.guid] = body

    def settle(self, body: Body) -> None:
        """Lets the body rest, if it can do without steps."""
        if not body.is_active:
            return
        if course := self.courses.get(body.guid):
            if not (body.is_watched and (body.is_busy or not course.is_over(self.now))):
                self._stop_stepping(body)
        elif self.is_stopped(body) or not (body.is_busy or self._has_news(body)):
            self._rest(body)

    def set_course(self, body: Body, course: RemoteCourse) -> None:
        if body.guid not in self.courses:
            body.let_go()
            self._moved.pop(body.guid, None)
        self.courses[body.guid], body.position = course, course.track.start
        if self.obstacles:
            self.obstacles.set_course(body, course)
        if body.is_active:
            self._stop_stepping(body)
        if body.is_watched:
            self.wake(body)

    def end_course(self, body: Body) -> None:
        """Has the body itself go on from where its course, if it has one, has got to."""
        if course := self.courses.pop(body.guid, None):
            if body.is_active:
                self._stop_stepping(body)
            body.pace = ZERO
            course.track.lead(body, self.now)
            body.clock.resume(self.now, was_stopped=True)
            self._moved[body.guid] = body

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
            Moved(guid, body.position, body.pace, body.on_walkable)
            for guid, body in self._moved.items()
        ]
        self._moved.clear()
        self.poses_are_due = False
        return poses

    def _show(self, body: Body, course: RemoteCourse) -> None:
        body.position, body.pace = course.pose_at(self.now)
        body.footing = body.footing._replace(level=body.position.origin.z)

    def _rest(self, body: Body) -> None:
        if body.pace != ZERO:
            body.pace = ZERO
            self._moved[body.guid] = body
        self.poses_are_due |= body.guid in self._moved
        self._stop_stepping(body)
        if self.obstacles:
            self.obstacles.rest(body)

    def _stop_stepping(self, body: Body) -> None:
        body.is_active = False
        del self._stepped[body.guid]
