"""A queue of events for each host: in order, acknowledged, and never in anyone else's way."""

from collections.abc import Callable, Sequence

import attrs

from portalspace.actors.errors import HostDetached
from portalspace.actors.events.base import Event
from portalspace.actors.events.entities import Placed, PlacementCause, Spawned
from portalspace.actors.protocol.hosts import Acknowledge, Detached, Glimpse, Receipt
from portalspace.actors.retries import Retries
from portalspace.actors.snapshot import Snapshot, WorldView
from portalspace.classes import define, frozen
from portalspace.runtime import Actor, Address

EVENT_LIMIT = 50_000
GLIMPSES = 32
"""So many in a row at most, which bounds a host's mailbox."""
RECEIPT_RETRIES = Retries(limit=5)


@frozen
class RetryReceipt:
    host: Address


@define
class _Queue:
    events: list[Event] = attrs.Factory(list)
    shown: Snapshot | None = None
    waiting: bool = False
    failures: int = 0
    glimpses: int = 0


class HostQueues:
    """While a host is busy its events gather, and only the newest snapshot is kept for it."""

    def __init__(self, owner: Actor, on_detach: Callable[[Address], None]) -> None:
        self.on_event: Callable[[Event], None] | None = None
        """For a journal: hears each event as it is added."""
        self._owner = owner
        self._on_detach = on_detach
        self._queues: dict[Address, _Queue] = {}
        self._snapshot = Snapshot()
        self._sequence = 0

    def __contains__(self, host: Address | None) -> bool:
        return host in self._queues

    def attach(self, host: Address, backlog: Sequence[Event] = ()) -> None:
        self._queues.setdefault(host, _Queue([self._stamped(event) for event in backlog]))

    def detach(self, host: Address) -> None:
        if self._queues.pop(host, None) is not None:
            self._on_detach(host)

    def add(self, event: Event, only: Address | None = None) -> None:
        event = self._stamped(event)
        if self.on_event is not None:
            self.on_event(event)
        for host, queue in self._queues.items():
            if only is None or host is only:
                queue.events.append(event)

    def flush(self, snapshot: Snapshot) -> None:
        """Ends a turn: every idle host that has news gets a receipt."""
        self._snapshot = snapshot
        for host, queue in list(self._queues.items()):
            if len(queue.events) > EVENT_LIMIT:
                self._expel(host, f"fell more than {EVENT_LIMIT} events behind")
            else:
                self._offer(host, queue)

    def acknowledge(self, host: Address, answer: Acknowledge) -> None:
        queue = self._queues.get(host)
        if queue is None:
            return
        del queue.events[: answer.handled]
        if answer.failure is None or answer.handled:
            queue.failures = 0
        if answer.failure is None:
            queue.waiting, queue.glimpses = False, GLIMPSES * answer.keeps_up
            self._offer(host, queue)
        elif RECEIPT_RETRIES.allows(queue.failures + 1):
            queue.failures += 1
            self._owner.after(RECEIPT_RETRIES.delay(queue.failures), RetryReceipt(host))
        else:
            self._expel(host, f"failed {queue.failures + 1} times in a row: {answer.failure}")

    def retry(self, host: Address) -> None:
        if queue := self._queues.get(host):
            queue.waiting, queue.shown = False, None
            self._offer(host, queue)

    def _stamped(self, event: Event) -> Event:
        """An event that a replay passes on keeps its time and, where it can, its number."""
        time = event.time if event.sequence else self._owner.now
        self._sequence = max(self._sequence + 1, event.sequence)
        return attrs.evolve(event, time=time, sequence=self._sequence)

    def _offer(self, host: Address, queue: _Queue) -> None:
        if queue.waiting or (queue.shown is self._snapshot and not queue.events):
            return
        queue.shown = self._snapshot
        if queue.glimpses and not queue.events:
            queue.glimpses -= 1
            self._owner.send(host, Glimpse(self._snapshot))
        else:
            queue.waiting = True
            self._owner.send(host, Receipt(self._snapshot, tuple(queue.events)))

    def _expel(self, host: Address, reason: str) -> None:
        self._owner.send(host, Detached(HostDetached(f"{host.name} {reason}")))
        self.detach(host)


def catch_up(world: WorldView) -> list[Event]:
    """What a host that joins late must hear first, so that its events keep their order."""
    events: list[Event] = [Spawned(entity) for entity in world.entities.values()]
    if world.player is not None and world.player_versions is not None:
        events.append(Placed(world.player, PlacementCause.FIRST_ENTRY))
    return events
