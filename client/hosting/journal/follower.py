"""A dispatcher that gives the recorded actors exactly the turns that it is told to."""

from collections import defaultdict, deque
from collections.abc import Callable

from portalspace.runtime import Address, ManualDispatcher, Timer
from portalspace.runtime.address import MAILBOX_LIMIT

Channel = tuple[Address, Address]


class FollowingDispatcher(ManualDispatcher):
    """It holds back the mail and timers of the `followed`. Other actors run freely in `pump`."""

    def __init__(self, clock: Callable[[], float]) -> None:
        super().__init__(clock)
        self.followed: set[Address] = set()
        self.channels: dict[Channel, deque[object]] = defaultdict(deque)
        self._held_timers: dict[Address, list[Timer]] = defaultdict(list)

    def post(self, sender: Address, to: Address, message: object) -> None:
        if to not in self.followed:
            super().post(sender, to, message)
        elif to.depth < MAILBOX_LIMIT or not self._overflows(to, message):
            to.posted += 1
            self.channels[sender, to].append(message)

    def schedule(self, timer: Timer) -> None:
        if timer.owner in self.followed:
            self._held_timers[timer.owner].append(timer)
        else:
            super().schedule(timer)

    def timer_of(self, owner: Address, due: float) -> Timer | None:
        """Of those that are due at that very time, the one that was set first."""
        timers = self._held_timers[owner] = [t for t in self._held_timers[owner] if t.pending]
        return next((timer for timer in timers if timer.due == due), None)

    def release(self) -> None:
        """From now on, everyone runs freely."""
        self.followed.clear()
        for timers in self._held_timers.values():
            for timer in timers:
                self.schedule(timer)
        for (sender, to), messages in self.channels.items():
            to.posted -= len(messages)
            for message in messages:
                self.post(sender, to, message)
        self._held_timers.clear()
        self.channels.clear()
