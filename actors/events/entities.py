"""Objects coming, changing, being placed and going."""

import enum

from portalspace.actors.entity import Entity
from portalspace.actors.events.base import Event
from portalspace.classes import frozen


class PlacementCause(enum.StrEnum):
    """Why a body is put somewhere, rather than moved there."""

    FIRST_ENTRY = "first entry"
    FORCED = "forced position"
    TELEPORT = "teleport"
    REMOTE_SNAP = "remote snap"
    PROJECTILE = "projectile correction"
    HOST = "host"


class Removal(enum.StrEnum):
    DELETED = "deleted"
    REBORN = "reborn"
    FORGOTTEN = "forgotten"


@frozen
class EntityEvent(Event):
    entity: Entity


@frozen
class Spawned(EntityEvent):
    """The first event about an entity."""


@frozen
class Updated(EntityEvent):
    """Its description, a property, its state or its holder changed. Plain movement is no event."""


@frozen
class Removed(EntityEvent):
    """The last event about an entity."""

    reason: Removal


@frozen
class Placed(EntityEvent):
    """A body has been put somewhere, and `route` says why.

    `touched` holds the GUIDs of the bodies that it overlaps there.
    """

    route: PlacementCause
    touched: tuple[int, ...] = ()


@frozen
class Collided(EntityEvent):
    """The player or a projectile has met `other`, by moving or by being placed on it.

    `other` is None when a projectile hits the ground, a wall or scenery.
    """

    other: Entity | None


@frozen
class PlacementFailed(EntityEvent):
    """Every attempt failed. The entity has no body until the server places it again."""

    cause: PlacementCause
    reason: str


@frozen
class EnteredPortalSpace(Event):
    """The player is being teleported."""


@frozen
class Arrived(EntityEvent):
    """The player has left portal space after a login or a teleport, and may act again."""


@frozen
class ApproachEnded(Event):
    """A walk or turn that the server ordered for the player is over."""

    arrived: bool
