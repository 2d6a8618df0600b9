"""The moves of a scenario that need never be made."""

import math
from collections.abc import Callable

from portalspace.runtime.address import Address
from portalspace.runtime.search.moves import entry_of, in_words
from portalspace.runtime.simulated import Channel, Key
from portalspace.runtime.timers import Timer


class Fault:
    """Something that may happen once, between any two steps, or not at all."""

    kind = "fault"
    message = None
    age = (math.inf, 0)
    carried: object = None
    """The message that it delivered, lost or copied."""
    is_repair = False
    """Whether it must land by the end, if its actor is down."""

    def __init__(
        self, key: Key, action: Callable[[], object], on: Address | None, after: "Fault | None"
    ) -> None:
        self.key, self.action, self.on, self.after = key, action, on, after
        self.turn = -1
        """The dispatcher's turn in which it landed."""

    @property
    def landed(self) -> bool:
        return self.turn >= 0

    @property
    def cause(self) -> int:
        return -1 if self.after is None else self.after.turn

    def __repr__(self) -> str:
        return f"<{in_words(entry_of(self))}>"


class LinkFault(Fault):
    """It acts on the oldest message of one link, so it is offered only while one waits there."""

    def __init__(
        self,
        name: str,
        link: Channel,
        action: Callable[[Channel], None],
        only: type,
        after: Fault | None,
    ) -> None:
        def land() -> None:
            self.carried = link.message
            action(link)

        super().__init__((self.kind, name, link.receiver), land, link.seat.address, after)
        self.link, self._only = link, only

    @property
    def is_possible(self) -> bool:
        return bool(self.link.letters) and isinstance(self.link.message, self._only)

    @property
    def cause(self) -> int:
        return self.link.cause


class Delay:
    """The waiting messages are held up until a timer is due, so that it can overtake them."""

    kind = "delay"
    cause = -1
    age = (math.inf, 0)

    def __init__(self, owner: str, timer: Timer) -> None:
        self.message, self.due = timer.message, timer.due
        self.key: Key = (self.kind, f"{owner} {type(timer.message).__name__}", "")

    def __repr__(self) -> str:
        return f"<{in_words(entry_of(self))}>"
