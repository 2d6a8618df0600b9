"""Decides which remote bodies keep a course, and which Movement has to step."""

import math

import attrs

from portalspace.actors.crew import Member
from portalspace.actors.directory.record import EntityRecord
from portalspace.actors.directory.table import EntityTable
from portalspace.actors.entity import Entity
from portalspace.actors.movement.inbound import movement_of
from portalspace.actors.protocol.bodies import Inform, Input, Moved, SetCourses
from portalspace.net import messages as m
from portalspace.world.geometry import NO_GEOMETRY, Geometry
from portalspace.world.motion.course import RemoteCourse
from portalspace.world.motion.track import News, Track
from portalspace.world.position import Position
from portalspace.world.vectors import ZERO

_SAME_PLACE = 0.1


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
        course = None
        if not is_driven:
            was_idle = _is_idle(record)
            course = self._course_after(record, had, message, was_idle)
            stays_idle = was_idle and isinstance(message, m.UpdateMotion) and _is_idle(record)
            if stays_idle and not had and not course:
                return
        if course is None:
            table.end_course(record)
            owner.send(owner.crew.movement, Inform(owner.authority, message))
        elif course is not had:
            table.set_course(record, course)
            self.unsent[record.guid] = course

    def _course_after(
        self, record: EntityRecord, course: RemoteCourse | None, message: Input, was_idle: bool
    ) -> RemoteCourse | None:
        """It also notes a new order or physics state in the record."""
        mover, shown, earlier = record.mover, record.entity.position, record.movement
        assert mover is not None
        if shown is None:
            return None
        news: News
        match message:
            case m.UpdatePosition() if not message.grounded:
                return course
            case m.UpdatePosition() if not (earlier and earlier.has_target):
                return self._from_report(record, course, message.position, shown)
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
        if course is None and was_idle and _stands_as_reported(record.entity):
            standing = self._standing(record, shown)
            course = RemoteCourse(-math.inf, standing, standing)
        return course and course.plus(news, self._owner.now)

    def _from_report(
        self, record: EntityRecord, course: RemoteCourse | None, report: Position, shown: Position
    ) -> RemoteCourse:
        """The last order goes on from the report, unless it has been carried out."""
        now, movement = self._owner.now, record.movement
        track = self._standing(record, report)
        earlier = course.track if course else self._standing(record, shown)
        goes_on = movement and (
            movement.is_borne_out(earlier.start, report) or not earlier.is_over(now)
        )
        record.movement = movement.going_on_from(earlier.start) if movement and goes_on else None
        if record.movement:
            track = track.plus(record.movement, now)
        return course.then(track, now) if course else RemoteCourse(now, track, earlier)

    def _standing(self, record: EntityRecord, at: Position) -> Track:
        assert record.mover is not None
        return Track(record.mover, self._geometry, self._step, at)


def _stands_as_reported(entity: Entity) -> bool:
    """Otherwise Movement may have a report that it has yet to show."""
    shown, reported = entity.position, entity.reported_position
    is_there = shown and reported and shown.horizontal_distance_to(reported) < _SAME_PLACE
    return bool(is_there) and entity.velocity == ZERO


def _is_idle(record: EntityRecord) -> bool:
    """Whether its last order leaves it where it is."""
    movement = record.movement
    return movement is None or (movement.is_still and not movement.has_target)
