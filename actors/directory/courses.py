"""Decides which remote bodies keep a course, and which Movement has to step."""

import math

import attrs

from portalspace.actors.crew import Member
from portalspace.actors.directory.record import EntityRecord
from portalspace.actors.directory.table import EntityTable
from portalspace.actors.movement.inbound import movement_of
from portalspace.actors.protocol.bodies import Inform, Input, Moved, Mover, SetCourses
from portalspace.net import messages as m
from portalspace.world.geometry import NO_GEOMETRY, Geometry
from portalspace.world.motion.course import RemoteCourse
from portalspace.world.motion.track import News, Track
from portalspace.world.position import Position
from portalspace.world.vectors import ZERO


class Courses:
    """A course begins where the body is known to be: at a report, or where it stands.

    It lasts until the body heads for another, changes its state or is placed. When `passive`, as in
    a replay, the player's body is one more remote body.
    """

    def __init__(self, owner: Member, table: EntityTable, step: float, passive: bool) -> None:
        self._owner, self._table, self._step, self._passive = owner, table, step, passive
        self.clear()

    def clear(self) -> None:
        self.unsent: dict[int, RemoteCourse] = {}
        """Movement hears of these when it needs them, and before anything else that it is sent."""
        self.are_needed = True
        self._geometry: Geometry = NO_GEOMETRY

    def hear(self, moved: Moved) -> None:
        self.are_needed, self._geometry = moved.needs_courses, moved.geometry

    def send(self) -> None:
        owner, courses, self.unsent = self._owner, tuple(self.unsent.items()), {}
        owner.send(owner.crew.movement, SetCourses(owner.authority, courses))

    def inform(self, record: EntityRecord, message: Input) -> None:
        """Takes a message about a live body."""
        owner, table = self._owner, self._table
        had = table.courses.get(record.guid)
        is_driven = record.slot.reserved and not self._passive
        was_idle = not is_driven and _is_idle(record)
        course = None if is_driven else self._course_after(record, had, message)
        if course is None:
            if not had and was_idle and isinstance(message, m.UpdateMotion) and _is_idle(record):
                return
            table.end_course(record)
            owner.send(owner.crew.movement, Inform(owner.authority, message))
        elif course is not had:
            table.set_course(record, course)
            self.unsent[record.guid] = course

    def _course_after(
        self, record: EntityRecord, course: RemoteCourse | None, message: Input
    ) -> RemoteCourse | None:
        now, mover, shown = self._owner.now, record.mover, record.entity.position
        assert mover is not None
        if shown is None:
            return None
        earlier, was_idle = record.movement, _is_idle(record)
        news: News
        match message:
            case m.UpdatePosition() if not message.grounded:
                return course
            case m.UpdatePosition() if not (earlier and earlier.has_target):
                track = self._standing(mover, message.position)
                if going_on := earlier and earlier.going_on_from(
                    course.track.start if course else shown
                ):
                    track, record.movement = track.plus(going_on, now), going_on
                if course is None:
                    return RemoteCourse(now, track, self._standing(mover, shown))
                return course.then(track, now)
            case m.UpdateMotion():
                news = movement_of(message)
                if not news.is_usable:
                    return course
                record.movement = news
                if news.has_target or (news.is_still and not course):
                    return None
            case m.VectorUpdate():
                news = message.velocity
            case m.SetState():
                record.mover = attrs.evolve(mover, physics_state=message.state)
                return None
            case _:
                return None
        if course is None and was_idle and record.entity.velocity == ZERO:
            standing = self._standing(mover, shown)
            course = RemoteCourse(-math.inf, standing, standing)
        return course and course.plus(news, now)

    def _standing(self, mover: Mover, position: Position) -> Track:
        return Track(mover, self._geometry, self._step, position)


def _is_idle(record: EntityRecord) -> bool:
    """Whether its last order leaves it where it is."""
    movement = record.movement
    return movement is None or (movement.is_still and not movement.has_target)
