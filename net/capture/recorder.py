"""Writes a client's datagrams to a pcap file."""

from ipaddress import ip_address
from typing import BinaryIO

import dpkt
from attrs import evolve

from portalspace.net.capture.frames import ETHERNET
from portalspace.net.transport import read_login_request
from portalspace.net.transport.packet import HEADER, Flag

_SNAP_LENGTH = 262144


class Recorder:
    """The file is the caller's to flush and close. It may hold any number of connections."""

    def __init__(self, file: BinaryIO) -> None:
        self._writer = dpkt.pcap.Writer(file, snaplen=_SNAP_LENGTH, linktype=ETHERNET)

    def record(
        self, data: bytes, source: tuple[str, int], destination: tuple[str, int], time: float
    ) -> None:
        """Hosts are IP addresses of one family, and `time` is Unix time."""
        datagram = _without_password(data)
        # dpkt rounds the fraction alone, and could write it as a whole second.
        self._writer.writepkt_time(_frame(datagram, source, destination), round(time, 6))


def _without_password(data: bytes) -> bytes:
    if len(data) < HEADER.size or not HEADER.unpack_from(data)[1] & Flag.LOGIN_REQUEST:
        return data
    login = read_login_request(data)
    return evolve(login, password="").encode() if login else data[: HEADER.size]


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
