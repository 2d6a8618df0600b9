"""The messages from the Directory through the Character to the hosts, and those going back."""

from typing import Any, TypeAlias

import attrs

from portalspace.actors.character.procedure import Procedure
from portalspace.actors.errors import ActionError, HostDetached
from portalspace.actors.events.base import Event
from portalspace.actors.snapshot import Snapshot, WorldView
from portalspace.net.messages import ServerMessage
from portalspace.runtime import Address, Versioned
from portalspace.world.motion.orders import Order


@attrs.frozen
class Steered:
    """The one outcome of a `Steer`."""

    request: int
    error: ActionError | None = None


Change = Event | ServerMessage | Steered


@attrs.frozen
class Changed(Versioned):
    """Directory to Character: one turn's changes in order, and the world after all of them.

    A server message follows the entity events that it caused.
    """

    world: WorldView
    changes: tuple[Change, ...]


@attrs.frozen
class Attach:
    host: Address


@attrs.frozen
class Detach:
    host: Address


@attrs.frozen
class Detached:
    """The last message to a host that did not ask to leave."""

    error: HostDetached


@attrs.frozen
class Receipt:
    """The head of a host's queue. Nothing follows until it is acknowledged."""

    snapshot: Snapshot
    events: tuple[Event, ...]


@attrs.frozen
class Acknowledge:
    """After a `failure`, the events past the first `handled` are offered again."""

    handled: int
    failure: str | None = None


Action: TypeAlias = Procedure[Any] | Order
"""Something that a host asks the character to do: a talk with the server, or an order to move."""


@attrs.frozen
class Perform(Versioned):
    """Host to Character. It ends in one `Outcome`; without a `timeout`, by the action's default."""

    request: int
    action: Action
    timeout: float | None = None


@attrs.frozen
class Abandon:
    """Host to Character: stop that action. It still gets its outcome."""

    request: int
