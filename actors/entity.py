"""One object in the world, as it was at one moment."""

import enum
from collections.abc import Container, Mapping

import attrs

from portalspace.actors.property_names import property_name
from portalspace.actors.values import Value
from portalspace.classes import frozen
from portalspace.net.messages import WeenieDesc
from portalspace.net.names import ItemType, ObjectFlag
from portalspace.world.physics_state import ETHEREAL, MISSILE
from portalspace.world.position import Position
from portalspace.world.vectors import Vec3

PropertyValue = int | float | bool | str | Position
PropertyKey = tuple[str, int]
"""A table (int, int64, bool, float, string, data_id, instance_id or position) and an id in it."""

LOCKED: PropertyKey = ("bool", 3)


class Kind(enum.StrEnum):
    PLAYER = "player"
    MONSTER = "monster"
    NPC = "npc"
    VENDOR = "vendor"
    CORPSE = "corpse"
    PORTAL = "portal"
    LIFESTONE = "lifestone"
    DOOR = "door"
    CONTAINER = "container"
    PROJECTILE = "projectile"
    FIXTURE = "fixture"
    ITEM = "item"


# Plain integers, since arithmetic on an `IntFlag` is slow.
_CREATURE, _CONTAINER = int(ItemType.CREATURE), int(ItemType.CONTAINER)
_ATTACKABLE, _STUCK = int(ObjectFlag.ATTACKABLE), int(ObjectFlag.STUCK)
_KINDS_BY_FLAG = (
    (int(ObjectFlag.PLAYER), Kind.PLAYER),
    (int(ObjectFlag.VENDOR), Kind.VENDOR),
    (int(ObjectFlag.CORPSE), Kind.CORPSE),
    (int(ObjectFlag.PORTAL), Kind.PORTAL),
    (int(ObjectFlag.LIFE_STONE), Kind.LIFESTONE),
    (int(ObjectFlag.DOOR), Kind.DOOR),
)


def kind_of(description: WeenieDesc, physics_state: int) -> Kind:
    for flag, kind in _KINDS_BY_FLAG:
        if description.flags & flag:
            return kind
    if description.item_type & _CREATURE:
        return Kind.MONSTER if description.flags & _ATTACKABLE else Kind.NPC
    if physics_state & MISSILE:
        return Kind.PROJECTILE
    if description.item_type & _CONTAINER:
        return Kind.CONTAINER
    return Kind.FIXTURE if description.flags & _STUCK else Kind.ITEM


@frozen(repr=False)
class Entity(Value):
    """It never changes: look its GUID up again for a newer one.

    `incarnation` tells apart two objects that held the GUID in turn. `position` is None for
    anything that is held, worn or packed; it runs ahead of `reported_position`, the server's last
    word. `description` is kept current by property updates.
    """

    guid: int
    incarnation: int
    kind: Kind
    description: WeenieDesc
    position: Position | None
    reported_position: Position | None
    velocity: Vec3
    physics_state: int
    parent_guid: int | None
    properties: Mapping[PropertyKey, PropertyValue] = attrs.field(hash=False)

    @property
    def name(self) -> str:
        return self.description.name

    @property
    def wcid(self) -> int:
        """The weenie class, which all objects of one sort share."""
        return self.description.wcid

    @property
    def container_guid(self) -> int | None:
        return self.description.container_guid or None

    @property
    def wielder_guid(self) -> int | None:
        return self.description.wielder_guid or None

    @property
    def stack_size(self) -> int:
        return self.description.stack_size or 1

    @property
    def is_open(self) -> bool | None:
        """Whether a door can be walked through. None for anything else."""
        return bool(self.physics_state & ETHEREAL) if self.kind is Kind.DOOR else None

    @property
    def is_locked(self) -> bool | None:
        """None until the server has said, which it does in an appraisal and when a lock turns."""
        locked = self.properties.get(LOCKED)
        return None if locked is None else bool(locked)

    def _members(self) -> dict[str, object]:
        named = {property_name(key): value for key, value in self.properties.items()}
        return super()._members() | {"properties": named}

    def moved(self, to: Position | None, reported: Position | None, velocity: Vec3) -> "Entity":
        # Spelled out, since `attrs.evolve` is too slow for every step of every body.
        return Entity(
            self.guid,
            self.incarnation,
            self.kind,
            self.description,
            to,
            reported,
            velocity,
            self.physics_state,
            self.parent_guid,
            self.properties,
        )

    def __repr__(self) -> str:
        return f"<{self.kind} {self.name!r} 0x{self.guid:08X}>"


def holder_of(entity: Entity) -> int | None:
    return entity.parent_guid or entity.container_guid or entity.wielder_guid


def holder_among(known: Container[int], entity: Entity) -> int | None:
    """Its holder, if that is known and the entity does not itself stand in the world."""
    holder = holder_of(entity)
    return holder if holder in known and entity.position is None else None
