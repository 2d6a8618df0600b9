"""The way of a remote body that nothing needs to step, as a value that any thread can read."""

import attrs

from portalspace.classes import frozen
from portalspace.world.motion.footing import glided
from portalspace.world.motion.track import News, Track
from portalspace.world.position import Position
from portalspace.world.vectors import Vec3

MOST_NEWS = 8
"""Orders and velocities that a course takes between two reports."""

# A body that moves is reported each second. A stall holds reports back, and they come in a burst.
_LATE, _BURST = 1.5, 0.1
_GLIDES_AFTER_A_STALL = 3
_SMALL_CORRECTION = 0.5
_GLIDE_SPEED = 8.0
_LONGEST_GLIDE = 0.8
_FARTHEST_GLIDE = 20.0


@frozen
class RemoteCourse:
    """The `track` from the server's last report, which came at `began`.

    So that the body does not jump, it glides over from where the earlier track had it.
    """

    began: float
    track: Track
    _earlier: "Track | RemoteCourse" = attrs.field(repr=False)
    _glides_to_keep: int = attrs.field(default=0, repr=False)
    """How many of the next courses go on from the middle of a glide, and so hold on to the last."""

    def plus(self, news: News, now: float) -> "RemoteCourse | None":
        """None if that is more than a course takes."""
        if len(self.track.news) >= MOST_NEWS:
            return None
        track = self.track.plus(news, now)
        if track is self.track:
            return self
        return RemoteCourse(self.began, track, self._earlier, self._glides_to_keep)

    def then(self, track: Track, now: float) -> "RemoteCourse":
        """The course from the next report. Only after a stall is it worth finishing a glide."""
        if now - self.began < _BURST:
            return RemoteCourse(self.began, track, self._earlier, self._glides_to_keep)
        if self._glides_to_keep and now - self.began < _LONGEST_GLIDE:
            return RemoteCourse(now, track, self, self._glides_to_keep - 1)
        is_late = now - self.began > _LATE
        return RemoteCourse(now, track, self.track, _GLIDES_AFTER_A_STALL if is_late else 0)

    def is_over(self, now: float) -> bool:
        """Whether the body has come to rest."""
        return self.track.is_over(now) and self._glide(now) is None

    def pose_at(self, now: float) -> tuple[Position, Vec3]:
        """The position and the velocity."""
        track = self.track
        position, velocity = track.pose_at(now)
        if (glide := self._glide(now)) is None:
            return position, velocity
        pace, seconds_left = glide
        there = glided(track.geometry, track.maker.shape, position, pace.scaled(-seconds_left))
        return there, velocity.plus(pace)

    def _glide(self, now: float) -> tuple[Vec3, float] | None:
        """Its velocity and the seconds that are left of it, while there are any."""
        age = max(now - self.began, 0.0)
        if age >= _LONGEST_GLIDE:
            return None
        error = self._earlier.pose_at(self.began)[0].offset_to(self.track.start)
        seconds = min(error.length / _GLIDE_SPEED, _LONGEST_GLIDE)
        if age >= seconds or not _SMALL_CORRECTION < error.length < _FARTHEST_GLIDE:
            return None
        return error.scaled(1 / seconds), seconds - age
