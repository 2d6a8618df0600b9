"""The Character actor."""

from collections.abc import Iterable

import attrs

from portalspace.actors.character.actions.movement import Obey
from portalspace.actors.character.host_queues import HostQueues, RetryReceipt
from portalspace.actors.character.procedure import Procedure
from portalspace.actors.character.runner import Expire, Runner, Wake
from portalspace.actors.character.state.tables import Tables
from portalspace.actors.crew import Crew, Member
from portalspace.actors.errors import ActionRefused, NotInWorld
from portalspace.actors.events.base import Event, Outcome
from portalspace.actors.events.chat import Chat
from portalspace.actors.events.entities import Placed, PlacementRoute, Spawned
from portalspace.actors.events.session import Disconnecting
from portalspace.actors.protocol.hosts import Abandon, Acknowledge, Attach, Changed, Detach, Perform
from portalspace.actors.protocol.lifetime import Announce, Transmit
from portalspace.actors.protocol.steering import Order, Steer
from portalspace.actors.snapshot import Phase, Snapshot, WorldView
from portalspace.net import messages as m
from portalspace.runtime import Address, Rejected, handles


class Character(Member):
    def __init__(
        self, crew: Crew, hosts: Iterable[Address] = (), tables: Tables | None = None
    ) -> None:
        super().__init__(crew)
        self.snapshot = Snapshot()
        self.hosts = HostQueues(self, self._on_host_gone)
        self.actions = Runner(self, self.hosts.add)
        for host in hosts:
            self.hosts.attach(host)

    def reset(self) -> None:
        self._end_actions()
        self.snapshot = Snapshot(self.snapshot.session)
        self.actions.world = self.snapshot.world

    @handles(Announce)
    def _on_announce(self, message: Announce) -> None:
        self.snapshot = attrs.evolve(self.snapshot, session=message.status)
        if isinstance(message.event, Disconnecting):
            self._end_actions()
        if message.event is not None:
            self.hosts.add(message.event)
        self.hosts.flush(self.snapshot)

    @handles(Changed)
    def _on_changed(self, message: Changed) -> None:
        self.snapshot = Snapshot(self.snapshot.session, message.world)
        self.actions.world = message.world
        for change in message.changes:
            if isinstance(change, Event):
                self.hosts.add(change)
            elif isinstance(change, m.HearSpeech):
                own = change.sender_guid == message.world.player_guid
                self.hosts.add(Chat(change.text, change.sender, change.sender_guid, own=own))
            self.actions.observe(change)
        self.hosts.flush(self.snapshot)

    @handles(Perform)
    def _on_perform(self, message: Perform) -> None:
        host, action = self.sender, message.action
        assert host is not None
        procedure = Obey(action) if isinstance(action, Order) else action
        if self.snapshot.session.phase is not Phase.IN_WORLD:
            error = NotInWorld(f"the session is {self.snapshot.session.phase}, not in the world")
            self.hosts.add(Outcome(message.request, error=error), host)
        elif isinstance(procedure, Procedure):
            self.actions.begin(host, message.request, procedure, message.timeout)
        else:
            refusal = ActionRefused(f"{type(action).__name__} is no action of the character's")
            self.hosts.add(Outcome(message.request, error=refusal), host)
        self.hosts.flush(self.snapshot)

    @handles(Abandon)
    def _on_abandon(self, message: Abandon) -> None:
        assert self.sender is not None
        self.actions.abandon(self.sender, message.request)
        self.hosts.flush(self.snapshot)

    @handles(Wake)
    def _on_wake(self, message: Wake) -> None:
        self.actions.wake(message.serial)
        self.hosts.flush(self.snapshot)

    @handles(Expire)
    def _on_expire(self, message: Expire) -> None:
        self.actions.expire(message.serial)
        self.hosts.flush(self.snapshot)

    def on_rejected(self, rejection: Rejected) -> None:
        match rejection.message:
            case Transmit(authority=self.authority):
                self._end_actions()
            case Steer(request=request):
                self.actions.steering_refused(request, NotInWorld(str(rejection.reason)))
        self.hosts.flush(self.snapshot)

    def _end_actions(self) -> None:
        self.actions.end_all(lambda: NotInWorld("the session ended before the action did"))

    def _on_host_gone(self, host: Address) -> None:
        self.actions.abandon(host)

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
