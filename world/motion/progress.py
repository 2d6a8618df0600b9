"""Tells whether a walk is getting anywhere."""

_WINDOW = 1.0
_SLOWEST = 0.25


class Progress:
    """Both the last second or so and the whole walk must have closed at 0.25 m/s."""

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


def _is_fast_enough(since: tuple[float, float], distance: float, now: float, away: bool) -> bool:
    earlier_distance, then = since
    gained = distance - earlier_distance if away else earlier_distance - distance
    return gained >= _SLOWEST * (now - then)
