"""Writes down each turn of a client's six actors, and whatever reaches them from outside."""

import hashlib
import itertools
import json
import logging
import math
import threading
import zlib
from collections import Counter
from collections.abc import Callable, Iterable
from typing import Any

from portalspace.actors.events.base import Event
from portalspace.actors.protocol.hosts import Acknowledge
from portalspace.actors.protocol.link import DatagramReceived
from portalspace.hosting.journal import layout
from portalspace.hosting.journal.censor import censored
from portalspace.hosting.journal.layout import (
    ACKNOWLEDGEMENT,
    DATAGRAM,
    F64,
    TURN,
    U32,
    Form,
    Frame,
    sized_json,
)
from portalspace.hosting.journal.values import Writer, checksum
from portalspace.hosting.private_files import PrivateFile
from portalspace.runtime import Actor, Address
from portalspace.runtime.workers import WorkDone, WorkFailed

logger = logging.getLogger("portalspace.journal")

FLUSH_INTERVAL = 2.0
"""Turns are written out at the first turn that comes this many seconds after the last writing."""

_ROOM_TO_END = 256

Content = Callable[[Any], bytes]


def _datagram(message: DatagramReceived) -> bytes:
    data = message.datagram.data
    return DATAGRAM.pack(message.socket, message.datagram.port, len(data)) + data


def _acknowledgement(message: Acknowledge) -> bytes:
    """What a host raised is its user's own text, which may hold anything, so it is left out."""
    return ACKNOWLEDGEMENT.pack(
        message.handled, (message.failure is not None) | message.keeps_up << 1
    )


def _work(answer: WorkDone | WorkFailed) -> bytes:
    return sized_json([checksum(answer.work), getattr(answer, "reason", None)])


_BRIEF_FORMS: dict[type, tuple[Form, Content]] = {
    DatagramReceived: (Form.DATAGRAM, _datagram),
    Acknowledge: (Form.ACKNOWLEDGEMENT, _acknowledgement),
    WorkDone: (Form.WORK, _work),
    WorkFailed: (Form.WORK, _work),
}


class JournalFile:
    """Compresses frames into a private file that never grows past `limit` bytes."""

    def __init__(self, file: PrivateFile, size: int, limit: int) -> None:
        self.file, self._size, self._limit = file, size, limit
        self._stream = zlib.compressobj(level=1, wbits=13, memLevel=5)

    def add(self, frame: Frame) -> bool:
        """False, with the file ended, if the frame might not fit."""
        data = frame.encode()
        # Data that cannot be compressed grows by less than a hundredth.
        fits = self._size + len(data) * 1.01 + _ROOM_TO_END <= self._limit
        if fits and len(data) <= layout.FRAME_LIMIT:
            self._write(data)
            return True
        logger.warning("%s has reached its limit, and records no more", self.file.path)
        self.end("full")
        return False

    def end(self, reason: str) -> None:
        self._write(Frame(b"", b"", json.dumps({"end": reason}).encode()).encode())
        self.file.close()

    def _write(self, data: bytes) -> None:
        packed = self._stream.compress(data) + self._stream.flush(zlib.Z_SYNC_FLUSH)
        self._size += len(packed)
        self.file.write(packed)


class Recorder:
    """It is safe under every dispatcher. Without a `file` it only works out the digest.

    A turn is noted as it begins. Whatever it sends is therefore noted after it, so the order of the
    notes is one that a single thread can follow.
    """

    def __init__(self, password: str) -> None:
        self.file: JournalFile | None = None
        self.writer = Writer(self.name_of, lambda value: censored(password, value))
        self._lock = threading.RLock()
        self._inside: frozenset[Address] = frozenset()
        self._names: dict[Address, str] = {}
        self._names_used: Counter[str] = Counter()
        self._numbers = itertools.count(1)
        self._turns, self._notes = bytearray(), bytearray()
        self._events: list[Event] = []
        self.note_event = self._events.append
        self._turns_hash, self._events_hash = hashlib.sha256(), hashlib.sha256()
        self._flush_at = -math.inf
        self._ended = False

    @property
    def digest(self) -> str:
        """A hash of the deliveries and the events so far."""
        with self._lock:
            turns, events = self._turns_hash.copy(), self._events_hash.copy()
            if not self._ended:
                turns.update(bytes(self._turns))
                events.update(_checksums(self._events.copy()))
        return hashlib.sha256(turns.digest() + events.digest()).hexdigest()[:16]

    def name_of(self, address: Address) -> str:
        """Of two hosts with one name, the second is `name#2`."""
        with self._lock:
            if address not in self._names:
                self._names_used[address.name] += 1
                count = self._names_used[address.name]
                self._names[address] = address.name if count == 1 else f"{address.name}#{count}"
            return self._names[address]

    def watch(self, actors: Iterable[Actor]) -> None:
        """Call it before any of them has had a turn."""
        actors = list(actors)
        self._inside = frozenset(actor.address for actor in actors)
        for actor in actors:
            self._watch(actor)

    def note(self, fact: object) -> None:
        self._notes += json.dumps(fact).encode() + b"\n"

    def close(self) -> None:
        with self._lock:
            self._flush()
            if self.file is not None and not self._ended:
                self.file.end("closed")
            self._ended = True

    def _watch(self, actor: Actor) -> None:
        """Wraps the actor's own `on_receive`. A dispatcher's observer would slow every client."""
        handle, address, add, pack = actor.on_receive, actor.address, self._turns.extend, TURN.pack
        clock = actor.dispatcher.now
        kinds: dict[tuple[Address | None, type, bool], tuple[int, Content | None]] = {}

        def on_receive(message: Any) -> Any:
            # This is `actor.now`, written out because it runs at every turn.
            if (now := address.turn_time) is None:
                now = address.turn_time = clock()
            if now >= self._flush_at:
                self._flush_at = now + FLUSH_INTERVAL
                self._flush()
            key = actor.sender, type(message), address.timer_due is None
            if known := kinds.get(key):
                number, content = known
                add(pack(number, now) + content(message) if content else pack(number, now))
            else:
                kinds[key] = self._introduce(actor.sender, address, message, now)
            return handle(message)

        actor.on_receive = on_receive  # type: ignore[method-assign]

    def _introduce(
        self, sender: Address | None, to: Address, message: object, now: float
    ) -> tuple[int, Content | None]:
        """Notes the first turn of a kind. Gives the kind's number, and how to write its content."""
        form, content = self._form_of(sender, to, type(message))
        with self._lock:
            number = next(self._numbers)
            names = self.name_of(sender) if sender else "", self.name_of(to)
            kind = TURN.pack(0, 0) + sized_json([*names, type(message).__name__, form])
            self._turns += kind + TURN.pack(number, now) + (content(message) if content else b"")
        return number, content

    def _form_of(
        self, sender: Address | None, to: Address, kind: type
    ) -> tuple[Form, Content | None]:
        if to.timer_due is not None:
            return Form.TIMER, lambda _: F64.pack(to.timer_due)
        if sender in self._inside:
            return Form.MESSAGE, None
        return _BRIEF_FORMS.get(kind) or (Form.VALUE, lambda m: sized_json(self.writer.write(m)))

    def _flush(self) -> None:
        with self._lock:
            # Other threads go on adding. In this order, no event is written before its turn, and no
            # answer of the worker's before the reads that it needs.
            told = self._events.copy()
            del self._events[: len(told)]
            events, turns, notes = _checksums(told), _drain(self._turns), _drain(self._notes)
            if self._ended or not turns + events + notes:
                return
            if self.file is None or self.file.add(Frame(turns, events, notes)):
                self._turns_hash.update(turns)
                self._events_hash.update(events)
            else:
                self._ended = True


def _checksums(events: list[Event]) -> bytes:
    return b"".join([U32.pack(checksum(event)) for event in events])


def _drain(buffer: bytearray) -> bytes:
    taken = bytes(buffer)
    del buffer[: len(taken)]
    return taken
