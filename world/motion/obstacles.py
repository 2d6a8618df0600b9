"""Finds the bodies that the player or a missile may run into."""

from portalspace.world.collision.bodies import BodyIndex, Obstacle
from portalspace.world.motion.course import RemoteCourse
from portalspace.world.motion.physics import PLAYER_GUIDS, PhysicsBody
from portalspace.world.physics_state import ETHEREAL, HIDDEN, MISSILE
from portalspace.world.position import Position


class Obstacles:
    """Bodies at rest are in a spatial index. The few that move are looked at one by one."""

    def __init__(self) -> None:
        self._resting = BodyIndex()
        self._moving: dict[int, tuple[PhysicsBody, RemoteCourse | None, float]] = {}
        """With each body, any course of its own, and how far from its start that may lead."""

    def stir(self, body: PhysicsBody) -> None:
        self._resting.remove(body.guid)
        self._moving[body.guid] = body, None, 0.0

    def set_course(self, body: PhysicsBody, course: RemoteCourse) -> None:
        self._resting.remove(body.guid)
        self._moving[body.guid] = body, course, course.track.range

    def rest(self, body: PhysicsBody) -> None:
        self.remove(body.guid)
        if obstacle := _obstacle(body, body.position):
            self._resting.put(obstacle)

    def remove(self, guid: int) -> None:
        self._resting.remove(guid)
        self._moving.pop(guid, None)

    def near(self, mover: PhysicsBody, metres: float, now: float) -> list[Obstacle]:
        """Those within `metres` of the mover. Players pass through each other."""
        here = mover.position
        found = self._resting.near(here, metres)
        if not mover.is_missile:
            found = [each for each in found if each.guid not in PLAYER_GUIDS]
        for guid, (body, course, farthest) in self._moving.items():
            if body is mover or (guid in PLAYER_GUIDS and not mover.is_missile):
                continue
            position, reach = body.position, metres + body.shape.reach
            if course:
                if here.horizontal_distance_to(course.track.start) > reach + farthest:
                    continue
                position, _ = course.track.pose_at(now)
            if here.horizontal_distance_to(position) <= reach and (
                obstacle := _obstacle(body, position)
            ):
                found.append(obstacle)
        return found


def _obstacle(body: PhysicsBody, position: Position) -> Obstacle | None:
    """A door is in the way while it is shut, since the server makes an open one ethereal."""
    if body.physics_state & (HIDDEN | MISSILE):
        return None
    return Obstacle(body.guid, body.shape, position, bool(body.physics_state & ETHEREAL))
