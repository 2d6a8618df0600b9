"""The base of the scenarios that have one client and no network."""

import abc
from collections.abc import Callable
from typing import ClassVar, NamedTuple

from portalspace.actors.assembly import assemble
from portalspace.actors.directory.record import EntityRecord
from portalspace.actors.events.base import Event
from portalspace.actors.events.entities import Placed, PlacementFailed
from portalspace.actors.hosts.host import Host
from portalspace.actors.protocol.lifetime import Captured, Start
from portalspace.actors.snapshot import Phase
from portalspace.runtime import Address, Authority, Failed, Stale
from portalspace.runtime.dispatcher import Observer
from portalspace.runtime.search import Fault, Scenario, Violation
from portalspace.testing.invariants import Invariants, PermittedSends
from portalspace.testing.scenarios import script
from portalspace.testing.scenarios.faulty import Crash
from portalspace.world.geometry import Geometry
from portalspace.world.position import Position

PUBLISHED = "the player ends up published"
IN_PLACE = "the newest placement wins"


class Summary(NamedTuple):
    """How one schedule turned out."""

    faults: tuple[str, ...]
    rejections: frozenset[tuple[str, str]]
    """Each is a message's type, and the version that had moved or the refusal's words."""
    placements: tuple[str, ...]
    """The routes of those that were committed or given up."""
    phase: Phase
    outcome: str = ""
    """That of the host's action, where the scenario is about one."""


class Offline(Scenario):
    """The six production actors, logged in, with the player's GUID known and nothing else.

    The server's messages are handed to the Session as bytes, as in a replay.
    """

    isolated = True
    slack = 0.0
    horizon = 0.5
    settle = 5.0
    host_types: ClassVar[tuple[Callable[[], Host], ...]] = (Host,)

    @abc.abstractmethod
    def stage(self) -> None:
        """Sets the work going, and declares what may interfere with it."""

    def geometry(self) -> Geometry:
        return script.Meadow()

    def build(self) -> None:
        self.hosts = [make() for make in self.host_types]
        addresses = [Address(getattr(host, "name", "host")) for host in self.hosts]
        self.crew = crew = assemble(
            self.dispatcher, hosts=addresses, geometry=self.geometry(), passive=False
        )
        for host, address in zip(self.hosts, addresses, strict=True):
            host.bind(crew.session, crew.character)
            self.dispatcher.spawn(host, address)
        self.invariants = Invariants(self.dispatcher, crew, self.hosts, model=True)
        self.actors = self.invariants.actors
        self.observe(PermittedSends(self.dispatcher))
        self.observe(self.invariants)
        self.dispatcher.tell(crew.session, Start(Authority()))
        self.given()
        self.given(script.identify())
        self.stage()

    def given(self, *payloads: bytes) -> None:
        """The server says this, and all is quiet again before the search begins."""
        for payload in payloads:
            self.dispatcher.tell(self.crew.session, Captured(payload))
        self.dispatcher.run_until_idle()

    def hear(self, *payloads: bytes) -> None:
        """The Session takes these at once, so only a turn of the Session's may call it."""
        for payload in payloads:
            self.crew.session.told += 1
            self.dispatcher.deliver(None, self.crew.session, Captured(payload))

    def greet_each_generation(self, *payloads: bytes) -> None:
        """The server says this whenever a later login has entered the world."""
        self.observe(_Greeter(self, lambda: self.hear(*payloads)))

    def observe(self, observer: Observer) -> None:
        self.dispatcher.observers = (*self.dispatcher.observers, observer)

    def says(self, name: str, *payloads: bytes, after: Fault | None = None) -> Fault:
        return self.fault(name, lambda: self.hear(*payloads), on=self.crew.session, after=after)

    def one_of(self, *rivals: Fault) -> None:
        """At most one of these lands in a schedule."""

        def exclusive(fault: Fault, action: Callable[[], object]) -> Callable[[], object]:
            def land() -> None:
                for rival in rivals:
                    if rival is not fault:
                        self.faults.pop(rival.key[1], None)
                action()

            return land

        for fault in rivals:
            fault.action = exclusive(fault, fault.action)

    def expects(self, failure: Failed) -> bool:
        return isinstance(failure.message, Crash)

    def check_end(self) -> None:
        self.invariants.check_end()

    @property
    def events(self) -> list[Event]:
        return self.invariants.log.events

    def record(self, guid: int) -> EntityRecord | None:
        return self.actors.directory.table.records.get(guid)

    def require_placed(self, guid: int, at: Position) -> EntityRecord:
        record = self.record(guid)
        if record is None or not record.is_placed:
            raise Violation(PUBLISHED, f"0x{guid:08X} has no live body")
        position = record.entity.position
        if position is None or position.distance_to(at) > 0.01:
            raise Violation(IN_PLACE, f"{record.entity!r} is at {position!r}, not {at!r}")
        return record

    def fingerprint(self) -> Summary:
        rejections = (each for actor in self.crew.members for each in actor.rejections)
        placements = (each for each in self.events if isinstance(each, Placed | PlacementFailed))
        return Summary(
            tuple(name for name, fault in self.faults.items() if fault.landed),
            frozenset((type(each.message).__name__, _cause(each.reason)) for each in rejections),
            tuple(
                f"{e.route}" if isinstance(e, Placed) else f"{e.cause} failed" for e in placements
            ),
            self.actors.session.life.phase,
        )


def _cause(reason: Stale | str) -> str:
    return reason.version if isinstance(reason, Stale) else reason


class _Greeter:
    def __init__(self, scenario: Offline, greet: Callable[[], None]) -> None:
        self._session, self._life = scenario.crew.session, scenario.actors.session.life
        self._greet, self._greeted = greet, self._life.generation

    def before(self, sender: Address | None, to: Address, message: object) -> None:
        pass

    def after(self, sender: Address | None, to: Address, message: object) -> None:
        life = self._life
        has_entered = to is self._session and life.phase is Phase.IN_WORLD and not life.stopping
        if has_entered and life.generation != self._greeted:
            self._greeted = life.generation
            self._greet()
