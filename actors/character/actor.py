"""The Character actor."""

from collections.abc import Iterable, Mapping

import attrs

from portalspace.actors.character.host_queues import HostQueues, RetryReceipt, catch_up
from portalspace.actors.character.procedure import as_procedure
from portalspace.actors.character.runner import Runner, Wake
from portalspace.actors.character.tracker import Tracker
from portalspace.actors.crew import Crew, Member
from portalspace.actors.errors import ActionRefused, NotInWorld
from portalspace.actors.events.base import Event, Outcome
from portalspace.actors.events.entities import Removed
from portalspace.actors.events.session import Disconnecting
from portalspace.actors.protocol.hosts import (
    Abandon,
    Acknowledge,
    Attach,
    Changed,
    Detach,
    Perform,
    Steered,
)
from portalspace.actors.protocol.lifetime import Announce, Relay
from portalspace.actors.protocol.steering import SetAbilities, Steer
from portalspace.actors.snapshot import Phase, Snapshot
from portalspace.net.passwords import is_password
from portalspace.runtime import Address, Rejected, Stale, Versioned, handles
from portalspace.runtime.workers import WorkDone, WorkFailed
from portalspace.world.motion.formulas import Abilities
from portalspace.world.rules.tables import Tables

_WORK_ENDED = WorkDone, WorkFailed


class Character(Member):
    def __init__(
        self,
        crew: Crew,
        hosts: Iterable[Address] = (),
        tables: Tables | None = None,
        has_geometry: bool = False,
        password: str | None = None,
    ) -> None:
        super().__init__(crew)
        self._password = password
        self.tracker = Tracker(tables, has_geometry)
        self.snapshot = Snapshot(character=self.tracker.state)
        self.hosts = HostQueues(self, self._on_host_gone)
        self.actions = Runner(self, self.tracker, self.hosts.add)
        self._abilities: Abilities | None = None
        for host in hosts:
            self.hosts.attach(host)

    def versions(self, message: Versioned) -> Mapping[str, int]:
        if not isinstance(message, _WORK_ENDED):
            return self._generation
        number = message.authority["work"]
        is_wanted = number in self.actions.requests.work
        return {"generation": self.generation, "work": number if is_wanted else 0}

    def reset(self) -> None:
        self._end_actions()
        self.tracker = self.tracker.successor()
        self.actions.reset(self.tracker)
        self.snapshot = Snapshot(self.snapshot.session, character=self.tracker.state)
        self._abilities = None

    @handles(Announce)
    def _on_announce(self, message: Announce) -> None:
        self.snapshot = attrs.evolve(self.snapshot, session=message.status)
        if isinstance(message.event, Disconnecting):
            self._end_actions()
        if message.event is not None:
            self.hosts.add(message.event)
        self._publish()

    @handles(Changed)
    def _on_changed(self, message: Changed) -> None:
        tracker, before = self.tracker, self.tracker.state
        tracker.world, tracker.now = message.world, self.now
        if not message.changes:
            self._publish()
            return
        news = [(change, *tracker.read(change)) for change in message.changes]
        for change, *caused in news:
            # Nothing about an entity may follow its removal.
            for each in (*caused, change) if isinstance(change, Removed) else (change, *caused):
                if isinstance(each, Event):
                    self.hosts.add(each)
        while tracker.wanted:
            self.actions.requests.send(tracker.wanted.pop(0))
        if tracker.state is not before:
            self._share_abilities()
        self.actions.observe(news)
        self._publish()

    def _share_abilities(self) -> None:
        abilities = self.tracker.state.abilities
        if abilities is not None and abilities != self._abilities:
            self._abilities = abilities
            for receiver in (self.crew.publication, self.crew.movement):
                self.send(receiver, SetAbilities(self.authority, abilities))

    def _publish(self) -> None:
        """Ends a turn."""
        shown, tracker = self.snapshot, self.tracker
        if shown.world is not tracker.world or shown.character is not tracker.state:
            self.snapshot = Snapshot(shown.session, tracker.world, tracker.state)
        self.hosts.flush(self.snapshot)

    @handles(Perform)
    def _on_perform(self, message: Perform) -> None:
        host, action = self.sender, message.action
        assert host is not None
        procedure = as_procedure(action)
        if self.snapshot.session.phase is not Phase.IN_WORLD:
            error = NotInWorld(f"the session is {self.snapshot.session.phase}, not in the world")
            self.hosts.add(Outcome(message.request, error=error), host)
        elif self._password and is_password(getattr(action, "text", None), self._password):
            refusal = ActionRefused("a line that is the account's password is never sent")
            self.hosts.add(Outcome(message.request, error=refusal), host)
        elif procedure is not None:
            self.actions.begin(host, message.request, procedure, message.timeout)
        else:
            refusal = ActionRefused(f"{type(action).__name__} is no action of the character's")
            self.hosts.add(Outcome(message.request, error=refusal), host)
        self._publish()

    @handles(Abandon)
    def _on_abandon(self, message: Abandon) -> None:
        assert self.sender is not None
        self.actions.abandon(self.sender, message.request)
        self._publish()

    @handles(Wake)
    def _on_wake(self, message: Wake) -> None:
        self.actions.wake(message.serial)
        self._publish()

    @handles(WorkDone, WorkFailed)
    def _on_work_ended(self, answer: WorkDone | WorkFailed) -> None:
        self.actions.requests.work[answer.authority["work"]] = answer
        self.actions.observe(())
        self._publish()

    def reject(self, message: object, reason: Stale | str) -> None:
        """An action from an ended generation gets its outcome in order, like any other."""
        super().reject(message, reason)
        if isinstance(message, Perform):
            error = NotInWorld("the session that the action was for has ended")
            self.hosts.add(Outcome(message.request, error=error), self.sender)
            self._publish()

    def on_rejected(self, rejection: Rejected) -> None:
        match rejection.message:
            case Relay(authority=self.authority):
                self._end_actions()
            case Steer(request=request):
                self.actions.observe([(Steered(request, NotInWorld(str(rejection.reason))),)])
        self._publish()

    def _end_actions(self) -> None:
        self.actions.end_all(NotInWorld("the session ended before the action did"))

    def _on_host_gone(self, host: Address) -> None:
        self.actions.abandon(host)

    @handles(Attach)
    def _on_attach(self, message: Attach) -> None:
        self.hosts.attach(message.host, catch_up(self.snapshot.world))
        self._publish()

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
