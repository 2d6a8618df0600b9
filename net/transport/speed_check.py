"""ACE's test for a client whose clock runs fast or slow."""

_TOLERATED_DRIFT = 2.0
_TOLERATED_GROWTH = 0.01
_STRIKES = 10


class SpeedCheck:
    __slots__ = ("_drift", "_offset", "_strikes")

    def __init__(self) -> None:
        self._offset: float | None = None
        self._drift = 0.0
        self._strikes = 0

    def fails(self, client_time: float, now: float) -> bool:
        """Whether this echo is the tenth in a row whose drift is both large and growing."""
        if self._offset is None:
            self._offset = now - client_time
        drift = abs(now - client_time - self._offset)
        if drift > _TOLERATED_DRIFT and drift > self._drift + _TOLERATED_GROWTH:
            self._drift = drift
            self._strikes += 1
        else:
            self._drift = 0.0
            self._strikes = 0
        return self._strikes == _STRIKES
