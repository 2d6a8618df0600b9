"""What people say, and what the server says."""

from portalspace.actors.events.base import Event
from portalspace.classes import frozen


@frozen
class Chat(Event):
    """A line from a player or a creature. `own` is true for the echo of the player's own.

    `channel` is "say", "tell", "emote", "spell" or a name such as "general" or "fellow".
    `sender_guid` is 0 on the channels that do not give it.
    """

    text: str
    sender: str
    sender_guid: int
    channel: str = "say"
    own: bool = False


@frozen
class Tell(Chat):
    """A line for the player alone."""

    addressed = True
    channel: str = "tell"


@frozen
class SquelchesChanged(Event):
    """`names` are all the players who are now squelched."""

    names: tuple[str, ...]


@frozen
class Notice(Event):
    """A line from the server.

    `kind` is "error" or "status", which have a `code`; "transient"; "popup"; or a chat type's name.
    """

    text: str
    kind: str
    code: int | None = None
