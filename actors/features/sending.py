"""Sending a message for which there is no verb."""

import contextlib

import attrs

from portalspace.actors.character.context import Context, Waits
from portalspace.actors.character.procedure import Procedure
from portalspace.classes import frozen
from portalspace.net import messages as m


def _to_outbound(message: m.Outbound | bytes) -> m.Outbound:
    """Only our own classes are kept as such, so that a journal can store any message.

    A line of text is always decoded, so that a password in it can be found and hidden.
    """
    if isinstance(message, m.ClientMessage | m.Unknown):
        data = m.encode(message)
    elif isinstance(message, bytes | bytearray | memoryview):
        data = bytes(message)
    else:
        raise TypeError(f"a client sends a ClientMessage or bytes, not {type(message).__name__}")
    verbatim = m.Unknown(*m.CLIENT_MESSAGES.key(data), data)
    try:
        known = m.decode_client(data)
    except m.MalformedMessage:
        return verbatim
    if not type(known).__module__.startswith(m.__name__):
        return verbatim
    with contextlib.suppress(m.UnencodableMessage):
        if hasattr(known, "text") or m.encode(known) == data:
            return known
    return verbatim


@frozen
class Send(Procedure[None]):
    """It ends when the server has read the message, and says nothing of what came of it."""

    message: m.Outbound = attrs.field(converter=_to_outbound, repr=lambda message: message.label)

    @property
    def text(self) -> str | None:
        """The line that the message carries, which must not be the account's password."""
        return getattr(self.message, "text", None)

    def _members(self) -> dict[str, object]:
        return {"message": self.message.label}  # A command's text may hold a password.

    def run(self, me: Context) -> Waits[None]:
        yield from me.ask(self.message)
