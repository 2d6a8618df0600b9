"""What a failed simulation says: its seed, how to repeat it, and what led up to it."""

import os
from collections import deque
from typing import NamedTuple

from portalspace.actors.events.base import Event, Outcome
from portalspace.actors.events.entities import Placed, Removed, Spawned, Updated
from portalspace.actors.events.session import Echo
from portalspace.actors.hosts.headless import HeadlessHost
from portalspace.actors.protocol.hosts import Perform, Receipt
from portalspace.actors.protocol.lifetime import Inbound, Transmit
from portalspace.net import messages as m
from portalspace.runtime import Address, Failed, Rejected, Versioned
from portalspace.runtime.search import Step, Violation, diagram
from portalspace.runtime.text import printable
from portalspace.runtime.trace import type_name

SEED_VARIABLE = "PORTALSPACE_SEED"

EVENTS_SHOWN = 20
DELIVERIES_SHOWN = 30

_LINE_WIDTH = 160
_ROUTINE = (Echo, Spawned, Updated, Placed, Removed)
_MOVEMENT = (m.UpdatePosition, m.UpdateMotion, m.MoveToState, m.AutonomousPosition)
_UNREMARKABLE = (*_MOVEMENT, m.PingRequest, m.PingResponse)
_NAMES_SHOWN = 3


class _Delivery(NamedTuple):
    number: int
    time: float
    sender: Address | None
    to: Address
    message: object


class _Past(NamedTuple):
    events: deque[tuple[float, str, Event]]
    requests: deque[_Delivery]


class History:
    """Keeps the latest deliveries and events, cheaply enough to watch every run."""

    def __init__(self) -> None:
        self.failures: list[Failed] = []
        self._count = 0
        self._deliveries: deque[_Delivery] = deque(maxlen=DELIVERIES_SHOWN)
        self._past = _Past(deque(maxlen=EVENTS_SHOWN), deque(maxlen=DELIVERIES_SHOWN))
        self._pinned: tuple[BaseException, _Past] | None = None

    def before(self, sender: Address | None, to: Address, message: object) -> None:
        if self.failures or to.turn_time is None:
            return
        self._count += 1
        delivery = _Delivery(self._count, to.turn_time, sender, to, message)
        self._deliveries.append(delivery)
        if isinstance(message, Receipt) and to.actor_class is HeadlessHost:
            account = to.name.rpartition("/")[0]
            notable = (event for event in message.events if not _is_routine(event))
            self._past.events.extend((to.turn_time, account, event) for event in notable)
        elif isinstance(message, Rejected) or _contents(message):
            self._past.requests.append(delivery)

    def after(self, sender: Address | None, to: Address, message: object) -> None:
        pass

    def pin(self, error: BaseException) -> None:
        """Should `error` end the run, the report stops here, and leaves out the logging off."""
        if self._pinned is None or self._pinned[0] is not error:
            self._pinned = error, _Past(self._past.events.copy(), self._past.requests.copy())

    def report(self, seed: int, error: BaseException) -> str:
        """For an actor's failure it draws every delivery; for the bot's, those with the server."""
        is_pinned = self._pinned and self._pinned[0] in (error, error.__cause__)
        past = self._pinned[1] if self._pinned and is_pinned else self._past
        if self.failures:
            detail = f"{self.failures[0].actor.name} raised {self.failures[0].error!r}"
            deliveries, broken = self._deliveries, Violation("no actor fails", detail)
        else:
            detail = f"it raised {error!r}"[:_LINE_WIDTH]
            deliveries, broken = past.requests, Violation("the test raises nothing", detail)
        test = os.environ.get("PYTEST_CURRENT_TEST", "").rpartition(" ")[0]
        command = f' and run: pytest "{test}"' if test else ""
        return "\n".join(
            [
                f"Failed on seed {seed}. To repeat it alone, set {SEED_VARIABLE}={seed}{command}",
                "",
                diagram.terminal("The last deliveries", list(map(_step, deliveries)), broken),
                "",
                "The last events, in seconds of game time:",
                *(
                    printable(f"{time:10.2f}  {account}: {event}")[:_LINE_WIDTH]
                    for time, account, event in past.events
                ),
            ]
        )


def _is_routine(event: Event) -> bool:
    return event.error is None if isinstance(event, Outcome) else isinstance(event, _ROUTINE)


def _contents(message: object) -> list[object]:
    """The action or the game's messages that a delivery carries, movement and pings aside."""
    match message:
        case Perform():
            return [message.action]
        case Transmit() | Inbound():
            return [each for each in message.messages if not isinstance(each, _UNREMARKABLE)]
    return []


def _label(message: object) -> str:
    names = list(dict.fromkeys(map(type_name, _contents(message))))
    shown = names[:_NAMES_SHOWN] + ["..."] * (len(names) > _NAMES_SHOWN)
    return type_name(message) + (f"({', '.join(shown)})" if names else "")


def _step(delivery: _Delivery) -> Step:
    number, time, sender, to, message = delivery
    return Step(
        number,
        time,
        "timer" if sender is to else "message",
        sender.name if sender else "outside",
        to.name,
        _label(message),
        message.authority.claims if isinstance(message, Versioned) else (),
    )
