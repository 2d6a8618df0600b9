"""Each body's own time, and the steps in which it passes."""

from collections.abc import Sequence

SHORTEST_STEP = 1 / 30
LONGEST_STEP = 0.2
LONGEST_GAP = 2.0

# A timer set for one step ahead may fire a rounding error early.
_SLACK = 1e-6


class ObjectClock:
    """`now` counts from the body's making, so its timers survive a change of host clock."""

    __slots__ = ("_host_time", "now")

    def __init__(self) -> None:
        self.now = 0.0
        self._host_time: float | None = None

    def resume(self, host_time: float, *, was_stopped: bool = False) -> None:
        """Lets the time at rest pass without steps. The first call only notes the host's time."""
        if self._host_time is not None and not was_stopped:
            self.now += max(host_time - self._host_time, 0.0)
        self._host_time = host_time

    def quanta(self, host_time: float, longest: float = LONGEST_STEP) -> Sequence[float]:
        """Equal steps that bring the body up to `host_time`; each step adds itself to `now`.

        Time accrues until it makes a shortest step. A long gap, as after a suspend, is dropped.
        """
        accrued = 0.0 if self._host_time is None else host_time - self._host_time
        if accrued < SHORTEST_STEP - _SLACK:
            return ()
        self._host_time = host_time
        if accrued > LONGEST_GAP:
            return ()
        whole, spare = divmod(accrued, longest)
        if whole and spare < SHORTEST_STEP - _SLACK:
            # Every real timer is a little late. The spare time waits for the next step.
            self._host_time -= spare
            return (longest,) * int(whole)
        count = int((accrued - _SLACK) / longest) + 1
        return (accrued / count,) * count
