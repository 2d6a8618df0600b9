"""Tells whether a walk is getting anywhere."""

import math

_WINDOW = 1.0
_SLOWEST = 0.25
_HEADWAY = 1.0
_SETBACK = 10.0


class Progress:
    """A walk makes progress if it nears its goal at 0.25 m/s, both lately and overall."""

    __slots__ = ("_first", "_recent")

    def __init__(self) -> None:
        self._first = self._recent = (0.0, 0.0)

    def restart(self, distance: float, now: float) -> None:
        self._first = self._recent = (distance, now)

    def is_made(self, distance: float, now: float, moving_away: bool) -> bool:
        if now - self._recent[1] <= _WINDOW:
            return True
        if not _is_fast_enough(self._recent, distance, now, moving_away):
            return False
        self._recent = (distance, now)
        return _is_fast_enough(self._first, distance, now, moving_away)


class Headway:
    """Counts the seconds walked since the goal was last a metre nearer than ever.

    Unlike `Progress` it outlasts replanning and landing, which a blocked body does over and over.
    """

    __slots__ = ("_nearest", "_wasted")

    def __init__(self) -> None:
        self._nearest, self._wasted = math.inf, 0.0

    def wasted_after(self, seconds: float, distance: float) -> float:
        # A body that has fallen or been put far back starts afresh.
        if self._nearest - _HEADWAY < distance < self._nearest + _SETBACK:
            self._wasted += seconds
        else:
            self._nearest, self._wasted = distance, 0.0
        return self._wasted


def _is_fast_enough(since: tuple[float, float], distance: float, now: float, away: bool) -> bool:
    earlier_distance, then = since
    gained = distance - earlier_distance if away else earlier_distance - distance
    return gained >= _SLOWEST * (now - then)
