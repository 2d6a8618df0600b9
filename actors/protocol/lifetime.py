"""Starting and ending a generation, and the traffic that belongs to one."""

import attrs

from portalspace.actors.events.base import Event
from portalspace.actors.snapshot import SessionStatus
from portalspace.classes import frozen
from portalspace.net.messages import Outbound, ServerMessage
from portalspace.runtime import Versioned


@frozen
class Start(Versioned):
    """To the Session, like the next three. Each is answered by `Accepted` or `Rejected`."""


@frozen
class Reconnect(Versioned):
    pass


@frozen
class Stop(Versioned):
    pass


@frozen
class Dispose:
    """Stops for good, whatever the generation."""


@frozen
class PlanRetry:
    """Host to Session: announce this `Retrying`, so that every host hears it in its place."""

    event: Event


@frozen
class Choose:
    """Host to Session: from the next login on, enter the world as the character of this name."""

    character: str


@frozen
class Eavesdrop:
    """Host to Session: start or stop announcing each message of the server's as a `RawMessage`."""

    on: bool


@frozen
class Accepted:
    command: object


@frozen
class Reset:
    """Session to each other actor in turn: drop everything, and refuse older generations."""

    generation: int


@frozen
class ResetDone:
    generation: int


@frozen
class Announce:
    """Session, Directory, Character. Unversioned, since it must report a generation's end."""

    status: SessionStatus
    event: Event | None


@frozen
class SetIdentity(Versioned):
    """Session to Directory: which GUID is the local player."""

    guid: int


@frozen
class Inbound(Versioned):
    """Session to Directory: server messages, in order."""

    messages: tuple[ServerMessage, ...]


@frozen
class Transmit(Versioned):
    """To the Session: send these together, in one datagram if they fit.

    It is `Rejected`, with nothing sent, outside the world or if any of them cannot be encoded.
    """

    messages: tuple[Outbound, ...]


@frozen
class Relay(Versioned):
    """Character to Directory, which transmits it behind the movement reports that came before.

    A request that overtook the report of a walk's last step would be cancelled by it.
    """

    messages: tuple[Outbound, ...]


@frozen
class Captured:
    """To a passive Session: one whole server message, in place of a connection.

    As on a connection, the messages of one datagram go on together, with the last of them.
    """

    payload: bytes
    is_last: bool = attrs.field(default=True, repr=False)
