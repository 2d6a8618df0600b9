"""What the character gains and loses, the open container and the vendor."""

from portalspace.actors.character.ledger import Ledger, reads
from portalspace.actors.character.state.commerce import Vendor
from portalspace.actors.character.state.mappings import with_entry, without
from portalspace.actors.character.state.possessions import is_pack
from portalspace.actors.entity import Entity
from portalspace.actors.events import items as events
from portalspace.actors.events.entities import Removed, Spawned, Updated
from portalspace.net import messages as m
from portalspace.net.names import ChatType

POSSESSION_LIMIT = 4_096

_GIVES = " gives you "
_GIFTS_AWAITED = 64


@reads(m.PlayerDescription)
def _described(ledger: Ledger, message: m.PlayerDescription) -> None:
    for guid in (*(each.guid for each in message.inventory), *(e.guid for e in message.equipped)):
        _hold(ledger, guid, message.player_guid)
    ledger.update(unpacking=bool(ledger.holders))


@reads(Spawned)
def _unpacked(ledger: Ledger, event: Spawned) -> None:
    ledger.unseen.discard(event.entity.guid)
    if ledger.state.unpacking and not ledger.unseen:
        ledger.update(unpacking=False)


@reads(Spawned, Updated)
def _seen(ledger: Ledger, event: Spawned | Updated) -> None:
    item = event.entity
    holder = item.wielder_guid or item.container_guid
    if holder is None:
        return  # An item has no holder for a moment while it is put on or taken off.
    if holder != ledger.world.player_guid and holder not in ledger.holders:
        _lose(ledger, item)
    elif item.guid in ledger.holders:
        ledger.holders[item.guid] = holder
    elif _hold(ledger, item.guid, holder):
        ledger.tell(events.ItemReceived(item))
        _credit_giver(ledger, item)


@reads(m.ItemServerSaysMoveItem)
def _dropped(ledger: Ledger, message: m.ItemServerSaysMoveItem) -> None:
    if item := ledger.world.entities.get(message.guid):
        _lose(ledger, item)


@reads(Removed)
def _removed(ledger: Ledger, event: Removed) -> None:
    guid, state = event.entity.guid, ledger.state
    _lose(ledger, event.entity)
    if guid == state.open_container:
        _close(ledger)
    if state.vendor and guid == state.vendor.guid:
        ledger.update(vendor=None)


def _hold(ledger: Ledger, guid: int, holder: int) -> bool:
    has_room = len(ledger.holders) < POSSESSION_LIMIT
    if has_room:
        ledger.holders[guid] = holder
        if guid not in ledger.world.entities:
            ledger.unseen.add(guid)
    return has_room


def _lose(ledger: Ledger, item: Entity) -> None:
    if ledger.holders.pop(item.guid, None) is None:
        return
    ledger.unseen.discard(item.guid)
    if is_pack(item):
        ledger.holders = {guid: by for guid, by in ledger.holders.items() if by != item.guid}
        ledger.unseen.intersection_update(ledger.holders)
    ledger.tell(events.ItemLost(item))


@reads(m.ItemServerSaysContainId)
def _packed(ledger: Ledger, message: m.ItemServerSaysContainId) -> None:
    ledger.last_packed = message.guid


@reads(m.SystemChat)
def _gift_announced(ledger: Ledger, line: m.SystemChat) -> None:
    """The line follows the gift's ContainId. The object itself comes before or after both."""
    guid = ledger.last_packed
    if guid and _GIVES in line.text and line.chat_type == ChatType.BROADCAST:
        ledger.last_packed = None
        ledger.gift_lines = with_entry(ledger.gift_lines, guid, line.text, _GIFTS_AWAITED)
        if guid in ledger.holders and (item := ledger.world.entities.get(guid)):
            _credit_giver(ledger, item)


def _credit_giver(ledger: Ledger, item: Entity) -> None:
    if line := ledger.gift_lines.get(item.guid):
        ledger.gift_lines = without(ledger.gift_lines, item.guid)
        giver, _, what = line.partition(_GIVES)
        if item.name in what or (item.description.plural_name or item.name) in what:
            ledger.tell(events.GiftReceived(item, giver, _guid_of(ledger, giver)))


def _guid_of(ledger: Ledger, name: str) -> int:
    entities = ledger.world.entities.values()
    return next((each.guid for each in entities if each.name == name and each.position), 0)


@reads(m.ViewContents)
def _contents_listed(ledger: Ledger, message: m.ViewContents) -> None:
    guid, listed = message.container_guid, tuple(item.guid for item in message.items)
    container = ledger.world.entities.get(guid)
    if guid in ledger.holders:
        for item in listed:
            _hold(ledger, item, guid)
    elif container and container.container_guid is None:
        if ledger.state.open_container != guid:
            _close(ledger)
        ledger.update(open_container=guid)
        ledger.tell(events.ContainerOpened(guid, listed))


@reads(m.CloseGroundContainer)
def _container_closed(ledger: Ledger, message: m.CloseGroundContainer) -> None:
    if message.container_guid == ledger.state.open_container:
        _close(ledger)


def _close(ledger: Ledger) -> None:
    if ledger.state.open_container is not None:
        ledger.tell(events.ContainerClosed(ledger.state.open_container))
        ledger.update(open_container=None)


@reads(m.ApproachVendor)
def _vendor_opened(ledger: Ledger, message: m.ApproachVendor) -> None:
    vendor = Vendor.of(message)
    ledger.update(vendor=vendor)
    ledger.tell(events.VendorOpened(vendor))
