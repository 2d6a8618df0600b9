"""Bodies watching bodies. The watched one tells its watchers when it has moved or gone."""

import enum
import math
from typing import NamedTuple, Protocol

from portalspace.classes import define
from portalspace.world.motion.orders import Target
from portalspace.world.motion.physics import PhysicsBody
from portalspace.world.position import Position

CHECK_INTERVAL = 0.5
FIRST_UPDATE_TIMEOUT = 10.0
WATCH_RADIUS = 0.5


class TargetStatus(enum.IntEnum):
    OK = 1
    LEFT_WORLD = 2
    TELEPORTED = 3
    CONTAINED = 4
    PARENTED = 5
    TIMED_OUT = 6


class Sighting(NamedTuple):
    """Where a target was when it sent word, and where it expected to be a quantum later."""

    body: PhysicsBody
    position: Position
    predicted: Position


class Watcher(Protocol):
    """Whoever owns a TargetManager."""

    def targets_of(self, guid: int) -> "TargetManager | None":
        """The manager of `guid`'s body, or of the body of whoever holds it."""

    def on_target(self, sighting: Sighting | None) -> None:
        """Word from the watched body, or None if it is lost."""


@define(eq=False)
class _Watch:
    """A subscription that both ends share. It is to one body, not to whatever has its GUID."""

    watcher: "TargetManager"
    target: Target
    radius: float
    quantum: float
    expires_at: float
    watched: "TargetManager | None" = None
    last_sent: Position | None = None


class TargetManager:
    """A body watches one target at most, and is watched by at most every other body."""

    __slots__ = ("_body", "_next_check", "_owner", "_watch", "_watchers")

    def __init__(self, body: PhysicsBody, owner: Watcher) -> None:
        self._body, self._owner = body, owner
        self._watch: _Watch | None = None
        self._watchers: list[_Watch] = []
        self._next_check = -math.inf

    @property
    def quantum(self) -> float:
        """How many seconds ahead the target predicts itself for this body."""
        return self._watch.quantum if self._watch else 0.0

    @property
    def is_busy(self) -> bool:
        """Whether a first update is awaited, or a watcher has yet to hear where the body is."""
        if self._watch and self._watch.expires_at < math.inf:
            return True
        return any(self._is_news(watch, self._body.position) for watch in self._watchers)

    @property
    def is_watched(self) -> bool:
        return bool(self._watchers)

    def find(self, guid: int) -> PhysicsBody | None:
        """The body of `guid`, or of whoever holds it."""
        other = self._owner.targets_of(guid)
        return other._body if other else None

    def watch(self, target: Target, radius: float, quantum: float) -> None:
        self._leave()
        expires_at = self._body.clock.now + FIRST_UPDATE_TIMEOUT
        self._watch = _Watch(self, target, radius, quantum, expires_at)
        self.look()

    def look(self) -> None:
        """Subscribes to a target that had no body until now."""
        watch = self._watch
        if watch is None or watch.watched is not None:
            return
        target, other = watch.target, self._owner.targets_of(watch.target.guid)
        if other is None:
            return
        found = other._body
        is_another_life = target.incarnation not in (None, found.incarnation)
        if (is_another_life and found.guid == target.guid) or found is self._body:
            self.receive(TargetStatus.LEFT_WORLD, None)
            return
        watch.watched = other
        other._watchers.append(watch)
        other._send(watch, found.position)

    def stop_waiting_for(self, guid: int) -> None:
        """The target is gone without ever having had a body."""
        if self._watch and self._watch.watched is None and self._watch.target.guid == guid:
            self.receive(TargetStatus.LEFT_WORLD, None)

    def retune(self, quantum: float) -> None:
        if self._watch:
            self._watch.quantum = quantum

    def unwatch(self) -> None:
        self._leave()

    def receive(self, status: TargetStatus, sighting: Sighting | None) -> None:
        """Only an OK comes with a sighting; any other status ends the watch."""
        if self._watch is None:
            return
        self._watch.expires_at = math.inf
        if sighting is None:
            self._leave()
        self._owner.on_target(sighting)

    def announce(self, status: TargetStatus) -> None:
        """Tells every watcher that this body is no longer where it could be followed."""
        for watch in tuple(self._watchers):
            watch.watcher.receive(status, None)

    def step(self) -> None:
        body = self._body
        now = body.clock.now
        if now < self._next_check:
            return
        self._next_check = now + CHECK_INTERVAL
        if self._watch and now > self._watch.expires_at:
            self.receive(TargetStatus.TIMED_OUT, None)
        for watch in tuple(self._watchers):
            predicted = body.position.moved(body.pace.scaled(watch.quantum))
            if self._is_news(watch, predicted):
                self._send(watch, predicted)

    def _is_news(self, watch: _Watch, position: Position) -> bool:
        return watch.last_sent is None or position.distance_to(watch.last_sent) > watch.radius

    def _send(self, watch: _Watch, predicted: Position) -> None:
        watch.last_sent = predicted
        watch.watcher.receive(TargetStatus.OK, Sighting(self._body, self._body.position, predicted))

    def _leave(self) -> None:
        watch, self._watch = self._watch, None
        if watch and watch.watched:
            watch.watched._watchers.remove(watch)
