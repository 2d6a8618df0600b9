"""What the Session's stages need from a server, with the silent stand-in that a replay uses."""

from portalspace.actors.errors import Error
from portalspace.net.messages import CharacterEntry, CharacterList, Outbound, encode


class Conversation:
    """One generation's talk with a server. This one is passive: it is never answered.

    A method that returns a bool starts its work on the first call, and says whether it is done.
    """

    failure: Error | None = None
    roster = CharacterList(account="")
    server_name = ""
    character: CharacterEntry | None = None
    created = False

    def connect(self) -> bool:
        """Logs in, up to the list of characters."""
        return True

    def select(self) -> bool:
        """Chooses `character`, creating it if need be."""
        return True

    def enter(self) -> bool:
        return True

    def send(self, *messages: Outbound) -> None:
        """Raises UnencodableMessage."""
        for message in messages:
            encode(message)

    def leave(self) -> bool:
        """Logs off if it can, and disconnects."""
        return True

    def release(self) -> bool:
        """Gives the socket back."""
        return True

    def hear(self, message: object) -> None:
        """Takes a message from the link, or one of its own timers."""
