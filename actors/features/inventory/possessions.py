"""What is packed, worn and contained, read from the entities."""

from portalspace.actors.entity import Entity, holder_among
from portalspace.actors.snapshot import WorldView
from portalspace.net.names import ItemType, ObjectFlag
from portalspace.world.holders import chain_of_holders


def contents(world: WorldView, container_guid: int) -> list[Entity]:
    """What lies directly in a container, in the order of its arrival."""
    inside = world.having(lambda each: each.container_guid == container_guid)
    return sorted(inside, key=lambda each: each.incarnation)


def equipment(world: WorldView) -> list[Entity]:
    worn = world.having(lambda each: each.wielder_guid == world.player_guid)
    return sorted(worn, key=lambda each: each.description.wielded_location or 0)


def inventory(world: WorldView) -> list[Entity]:
    """The main pack's contents, then each side pack's."""
    main = contents(world, world.player_guid)
    return main + [item for pack in main if is_pack(pack) for item in contents(world, pack.guid)]


def is_pack(item: Entity) -> bool:
    return bool(item.description.item_capacity)


def root_of(world: WorldView, item: Entity) -> Entity:
    """The creature or container that has the item, or else the item."""
    entities = world.entities
    *_, root = chain_of_holders(
        item.guid, lambda guid: holder_among(entities, entities.get(guid, item))
    )
    return entities.get(root, item)


def is_carried(world: WorldView, item: Entity) -> bool:
    return item.guid != world.player_guid and root_of(world, item).guid == world.player_guid


def pack_with_room(world: WorldView, item: Entity) -> int:
    """The server fills no side pack by itself. If all are full it is the main pack, to refuse."""
    if world.player is not None and not _takes_pack_slot(item):
        for pack in (world.player, *filter(is_pack, contents(world, world.player_guid))):
            used = sum(not _takes_pack_slot(each) for each in contents(world, pack.guid))
            if used < (pack.description.item_capacity or 0):
                return pack.guid
    return world.player_guid


def _takes_pack_slot(item: Entity) -> bool:
    weenie = item.description
    return bool(
        weenie.item_type & ItemType.CONTAINER or weenie.flags & ObjectFlag.REQUIRES_PACK_SLOT
    )
