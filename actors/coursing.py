"""Entities as they are at one moment, including those that move on a course between reports."""

from collections.abc import Callable, Iterator, Mapping

import attrs

from portalspace.actors.entity import Entity
from portalspace.classes import frozen
from portalspace.world.motion.course import RemoteCourse


def on_course(entity: Entity, course: RemoteCourse | None, now: float) -> Entity:
    if course is None:
        return entity
    position, velocity = course.pose_at(now)
    return entity.moved(position, entity.reported_position, velocity)


@frozen(eq=False)
class EntitiesAt(Mapping[int, Entity]):
    """Works out the position of an entity on a course each time that the entity is read."""

    published: Mapping[int, Entity]
    courses: Mapping[int, RemoteCourse] = attrs.field(repr=False)
    now: float
    on_read: Callable[[], None] | None = attrs.field(default=None, repr=False)
    """Hears of each such read of a body that is moving."""

    def __getitem__(self, guid: int) -> Entity:
        course = self.courses.get(guid)
        if course is not None and self.on_read is not None and not course.is_over(self.now):
            self.on_read()
        return on_course(self.published[guid], course, self.now)

    def __contains__(self, guid: object) -> bool:
        return guid in self.published

    def __iter__(self) -> Iterator[int]:
        return iter(self.published)

    def __len__(self) -> int:
        return len(self.published)
