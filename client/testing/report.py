"""What a failed simulation says: its seed, how to repeat it, and what led up to it."""

import os
from collections import deque

from portalspace.actors.events.base import Event, Outcome
from portalspace.actors.events.entities import Placed, Removed, Spawned, Updated
from portalspace.actors.events.session import Echo
from portalspace.actors.hosts.headless import HeadlessHost
from portalspace.actors.protocol.hosts import Receipt
from portalspace.runtime import Address, Failed, Versioned
from portalspace.runtime.search import Step, Violation, diagram
from portalspace.runtime.text import printable
from portalspace.runtime.trace import type_name

SEED_VARIABLE = "PORTALSPACE_SEED"

EVENTS_SHOWN = 20
DELIVERIES_SHOWN = 30

_LINE_WIDTH = 160
_ROUTINE = (Echo, Spawned, Updated, Placed, Removed)


class Witness:
    """Keeps the latest deliveries and events, cheaply enough to watch every run."""

    def __init__(self) -> None:
        self.failures: list[Failed] = []
        self._count = 0
        self._deliveries: deque[tuple[int, float, Address | None, Address, object]] = deque(
            maxlen=DELIVERIES_SHOWN
        )
        self._events: deque[tuple[float, str, Event]] = deque(maxlen=EVENTS_SHOWN)
        self._pinned: tuple[BaseException, list[tuple[float, str, Event]]] | None = None

    def before(self, sender: Address | None, to: Address, message: object) -> None:
        if self.failures or to.actor is None:
            return
        self._count += 1
        self._deliveries.append((self._count, to.actor.now, sender, to, message))
        if isinstance(message, Receipt) and isinstance(to.actor, HeadlessHost):
            account = to.name.rpartition("/")[0]
            notable = (event for event in message.events if not _is_routine(event))
            self._events.extend((to.actor.now, account, event) for event in notable)

    def after(self, sender: Address | None, to: Address, message: object) -> None:
        pass

    def pin(self, error: BaseException) -> None:
        """Should `error` end the run, the report stops here, and leaves out the logging off."""
        if self._pinned is None or self._pinned[0] is not error:
            self._pinned = error, list(self._events)

    def report(self, seed: int, error: BaseException) -> str:
        """An actor's failure gets a diagram. For the bot's own, the events say more."""
        test = os.environ.get("PYTEST_CURRENT_TEST", "").rpartition(" ")[0]
        command = f' and run: pytest "{test}"' if test else ""
        lines = [
            f"Failed on seed {seed}. To repeat it alone, set {SEED_VARIABLE}={seed}{command}",
            "The last events, in seconds of game time:",
        ]
        pinned = (
            self._pinned if self._pinned and self._pinned[0] in (error, error.__cause__) else None
        )
        for time, account, event in pinned[1] if pinned else self._events:
            lines.append(printable(f"{time:10.2f}  {account}: {event}")[:_LINE_WIDTH])
        if self.failures:
            detail = f"{self.failures[0].actor.name} raised {self.failures[0].error!r}"
            steps = [_step(*delivery) for delivery in self._deliveries]
            lines.append(
                diagram.terminal("the last deliveries", steps, Violation("no actor fails", detail))
            )
        return "\n".join(lines)


def _is_routine(event: Event) -> bool:
    return event.error is None if isinstance(event, Outcome) else isinstance(event, _ROUTINE)


def _step(number: int, time: float, sender: Address | None, to: Address, message: object) -> Step:
    return Step(
        number,
        time,
        "timer" if sender is to else "message",
        sender.name if sender else "outside",
        to.name,
        type_name(message),
        message.authority.claims if isinstance(message, Versioned) else (),
    )
