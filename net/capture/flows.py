"""Sorts UDP flows into game connections and directions."""

from collections import OrderedDict
from collections.abc import Collection
from enum import StrEnum
from ipaddress import ip_address

from attrs import define, frozen

from portalspace.net.capture.frames import Flow
from portalspace.net.transport import Port, read_login_request

DEFAULT_PORTS = range(9000, 9014, 2)
MAX_FLOWS = 16384  # four to a connection


class Direction(StrEnum):
    TO_SERVER = "c2s"
    TO_CLIENT = "s2c"


@frozen
class CapturedConnection:
    """`login` is false for one that was already open, or that another server referred."""

    number: int
    client: tuple[str, int]
    server: tuple[str, int]
    login: bool


@define
class Channel:
    """A client's port and a server's pair of ports, which may see one connection after another."""

    client: tuple[str, int]
    server: tuple[str, int]
    connection: CapturedConnection | None = None
    cookie: int | None = None
    saw_login: bool = False


class Flows:
    """Knows the game's flows by the server's port, or by a login request on any port."""

    def __init__(self, ports: Collection[int]) -> None:
        self._primary = {port + 1: port for port in ports} | {port: port for port in ports}
        self._known: OrderedDict[Flow, tuple[Channel, Direction]] = OrderedDict()
        self._connections = 0

    def classify(self, flow: Flow, payload: bytes) -> tuple[Channel, Direction] | None:
        if flow not in self._known:
            source, source_port, destination, destination_port = flow
            if read_login_request(payload):
                self._open(*flow)
            elif primary := self._primary.get(destination_port):
                self._open(source, source_port, destination, primary)
            elif primary := self._primary.get(source_port):
                self._open(destination, destination_port, source, primary)
            else:
                return None
        self._known.move_to_end(flow)
        return self._known[flow]

    def note_connect_request(self, channel: Channel, cookie: int) -> None:
        if cookie != channel.cookie:
            channel.cookie = cookie
            channel.connection = None

    def connection_on(self, channel: Channel) -> CapturedConnection:
        """Numbered on first use, so a handshake that came to nothing takes no number."""
        if channel.connection is None:
            channel.connection = CapturedConnection(
                self._connections, channel.client, channel.server, channel.saw_login
            )
            self._connections += 1
        return channel.connection

    def _open(self, client: bytes, client_port: int, server: bytes, primary: int) -> None:
        while len(self._known) >= MAX_FLOWS:
            self._known.popitem(last=False)
        channel = Channel(
            (str(ip_address(client)), client_port), (str(ip_address(server)), primary)
        )
        for port in Port:
            self._known[client, client_port, server, primary + port] = channel, Direction.TO_SERVER
            self._known[server, primary + port, client, client_port] = channel, Direction.TO_CLIENT
