"""Where an actor receives its messages."""

import attrs

from portalspace.classes import define, frozen
from portalspace.runtime.authority import Rejected

MAILBOX_LIMIT = 65_536
"""Past this depth an actor's message is dropped and the receiver's supervisor told."""

INTAKE_LIMIT = 8_192
"""Past this depth `Dispatcher.tell` refuses, so a flood from outside cannot crowd out actors."""

FAILURE_RESERVE = 1_024
"""Room past `MAILBOX_LIMIT` for `Failed` alone, so that a swamped supervisor still hears."""

REJECTIONS_KEPT = 8


class MailboxFull(Exception):
    """An actor fell too far behind to be given another message."""


@define(eq=False, repr=False, weakref_slot=True)
class Address:
    """Made before its actor, so that actors which need each other can be built in any order.

    It does not lead to the actor itself, so it is safe to hand out. Only the runtime writes to it,
    and its other fields are there for diagnostics.
    """

    name: str
    actor_class: type | None = attrs.field(default=None, init=False)
    """`None` until an actor has been spawned here."""
    supervisor: "Address | None" = attrs.field(default=None, init=False)
    stopped: bool = attrs.field(default=False, init=False)
    in_turn: bool = attrs.field(default=False, init=False)
    turn_time: float | None = attrs.field(default=None, init=False)
    """The time of the turn under way. It is set when first read, and always for observers."""
    timer_due: float | None = attrs.field(default=None, init=False)
    """When the timer was due, if the turn under way is a timer's."""
    # Each counter has one writer at a time, so the delivery path needs no lock.
    posted: int = attrs.field(default=0, init=False)
    told: int = attrs.field(default=0, init=False)
    delivered: int = attrs.field(default=0, init=False)
    dropped: int = attrs.field(default=0, init=False)
    overflow_reported_until: int = attrs.field(default=0, init=False)
    rejections: tuple[Rejected, ...] = attrs.field(default=(), init=False)
    failure: Exception | None = attrs.field(default=None, init=False)
    """What a handler last raised."""

    @property
    def depth(self) -> int:
        """Messages waiting."""
        return 0 if self.stopped else self.posted + self.told - self.delivered

    def __repr__(self) -> str:
        return f"<{self.name}>"


@frozen
class Hook:
    """Stands for the message in a `Failed` that came from `on_start` or `on_stop`."""

    name: str


@frozen
class Failed:
    """Tells a supervisor that an actor could not handle a message. The actor lives on."""

    actor: Address
    message: object
    error: Exception
