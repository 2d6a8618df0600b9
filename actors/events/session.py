"""The life of a session."""

from portalspace.actors.errors import Error
from portalspace.actors.events.base import Event
from portalspace.classes import frozen
from portalspace.net.messages import (
    CharacterEntry,
    MalformedMessage,
    ServerMessage,
    Unknown,
    decode_server,
)


@frozen
class Connecting(Event):
    """A generation has begun, and its login is under way."""


@frozen
class Connected(Event):
    """The account is logged in, and no character has been chosen yet."""

    account: str
    slots: int
    characters: tuple[CharacterEntry, ...]


@frozen
class CharacterSelected(Event):
    """`created` is whether this login made a character, which is then the last of `characters`."""

    character: CharacterEntry
    created: bool
    characters: tuple[CharacterEntry, ...]


@frozen
class EnteredWorld(Event):
    """The server has let the character in. It stands somewhere once it has `Arrived`."""


@frozen
class Disconnecting(Event):
    """No more commands are sent. `error` is None if the stop was asked for."""

    error: Error | None


@frozen
class Disconnected(Event):
    """The last event of a generation: all its entities are gone, and `teardown` is finished."""

    error: Error | None
    teardown: tuple[str, ...]
    restarting: bool


@frozen
class TeardownStalled(Event):
    """`stage` keeps failing. The next start, stop or dispose takes the teardown up from there."""

    stage: str
    finished: tuple[str, ...]
    error: Error


@frozen
class Disposed(Event):
    """The session will never start again."""


@frozen
class Echo(Event):
    """The server has answered a keep-alive."""

    round_trip: float


@frozen
class UnknownMessage(Event):
    """A server message that portalspace has no layout for, opcode first."""

    data: bytes


@frozen
class RawMessage(Event):
    """Any message from the server, opcode first. It is told only while a stream asks for it."""

    data: bytes

    @property
    def message(self) -> ServerMessage | Unknown | None:
        """None if the bytes are malformed."""
        try:
            return decode_server(self.data)
        except MalformedMessage:
            return None
