"""Writes a client's datagrams to a pcap file, without the passwords in them."""

from collections import deque
from ipaddress import ip_address
from typing import BinaryIO

import dpkt
from attrs import evolve

from portalspace.net.capture.frames import ETHERNET
from portalspace.net.messages import MalformedMessage, Talk, decode_client
from portalspace.net.passwords import (
    concealed,
    hide_arguments,
    hide_body,
    hide_passwords,
    holds_password,
)
from portalspace.net.transport import read_login_request
from portalspace.net.transport.events import RemoteProtocolError
from portalspace.net.transport.packet import (
    HEADER,
    U32,
    Flag,
    Fragment,
    encode_packet,
    parse_packet,
)

_SNAP_LENGTH = 262144
_HIDDEN_KEPT = 256

# A line of speech is an opcode, a sequence number, a subtype, a length and then the text.
_GAME_ACTION, _TALK = U32.pack(Talk.opcode), U32.pack(Talk.subtype)
_SUBTYPE_AT, _TEXT_AT = 8, 14


class Recorder:
    """The file is the caller's to flush and close. It may hold any number of connections."""

    def __init__(self, file: BinaryIO) -> None:
        self._writer = dpkt.pcap.Writer(file, snaplen=_SNAP_LENGTH, linktype=ETHERNET)
        self._hidden: deque[tuple[tuple[str, int], int]] = deque(maxlen=_HIDDEN_KEPT)
        """The sender and number of each recent message that holds a password."""
        self._client: tuple[str, int] | None = None
        self._password = ""
        """That of the latest login, which `_client` made."""

    def record(
        self, data: bytes, source: tuple[str, int], destination: tuple[str, int], time: float
    ) -> None:
        """Hosts are IP addresses of one family, and `time` is Unix time."""
        datagram = self._without_hidden_messages(self._without_login_password(data, source), source)
        # dpkt rounds the fraction alone, and could write it as a whole second.
        self._writer.writepkt_time(_frame(datagram, source, destination), round(time, 6))

    def _without_login_password(self, data: bytes, source: tuple[str, int]) -> bytes:
        if len(data) < HEADER.size or not HEADER.unpack_from(data)[1] & Flag.LOGIN_REQUEST:
            return data
        if (login := read_login_request(data)) is None:
            return data[: HEADER.size]
        # The account's name stays in the file, and the messages that enter the world repeat it.
        is_public = login.password.lower() in login.account.lower()
        self._client, self._password = source, concealed("" if is_public else login.password)
        return evolve(login, password="").encode()

    def _without_hidden_messages(self, data: bytes, source: tuple[str, int]) -> bytes:
        """Stars take the place of what is secret, and the checksum is made to fit."""
        if _TALK not in data and not self._hidden and not self._has_password(data, source):
            return data
        try:
            packet = parse_packet(data)
        except RemoteProtocolError:
            return data
        fragments = [self._hide(fragment, source) for fragment in packet.fragments]
        if fragments == packet.fragments:
            return data
        return encode_packet(
            packet.sequence,
            packet.flags,
            packet.options,
            fragments,
            key=packet.key(),
            sender=packet.id,
            time=packet.time,
            iteration=packet.iteration,
        )

    def _hide(self, fragment: Fragment, source: tuple[str, int]) -> Fragment:
        data, message = fragment.data, (source, fragment.sequence)
        if fragment.index:
            return evolve(fragment, data=b"*" * len(data)) if message in self._hidden else fragment
        hidden = self._hide_in_talk(data) if _is_talk(data) else data
        if self._has_password(hidden, source) and not _is_speech(hidden):
            hidden = hide_body(data)
        if hidden != data and fragment.count > 1:
            self._hidden.append(message)
        return evolve(fragment, data=hidden)

    def _hide_in_talk(self, data: bytes) -> bytes:
        end = _TEXT_AT + int.from_bytes(data[_TEXT_AT - 2 : _TEXT_AT], "little")
        line = data[_TEXT_AT:end].decode("latin-1")
        hidden = hide_arguments(line, self._password) if line[:1] == "@" else hide_passwords(line)
        return data[:_TEXT_AT] + hidden.encode("latin-1") + data[end:]

    def _has_password(self, data: bytes, source: tuple[str, int]) -> bool:
        return source == self._client and holds_password(data, self._password)


def _is_talk(data: bytes) -> bool:
    return data.startswith(_GAME_ACTION) and data.startswith(_TALK, _SUBTYPE_AT)


def _is_speech(data: bytes) -> bool:
    """The server echoes speech, so stars in a line would only point the password out."""
    try:
        return hasattr(decode_client(data), "text")
    except MalformedMessage:
        return False


def _frame(data: bytes, source: tuple[str, int], destination: tuple[str, int]) -> bytes:
    sender, receiver = ip_address(source[0]), ip_address(destination[0])
    if sender.version != receiver.version:
        raise ValueError(f"{sender} and {receiver} are not of one address family")
    udp = dpkt.udp.UDP(sport=source[1], dport=destination[1], data=data)
    udp.ulen = len(udp)
    fields = {"src": sender.packed, "dst": receiver.packed, "data": udp}
    if sender.version == 4:
        ip = dpkt.ip.IP(p=dpkt.ip.IP_PROTO_UDP, **fields)
        ether_type = dpkt.ethernet.ETH_TYPE_IP
    else:
        ip = dpkt.ip6.IP6(nxt=dpkt.ip.IP_PROTO_UDP, plen=len(udp), hlim=64, **fields)
        ether_type = dpkt.ethernet.ETH_TYPE_IP6
    return bytes(dpkt.ethernet.Ethernet(type=ether_type, data=ip))
