"""The Character actor."""

from collections.abc import Iterable

import attrs

from portalspace.actors.character.host_queues import HostQueues, RetryReceipt
from portalspace.actors.crew import Crew, Member
from portalspace.actors.events.base import Event
from portalspace.actors.events.entities import Placed, PlacementRoute, Spawned
from portalspace.actors.protocol.hosts import Acknowledge, Attach, Changed, Detach
from portalspace.actors.protocol.lifetime import Announce
from portalspace.actors.snapshot import Snapshot, WorldView
from portalspace.runtime import Address, handles


class Character(Member):
    def __init__(self, crew: Crew, hosts: Iterable[Address] = ()) -> None:
        super().__init__(crew)
        self.snapshot = Snapshot()
        self.hosts = HostQueues(self, lambda host: None)
        for host in hosts:
            self.hosts.attach(host)

    def reset(self) -> None:
        self.snapshot = Snapshot(self.snapshot.session)

    @handles(Announce)
    def _on_announce(self, message: Announce) -> None:
        self.snapshot = attrs.evolve(self.snapshot, session=message.status)
        if message.event is not None:
            self.hosts.add(message.event)
        self.hosts.flush(self.snapshot)

    @handles(Changed)
    def _on_changed(self, message: Changed) -> None:
        self.snapshot = Snapshot(self.snapshot.session, message.world)
        for change in message.changes:
            if isinstance(change, Event):
                self.hosts.add(change)
        self.hosts.flush(self.snapshot)

    @handles(Attach)
    def _on_attach(self, message: Attach) -> None:
        self.hosts.attach(message.host, _story_so_far(self.snapshot.world))
        self.hosts.flush(self.snapshot)

    @handles(Detach)
    def _on_detach(self, message: Detach) -> None:
        self.hosts.detach(message.host)

    @handles(Acknowledge)
    def _on_acknowledge(self, message: Acknowledge) -> None:
        assert self.sender is not None
        self.hosts.acknowledge(self.sender, message)

    @handles(RetryReceipt)
    def _on_retry(self, message: RetryReceipt) -> None:
        self.hosts.retry(message.host)


def _story_so_far(world: WorldView) -> list[Event]:
    """What a host that joins late must hear first, so that its events keep their order."""
    events: list[Event] = [Spawned(entity) for entity in world.entities.values()]
    if world.player is not None and world.player_versions is not None:
        events.append(Placed(world.player, PlacementRoute.FIRST_ENTRY))
    return events
