"""Objects coming, changing, being placed and going."""

import enum

import attrs

from portalspace.actors.entity import Entity
from portalspace.actors.events.base import Event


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


@attrs.frozen
class EntityEvent(Event):
    entity: Entity


@attrs.frozen
class Spawned(EntityEvent):
    """The first event about an entity."""


@attrs.frozen
class Updated(EntityEvent):
    """Its description, a property, its state or its holder changed. Plain movement is no event."""


@attrs.frozen
class Removed(EntityEvent):
    """The last event about an entity."""

    reason: Removal


@attrs.frozen
class Placed(EntityEvent):
    """A body has been put somewhere, and `route` says why.

    `touched` holds the GUIDs of the bodies that it overlaps there.
    """

    route: PlacementCause
    touched: tuple[int, ...] = ()


@attrs.frozen
class Collided(EntityEvent):
    """The player or a projectile has met `other`, by moving or by being placed on it.

    `other` is None when a projectile hits the ground, a wall or scenery.
    """

    other: Entity | None


@attrs.frozen
class PlacementFailed(EntityEvent):
    """Every attempt failed. The entity has no body until the server places it again."""

    cause: PlacementCause
    reason: str


@attrs.frozen
class EnteredPortalSpace(Event):
    """The player is being teleported."""


@attrs.frozen
class Arrived(EntityEvent):
    """The player has left portal space after a login or a teleport, and may act again."""


@attrs.frozen
class ApproachEnded(Event):
    """A walk or turn that the server ordered for the player is over."""

    arrived: bool
