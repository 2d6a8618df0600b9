"""Packs one queue's messages into packets with ACE's results, overtaking and oversize included."""

from collections import deque
from collections.abc import Iterator

from portalspace.net.transport.packet import FRAGMENT_HEADER, MAX_BODY, MAX_FRAGMENT_DATA, Fragment

UI_QUEUE = 9
_LOOKAHEAD = 64  # ACE searches the whole queue for each packet, in quadratic time


class _Unsent:
    __slots__ = ("fragments", "size", "tail_cost")

    def __init__(self, fragments: list[Fragment]) -> None:
        self.fragments = deque(fragments)
        self.size = sum(len(fragment.data) for fragment in fragments)
        # A full last fragment is costed as an empty one, which is how datagrams reach 932 bytes.
        self.tail_cost: int | None = FRAGMENT_HEADER.size + self.size % MAX_FRAGMENT_DATA
        if len(fragments) == 1:
            self.tail_cost = None

    def take_next(self) -> Fragment:
        self.size -= len(self.fragments[0].data)
        return self.fragments.popleft()

    def take_what_fits(self, room: int) -> Fragment | None:
        if self.tail_cost is not None and self.tail_cost <= room:
            self.tail_cost = None
            self.fragments.rotate()
            return self.take_next()
        return self.take_next() if self.fragments[0].size <= room else None


def bundle(messages: list[list[Fragment]], queue: int) -> Iterator[list[Fragment]]:
    """The fragments of each packet, for messages that were queued together."""
    unsent = deque(map(_Unsent, messages))
    while unsent:
        if unsent[0].size >= MAX_BODY:
            yield [unsent[0].take_next()]
        else:
            yield _fill_packet(unsent, may_overtake=queue != UI_QUEUE)


def _fill_packet(unsent: deque[_Unsent], *, may_overtake: bool) -> list[Fragment]:
    packet = []
    room = MAX_BODY
    unfinished = []
    for _ in range(min(len(unsent), _LOOKAHEAD)):
        message = unsent.popleft()
        fragment = message.take_what_fits(room)
        if message.fragments:
            unfinished.append(message)
        if fragment:
            packet.append(fragment)
            room -= fragment.size
        elif not may_overtake:
            break
    unsent.extendleft(reversed(unfinished))
    return packet
