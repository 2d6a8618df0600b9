"""Looking into packs, chests and corpses."""

from portalspace.net.messages.base import GameAction, GameEvent
from portalspace.net.messages.codec.fields import (
    U32,
    Ascii,
    Guid,
    Record,
    record,
)


@record
class ContainedItem(Record):
    """`container_type` is a `names.ContainerType`."""

    guid: Guid
    container_type: U32 = 0


@record
class ViewContents(GameEvent):
    subtype = 0x0196
    container_guid: Guid
    items: tuple[ContainedItem, ...] = ()


@record
class NoLongerViewingContents(GameAction):
    subtype = 0x0195
    container_guid: Guid


@record
class CloseGroundContainer(GameEvent):
    subtype = 0x0052
    container_guid: Guid


@record
class AddPlayerPermission(GameAction):
    """Lets another player loot this one's corpse."""

    subtype = 0x0219
    name: Ascii


@record
class RemovePlayerPermission(GameAction):
    subtype = 0x021A
    name: Ascii


@record
class DisplayPlayerConsentList(GameAction):
    """Asks whose corpses the player may loot. The answer is a line of chat."""

    subtype = 0x0217


@record
class RemoveFromPlayerConsentList(GameAction):
    subtype = 0x0218
    name: Ascii


@record
class ClearPlayerConsentList(GameAction):
    subtype = 0x0216
