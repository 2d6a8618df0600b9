"""Server addresses, as people type them."""

import ipaddress
import re
import socket
from typing import NamedTuple

from portalspace.actors.errors import ConfigError, ConnectionFailed

DEFAULT_PORT = 9000
LAST_PORT = 65534
"""A server also uses the port after its own."""

_SCHEME = re.compile(r"^[a-z]+://")
_HOST_AND_PORT = re.compile(r"(\[[0-9a-f:.]+\]|[\w.-]+)(?:(?:\s*:\s*|\s+)(\S+))?")


class ServerAddress(NamedTuple):
    host: str
    port: int = DEFAULT_PORT

    @classmethod
    def parse(cls, server: str | tuple[str, int]) -> "ServerAddress":
        """Reads "host", "host:port", "host port", "udp://host:port/" or "[::1]:port"."""
        text = server if isinstance(server, str) else str(cls(*server))
        plain = _SCHEME.sub("", text.strip().lower()).rstrip("/")
        if "@" in plain:
            # Not repeated, since it may hold a password.
            raise ConfigError("a server address has no '@': give the account separately")
        if _as_ip(plain):
            return cls(plain)
        match = _HOST_AND_PORT.fullmatch(plain)
        if match is None or not _is_host(host := match[1].strip("[]")):
            raise ConfigError(f"{text!r} is no server address; write host or host:port")
        port = match[2] or str(DEFAULT_PORT)
        if not (re.fullmatch("[0-9]{1,5}", port) and 1 <= int(port) <= LAST_PORT):
            raise ConfigError(f"the port in {text!r} must be a number from 1 to {LAST_PORT}")
        return cls(host, int(port))

    def __str__(self) -> str:
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"

    @property
    def is_numeric(self) -> bool:
        return _as_ip(self.host) is not None

    def resolve(self) -> "ServerAddress":
        """The address that answers will come from. For a name, this blocks."""
        ip = _as_ip(self.host) or self._look_up()
        if ip.is_unspecified:  # what a server's own configuration says that it listens on
            return ServerAddress("127.0.0.1" if ip.version == 4 else "::1", self.port)
        return ServerAddress(str(ip), self.port)

    def _look_up(self) -> ipaddress.IPv4Address | ipaddress.IPv6Address:
        try:
            found = socket.getaddrinfo(self.host, self.port, type=socket.SOCK_DGRAM)
        except (OSError, UnicodeError) as error:
            reason = getattr(error, "strerror", None) or error
            raise ConnectionFailed(f"cannot find the server {self.host!r}: {reason}") from None
        # ACE listens on IPv4 alone, and "localhost" often gives IPv6 first.
        best = min(found, key=lambda entry: entry[0] != socket.AF_INET)
        return ipaddress.ip_address(best[4][0])


def _as_ip(text: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(text)
    except ValueError:
        return None


def _is_host(text: str) -> bool:
    """A mistyped number such as 127.0.0.1.9000 must not be looked up as a name."""
    return _as_ip(text) is not None or not (":" in text or re.fullmatch("[0-9.]+", text))
