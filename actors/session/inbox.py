"""Decodes and counts what the server sends. A malformed message never ends the session."""

import functools
import logging

import attrs

from portalspace.actors.events.base import Event
from portalspace.actors.events.session import RawMessage, UnknownMessage
from portalspace.actors.snapshot import Traffic
from portalspace.net.messages import (
    MalformedMessage,
    ServerMessage,
    Unknown,
    UpdateMotion,
    UpdatePosition,
    decode_server,
)
from portalspace.net.transport import Statistics

logger = logging.getLogger("portalspace.session")

MALFORMED_LOGGED = 10

# A server sends the same bytes to all who see a thing move, and their clients share one value.
_MOVES = {kind.opcode.to_bytes(4, "little") for kind in (UpdatePosition, UpdateMotion)}
_decode_once = functools.lru_cache(32)(decode_server)


class Inbox:
    """Gathers one turn's `messages` for the routes and `notices` for the hosts."""

    def __init__(self) -> None:
        self.messages: list[ServerMessage] = []
        self.notices: list[Event] = []
        self.clock_offset: float | None = None
        self.eavesdropping = False
        self._received = self._unknown = self._malformed = 0
        self._earlier_links = Traffic()
        self._link = Statistics()

    def decode(self, payload: bytes) -> ServerMessage | None:
        self._received += 1
        if self.eavesdropping:
            self.notices.append(RawMessage(payload))
        try:
            message = (_decode_once if payload[:4] in _MOVES else decode_server)(payload)
        except MalformedMessage as error:
            self._malformed += 1
            if self._malformed <= MALFORMED_LOGGED:
                logger.warning("skipped a malformed message: %s", error)
            if self._malformed == MALFORMED_LOGGED:
                logger.warning("any more malformed messages will only be counted")
            return None
        if isinstance(message, Unknown):
            self._unknown += 1
            self.notices.append(UnknownMessage(payload))
            return None
        self.messages.append(message)
        return message

    def count_link(self, link: Statistics) -> None:
        self._earlier_links, self._link = self.traffic(), link

    def traffic(self) -> Traffic:
        earlier, link = self._earlier_links, self._link
        return attrs.evolve(
            earlier,
            messages=self._received,
            unknown=self._unknown,
            malformed=self._malformed,
            datagrams_sent=earlier.datagrams_sent + link.datagrams_sent,
            datagrams_received=earlier.datagrams_received + link.datagrams_received,
            retransmissions_sent=earlier.retransmissions_sent + link.retransmissions_sent,
            retransmissions_received=earlier.retransmissions_received
            + link.retransmissions_received,
        )
