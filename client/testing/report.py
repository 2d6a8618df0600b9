"""What led up to a failure: a diagram of the last deliveries, and the last events."""

import contextlib
from collections import Counter, deque
from collections.abc import Iterable, Iterator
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
from portalspace.testing.deviations import Deviation

EVENTS_SHOWN = 20
DELIVERIES_SHOWN = 30

_LINE_WIDTH = 160
_ROUTINE = (Echo, Spawned, Updated, Placed, Removed)
_MOVEMENT = (m.UpdatePosition, m.UpdateMotion, m.MoveToState, m.AutonomousPosition)
_UNREMARKABLE = (*_MOVEMENT, m.PingRequest, m.PingResponse)
_NAMES_SHOWN = 3
_NOBODY = Address("")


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
        self.count = 0
        self._deliveries: deque[_Delivery] = deque(maxlen=DELIVERIES_SHOWN)
        self._past = _Past(deque(maxlen=EVENTS_SHOWN), deque(maxlen=DELIVERIES_SHOWN))
        self._pinned: tuple[BaseException, _Past] | None = None

    def before(self, sender: Address | None, to: Address, message: object) -> None:
        if self.failures or to.turn_time is None:
            return
        self.count += 1
        delivery = _Delivery(self.count, to.turn_time, sender, to, message)
        self._deliveries.append(delivery)
        if isinstance(message, Receipt) and to.actor_class is HeadlessHost:
            account = to.name.rpartition("/")[0]
            notable = (event for event in message.events if not _is_routine(event))
            self._past.events.extend((to.turn_time, account, event) for event in notable)
        elif isinstance(message, Rejected) or _contents(message):
            self._past.requests.append(delivery)

    def after(self, sender: Address | None, to: Address, message: object) -> None:
        pass

    @contextlib.contextmanager
    def pinning(self) -> Iterator[None]:
        """If an error leaves the block and ends the run, the report leaves out the logging off."""
        try:
            yield
        except BaseException as error:
            if self._pinned is None or self._pinned[0] is not error:
                self._pinned = error, _Past(self._past.events.copy(), self._past.requests.copy())
            raise

    def note(self, deviation: Deviation, time: float) -> None:
        note = _Delivery(self.count, time, None, _NOBODY, deviation)
        self._deliveries.append(note)
        self._past.requests.append(note)

    def forget(self) -> None:
        self._past.events.clear()
        self._past.requests.clear()

    def diagram(self, error: BaseException | None) -> tuple[list[Step], Violation | None]:
        """For an actor's failure it has every delivery; otherwise, those with the server."""
        deliveries, broken = self._past_of(error).requests, None
        if self.failures:
            detail = f"{self.failures[0].actor.name} raised {self.failures[0].error!r}"
            deliveries, broken = self._deliveries, Violation("no actor fails", detail)
        elif error is not None:
            broken = Violation("the test raises nothing", f"it raised {error!r}"[:_LINE_WIDTH])
        return list(map(_step, deliveries)), broken

    def report(self, error: BaseException) -> str:
        drawing = diagram.terminal("The last deliveries", *self.diagram(error))
        events = describe_events(self._past_of(error).events)
        return f"{drawing}\n\nThe last events, in seconds of game time:\n{events}"

    def _past_of(self, error: BaseException | None) -> _Past:
        is_pinned = error and self._pinned and self._pinned[0] in (error, error.__cause__)
        return self._pinned[1] if self._pinned and is_pinned else self._past


def describe_events(events: Iterable[tuple[float, str, Event]]) -> str:
    """The last few that are of note, each with its time and its client. The rest are counted."""
    routine, notable = Counter[str](), deque[str](maxlen=EVENTS_SHOWN)
    for time, account, event in events:
        if _is_routine(event):
            routine[type(event).__name__] += 1
        else:
            notable.append(printable(f"{time:10.2f}  {account}: {event}")[:_LINE_WIDTH])
    counts = ", ".join(f"{count:,} {name}" for name, count in routine.most_common())
    return "\n".join([*(notable or ["  nothing of note"]), *[f"  and {counts}"] * bool(counts)])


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
    if isinstance(message, Deviation):
        return Step(number, time, "fault", str(message), "")
    return Step(
        number,
        time,
        "timer" if sender is to else "message",
        sender.name if sender else "outside",
        to.name,
        _label(message),
        message.authority.claims if isinstance(message, Versioned) else (),
    )
