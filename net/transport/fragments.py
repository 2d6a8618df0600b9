"""Messages into fragments, and fragments back into messages."""

from collections import OrderedDict
from collections.abc import Hashable

from portalspace.net.transport.events import LimitExceeded, MessageReceived, RemoteProtocolError
from portalspace.net.transport.packet import MAX_FRAGMENT_DATA, Fragment

OPCODE_SIZE = 4
MAX_MESSAGE_FRAGMENTS = 2048
MAX_MESSAGE_SIZE = MAX_MESSAGE_FRAGMENTS * MAX_FRAGMENT_DATA
MAX_PENDING_FRAGMENTS = 16384

FRAGMENT_ID = 0x80000000


def check_message(payload: bytes, queue: int) -> None:
    """ACE drops a message with no opcode, and then waits for its number for ever."""
    if not OPCODE_SIZE <= len(payload) <= MAX_MESSAGE_SIZE:
        raise ValueError(
            f"a message has {OPCODE_SIZE} to {MAX_MESSAGE_SIZE} bytes, not {len(payload)}"
        )
    if not 0 <= queue <= 0xFFFF:
        raise ValueError(f"a queue is numbered 0 to 65535, not {queue}")


def split(sequence: int, payload: bytes, queue: int) -> list[Fragment]:
    starts = range(0, len(payload), MAX_FRAGMENT_DATA)
    return [
        Fragment(sequence, FRAGMENT_ID, len(starts), i, queue, payload[at : at + MAX_FRAGMENT_DATA])
        for i, at in enumerate(starts)
    ]


class Reassembler:
    """Joins fragments by index. A claimed count reserves nothing; only what arrives is held."""

    __slots__ = ("_partial", "pending")

    def __init__(self) -> None:
        self._partial: OrderedDict[Hashable, tuple[int, dict[int, bytes]]] = OrderedDict()
        self.pending = 0

    def __len__(self) -> int:
        """The number of messages that are begun but not whole."""
        return len(self._partial)

    def add(self, message: Hashable, fragment: Fragment) -> bytes | None:
        """The message's bytes, if this fragment makes it whole."""
        count = fragment.count
        if fragment.index >= count:
            raise RemoteProtocolError(f"fragment {fragment.index} of a message in {count}")
        if count == 1:
            return fragment.data
        if count > MAX_MESSAGE_FRAGMENTS:
            raise LimitExceeded(f"a message in {count} fragments, over {MAX_MESSAGE_FRAGMENTS}")
        expected, pieces = self._partial.setdefault(message, (count, {}))
        if count != expected:
            raise RemoteProtocolError(f"one message is in both {expected} and {count} fragments")
        if fragment.index not in pieces:
            pieces[fragment.index] = fragment.data
            self.pending += 1
        if len(pieces) < count:
            return None
        del self._partial[message]
        self.pending -= count
        return b"".join([pieces[index] for index in range(count)])

    def abandon_oldest(self) -> None:
        _, pieces = self._partial.pop(next(iter(self._partial)))
        self.pending -= len(pieces)


class Inbox:
    """Releases each message once, in the order of the sender's message numbers."""

    __slots__ = ("_next", "_reassembler", "_waiting", "_waiting_fragments")

    def __init__(self, first: int) -> None:
        self._next = first
        self._reassembler = Reassembler()
        self._waiting: dict[int, tuple[MessageReceived, int]] = {}
        self._waiting_fragments = 0

    def add(self, fragment: Fragment) -> list[MessageReceived]:
        sequence = fragment.sequence
        if sequence < self._next or sequence in self._waiting:
            return []
        if (payload := self._reassembler.add(sequence, fragment)) is not None:
            message = MessageReceived(sequence, fragment.queue, payload)
            self._waiting[sequence] = (message, fragment.count)
            self._waiting_fragments += fragment.count
        ready = []
        while self._next in self._waiting:
            message, count = self._waiting.pop(self._next)
            self._waiting_fragments -= count
            self._next += 1
            ready.append(message)
        if self._reassembler.pending + self._waiting_fragments > MAX_PENDING_FRAGMENTS:
            raise LimitExceeded(
                f"over {MAX_PENDING_FRAGMENTS} fragments wait for message {self._next}"
            )
        return ready
