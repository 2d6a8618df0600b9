"""What hosts are told, and in what order."""

from portalspace.actors.character.actor import Character
from portalspace.actors.events.base import Event
from portalspace.actors.events.entities import EntityEvent, Removal, Removed, Spawned
from portalspace.actors.events.session import Connecting, Disconnected, Disposed
from portalspace.actors.hosts.host import Host
from portalspace.actors.protocol.hosts import Changed, Detached
from portalspace.actors.protocol.lifetime import Announce
from portalspace.hosting.outbox import Outbox
from portalspace.runtime import Address
from portalspace.runtime.search import Violation
from portalspace.testing.invariants.watcher import Watcher

WITHIN_A_LIFE = "an entity's events lie between its spawn and its removal"
WITHIN_A_GENERATION = "no event follows its generation's end"
IN_ORDER = "a host sees each event once, in the Directory's order"
SHOWN_FIRST = "a program that gets an event has a snapshot that is as new"


class EventLog(Watcher):
    """The events that reach the Character from the Directory. Every host must see just these."""

    def __init__(self, character: Character) -> None:
        self._character = character
        self.events: list[Event] = []
        self.kinds: set[type[Event]] = set()
        """The types among `events`. The Character's own events are of other types."""
        self.alive: dict[int, int] = {}
        """The incarnation of each GUID that has been spawned."""
        self.forgotten: set[int] = set()
        """The GUIDs that were ever removed for being out of sight."""
        self._connected = self._disposed = False

    def before(self, sender: Address | None, message: object) -> None:
        if isinstance(message, Announce) and message.event is not None:
            self._add(message.event)
        elif (
            isinstance(message, Changed)
            and message.authority["generation"] == self._character.generation
        ):
            for change in message.changes:
                if isinstance(change, Event):
                    self._add(change)

    def _add(self, event: Event) -> None:
        self.kinds.add(type(event))
        self.events.append(event)
        if self._disposed or (isinstance(event, EntityEvent) and not self._connected):
            raise Violation(WITHIN_A_GENERATION, f"{type(event).__name__} did")
        if isinstance(event, EntityEvent):
            self._follow(event)
        elif isinstance(event, Connecting | Disconnected):
            if self._connected and isinstance(event, Connecting):
                raise Violation(WITHIN_A_GENERATION, "one began before the last had ended")
            self._connected = isinstance(event, Connecting)
            self.alive.clear()
        self._disposed = isinstance(event, Disposed)

    def _follow(self, event: EntityEvent) -> None:
        entity = event.entity
        expected = None if isinstance(event, Spawned) else entity.incarnation
        if self.alive.get(entity.guid) != expected:
            raise Violation(WITHIN_A_LIFE, f"{type(event).__name__} of {entity!r} does not")
        if isinstance(event, Removed):
            del self.alive[entity.guid]
            if event.reason is Removal.FORGOTTEN:
                self.forgotten.add(entity.guid)
        else:
            self.alive[entity.guid] = entity.incarnation


class HostLog(Watcher):
    """`seen` holds the events that one host has handled, and `heard` counts those of the log."""

    def __init__(self, host: Host, log: EventLog) -> None:
        self.host, self._log = host, log
        self.seen: list[Event] = []
        self.heard = self._judged = 0
        self.detached = self._is_behind = False
        on_event = host.on_event

        def on_event_noted(event: Event) -> None:
            on_event(event)
            self.seen.append(event)
            if isinstance(outbox := getattr(host, "_outlet", None), Outbox):
                self._is_behind |= outbox.snapshot is not host.snapshot

        vars(host)["on_event"] = on_event_noted

    def after(self, message: object) -> None:
        self.detached |= isinstance(message, Detached)
        if self._is_behind:
            raise Violation(SHOWN_FIRST, f"that of {self.host.address.name} had an older one")
        for event in self.seen[self._judged :]:
            if type(event) in self._log.kinds:
                if [event] != self._log.events[self.heard : self.heard + 1]:
                    name, kind = self.host.address.name, type(event).__name__
                    raise Violation(IN_ORDER, f"{name} got {kind} in place of no. {self.heard}")
                self.heard += 1
        self._judged = len(self.seen)
