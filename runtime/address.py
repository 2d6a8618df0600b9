"""Where an actor receives its messages."""

from typing import TYPE_CHECKING

import attrs

if TYPE_CHECKING:
    from portalspace.runtime.actor import Actor
    from portalspace.runtime.authority import Rejected

MAILBOX_LIMIT = 65_536
"""Past this depth an actor's message is dropped and the receiver's supervisor told."""

INTAKE_LIMIT = 8_192
"""Past this depth `Dispatcher.tell` refuses, so a flood from outside cannot crowd out actors."""

REJECTIONS_KEPT = 8


class MailboxFull(Exception):
    """An actor fell `MAILBOX_LIMIT` messages behind."""


@attrs.define(eq=False, repr=False)
class Address:
    """Made before its actor, so that actors which need each other can be built in any order.

    Only the runtime writes to it; the counters are there for diagnostics.
    """

    name: str
    actor: "Actor | None" = attrs.field(default=None, init=False)
    supervisor: "Address | None" = attrs.field(default=None, init=False)
    depth: int = attrs.field(default=0, init=False)
    delivered: int = attrs.field(default=0, init=False)
    rejections: "tuple[Rejected, ...]" = attrs.field(default=(), init=False)

    def __repr__(self) -> str:
        return f"<{self.name}>"


@attrs.frozen
class Failed:
    """Tells a supervisor that an actor could not handle a message. The actor lives on."""

    actor: Address
    message: object
    error: Exception
