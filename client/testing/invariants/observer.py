"""All the invariants of one client, as one observer of a dispatcher."""

from collections.abc import Callable, Iterable
from itertools import pairwise

from portalspace.actors.crew import Crew
from portalspace.actors.hosts.host import Host
from portalspace.runtime import Actor, Address, Dispatcher
from portalspace.runtime.search import Violation
from portalspace.testing.invariants.agreement import check_agreement, check_nothing_remains
from portalspace.testing.invariants.bodies import Controllers, LiveBodies, Slots
from portalspace.testing.invariants.client_actors import ClientActors
from portalspace.testing.invariants.events import IN_ORDER, EventLog, HostLog
from portalspace.testing.invariants.model import Model
from portalspace.testing.invariants.requests import Requests
from portalspace.testing.invariants.teardown import Boots, ResetOrder, Supervision, TeardownOrder
from portalspace.testing.invariants.versions import RecordEpochs, Versions
from portalspace.testing.invariants.watcher import Watcher

TEARDOWN_ENDS = "a teardown finishes"


class Invariants:
    """Add it to the dispatcher's observers before the session starts, and `check_end` when quiet.

    Both raise `Violation`. The player must be driven, not passive. Ask for a `model` only if the
    server is well behaved, because the model does not know what the client does with nonsense.
    """

    def __init__(
        self, dispatcher: Dispatcher, crew: Crew, hosts: Iterable[Host] = (), *, model: bool = False
    ) -> None:
        self.actors = actors = ClientActors.of(dispatcher, crew)
        self.log = EventLog(actors.character)
        self.host_logs = [HostLog(host, self.log) for host in hosts]
        self._requests = requests = Requests()
        slots = Slots(actors.directory)
        self._bodies = LiveBodies(actors.movement, slots.committed)
        self._before: dict[Address, list[Callable[[Address | None, object], None]]] = {}
        self._after: dict[Address, list[Callable[[object], None]]] = {}

        self.model = Model(actors.directory)
        self._has_model = model

        if model:
            self._watch(actors.directory, self.model)
        for owner in actors:
            self._watch(owner, Versions(owner))
        for previous, member in pairwise(actors.fence):
            self._watch(member, ResetOrder(previous))
        self._watch(
            actors.session, TeardownOrder(actors.session), Supervision(actors.session), requests
        )
        self._watch(actors.session, Boots(actors.session))
        self._watch(actors.directory, RecordEpochs(actors.directory), slots, requests)
        self._watch(actors.set_position, requests)
        self._watch(actors.publication, Controllers(actors.publication))
        self._watch(actors.movement, self._bodies)
        self._watch(actors.character, self.log, requests)
        for host_log in self.host_logs:
            self._watch(host_log.host, host_log, requests)

    def before(self, sender: Address | None, to: Address, message: object) -> None:
        for note in self._before.get(to, ()):
            note(sender, message)

    def after(self, sender: Address | None, to: Address, message: object) -> None:
        for check in self._after.get(to, ()):
            check(message)

    def check_end(self) -> None:
        session = self.actors.session
        if session.life.stopping is not None:
            raise Violation(TEARDOWN_ENDS, f"it stands at {session.life.stopping.remaining[0]}")
        if session.running:
            check_agreement(self.actors, self._bodies.suspended)
        else:
            check_nothing_remains(self.actors)
        if self._has_model:
            self.model.check(self.actors.character.snapshot, self.log.forgotten)
        self.check_requests()
        for host_log in self.host_logs:
            missed = len(self.log.events) - host_log.heard
            if missed and not host_log.detached:
                raise Violation(IN_ORDER, f"{host_log.host.address.name} missed the last {missed}")

    def check_requests(self) -> None:
        self._requests.check_end(self.host_logs)

    def _watch(self, actor: Actor, *watchers: Watcher) -> None:
        for watcher in watchers:
            if "before" in vars(type(watcher)):
                self._before.setdefault(actor.address, []).append(watcher.before)
            if "after" in vars(type(watcher)):
                self._after.setdefault(actor.address, []).append(watcher.after)
