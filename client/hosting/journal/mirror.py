"""Shows a replayed run to hosts, without their mail ever reaching the replayed actors."""

import attrs

from portalspace.actors.character.host_queues import HostQueues, RetryReceipt, catch_up
from portalspace.actors.errors import NotInWorld
from portalspace.actors.events import session as events
from portalspace.actors.events.base import Event, Outcome
from portalspace.actors.hosts.headless import HeadlessHost
from portalspace.actors.protocol import lifetime
from portalspace.actors.protocol.hosts import Abandon, Acknowledge, Attach, Detach, Perform
from portalspace.actors.snapshot import Phase, Snapshot
from portalspace.runtime import Actor, Address, handles


@attrs.frozen
class Reflect:
    """What one turn of the replayed Character has told its hosts."""

    snapshot: Snapshot
    events: tuple[Event, ...]


class Mirror(Actor):
    """To the hosts of a replay, it is both the Session and the Character."""

    def __init__(self, hosts: list[Address]) -> None:
        super().__init__()
        self._hosts = HostQueues(self, lambda host: None)
        self._snapshot = Snapshot()
        for host in hosts:
            self._hosts.attach(host)

    def on_receive(self, message: object) -> None:
        super().on_receive(message)
        self._hosts.flush(self._snapshot)

    @handles(Reflect)
    def _on_reflect(self, message: Reflect) -> None:
        self._snapshot = message.snapshot
        for event in message.events:
            self._hosts.add(event)

    @handles(lifetime.Dispose)
    def _on_dispose(self, message: lifetime.Dispose) -> None:
        """The recorded run may have been cut off, and its hosts must still hear of an end."""
        if (session := self._snapshot.session).phase is not Phase.DISPOSED:
            ended = attrs.evolve(session, phase=Phase.DISPOSED)
            self._on_reflect(
                Reflect(attrs.evolve(self._snapshot, session=ended), (events.Disposed(),))
            )

    @handles(Perform)
    def _on_perform(self, message: Perform) -> None:
        refusal = NotInWorld("a replay only shows what happened")
        self._hosts.add(Outcome(message.request, error=refusal), self.sender)

    @handles(Abandon, lifetime.Start, lifetime.Reconnect, lifetime.Stop)
    def _on_command(self, message: object) -> None:
        """The journal alone decides what the session does."""

    @handles(Attach)
    def _on_attach(self, message: Attach) -> None:
        self._hosts.attach(message.host, catch_up(self._snapshot.world))

    @handles(Detach)
    def _on_detach(self, message: Detach) -> None:
        self._hosts.detach(message.host)

    @handles(Acknowledge)
    def _on_acknowledge(self, message: Acknowledge) -> None:
        assert self.sender is not None
        self._hosts.acknowledge(self.sender, message)

    @handles(RetryReceipt)
    def _on_retry(self, message: RetryReceipt) -> None:
        self._hosts.retry(message.host)


class Spectator(HeadlessHost):
    """It leaves it to the journal whether a session that has ended starts again."""

    def _on_disconnected(self, event: events.Disconnected) -> None:
        pass
