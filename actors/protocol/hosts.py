"""The messages from the Directory through the Character to the hosts, and those going back."""

from typing import Any, TypeAlias

from portalspace.actors.character.procedure import Procedure
from portalspace.actors.errors import ActionError, HostDetached
from portalspace.actors.events.base import Event
from portalspace.actors.snapshot import Snapshot, WorldView
from portalspace.classes import frozen
from portalspace.net.messages import ServerMessage
from portalspace.runtime import Address, Versioned
from portalspace.world.motion.orders import Order


@frozen
class Steered:
    """The one outcome of a `Steer`."""

    request: int
    error: ActionError | None = None


Change = Event | ServerMessage | Steered


@frozen
class Changed(Versioned):
    """Directory to Character: one turn's changes in order, and the world after all of them.

    A server message follows the entity events that it caused.
    """

    world: WorldView
    changes: tuple[Change, ...]


@frozen
class Attach:
    host: Address


@frozen
class Detach:
    host: Address


@frozen
class Detached:
    """The last message to a host that did not ask to leave."""

    error: HostDetached


@frozen
class Receipt:
    """The head of a host's queue. Nothing follows until it is acknowledged."""

    snapshot: Snapshot
    events: tuple[Event, ...]


@frozen
class Glimpse:
    """A snapshot that comes with no events, for a host that `keeps_up`. It has no answer."""

    snapshot: Snapshot


@frozen
class Acknowledge:
    """After a `failure`, the events past the first `handled` are offered again.

    A host that `keeps_up` is never slow and never fails, so it takes some glimpses next.
    """

    handled: int
    failure: str | None = None
    keeps_up: bool = False


Action: TypeAlias = Procedure[Any] | Order
"""Something that a host asks the character to do: a talk with the server, or an order to move."""


@frozen
class Perform(Versioned):
    """Host to Character. It ends in one `Outcome`; without a `timeout`, by the action's default."""

    request: int
    action: Action
    timeout: float | None = None


@frozen
class Abandon:
    """Host to Character: stop that action. It still gets its outcome."""

    request: int
