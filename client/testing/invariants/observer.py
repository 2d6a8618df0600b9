"""All the invariants of one client, as one observer of a dispatcher."""

from collections.abc import Callable, Iterable
from itertools import pairwise

from portalspace.actors.crew import Crew
from portalspace.actors.hosts.host import Host
from portalspace.runtime import Actor, Address
from portalspace.runtime.search import Violation
from portalspace.testing.invariants.agreement import check_agreement, check_nothing_remains
from portalspace.testing.invariants.bodies import Controllers, LiveBodies, Slots
from portalspace.testing.invariants.cast import Cast
from portalspace.testing.invariants.requests import Requests
from portalspace.testing.invariants.story import IN_ORDER, Audience, Story
from portalspace.testing.invariants.teardown import FencePost, Stages
from portalspace.testing.invariants.versions import RecordEpochs, Versions
from portalspace.testing.invariants.watcher import Watcher

TEARDOWN_ENDS = "a teardown finishes"


class Invariants:
    """Add it to the dispatcher's observers before the session starts, and `check_end` when quiet.

    Both raise `Violation`. The player must be driven, not passive.
    """

    def __init__(self, crew: Crew, hosts: Iterable[Host] = ()) -> None:
        self.cast = cast = Cast.of(crew)
        self.story = Story(cast.character)
        self.audiences = [Audience(host, self.story) for host in hosts]
        self._requests = requests = Requests()
        slots = Slots(cast.directory)
        self._bodies = LiveBodies(cast.movement, slots.committed)
        self._before: dict[Address, list[Callable[[Address | None, object], None]]] = {}
        self._after: dict[Address, list[Callable[[object], None]]] = {}

        for owner in cast:
            self._watch(owner, Versions(owner))
        for previous, member in pairwise(cast.fence):
            self._watch(member, FencePost(previous))
        self._watch(cast.session, Stages(cast.session), requests)
        self._watch(cast.directory, RecordEpochs(cast.directory), slots, requests)
        self._watch(cast.set_position, requests)
        self._watch(cast.publication, Controllers(cast.publication))
        self._watch(cast.movement, self._bodies)
        self._watch(cast.character, self.story, requests)
        for audience in self.audiences:
            self._watch(audience.host, audience, requests)

    def before(self, sender: Address | None, to: Address, message: object) -> None:
        for note in self._before.get(to, ()):
            note(sender, message)

    def after(self, sender: Address | None, to: Address, message: object) -> None:
        for check in self._after.get(to, ()):
            check(message)

    def check_end(self) -> None:
        session = self.cast.session
        if session.life.stopping is not None:
            raise Violation(TEARDOWN_ENDS, f"it stands at {session.life.stopping.remaining[0]}")
        if session.running:
            check_agreement(self.cast, self._bodies.suspended)
        else:
            check_nothing_remains(self.cast)
        self._requests.check_end(self.audiences)
        for audience in self.audiences:
            missed = len(self.story.events) - audience.heard
            if missed and not audience.detached:
                raise Violation(IN_ORDER, f"{audience.host.address.name} missed the last {missed}")

    def _watch(self, actor: Actor, *watchers: Watcher) -> None:
        for watcher in watchers:
            if "before" in vars(type(watcher)):
                self._before.setdefault(actor.address, []).append(watcher.before)
            if "after" in vars(type(watcher)):
                self._after.setdefault(actor.address, []).append(watcher.after)
