"""Follows what the character gains and loses."""

import attrs

from portalspace.actors.character.tracker import Tracker, on_route
from portalspace.actors.entity import Entity
from portalspace.actors.events.entities import Removed, Spawned, Updated
from portalspace.actors.features.inventory.events import GiftReceived, ItemLost, ItemReceived
from portalspace.actors.features.inventory.possessions import is_pack
from portalspace.net import messages as m
from portalspace.net.names import ChatType

reads = on_route("inventory")

POSSESSION_LIMIT = 4_096

_GIVES = " gives you "
_GIFTS_AWAITED = 64


@attrs.define
class _Held:
    holders: dict[int, int] = attrs.Factory(dict)
    """For each possession, the GUID of the pack or the player that has it."""
    unseen: set[int] = attrs.Factory(set)
    """The possessions that are listed, but have yet to be spawned."""
    last_packed: int | None = None
    gift_lines: dict[int, str] = attrs.Factory(dict)
    """By GUID, the line that announced a gift which has not yet been spawned."""


def _held(tracker: Tracker) -> _Held:
    return tracker.memory(_Held)


@reads(m.PlayerDescription)
def _described(tracker: Tracker, message: m.PlayerDescription) -> None:
    """ACE describes the character again after `@config`, and then no objects follow."""
    listed = (*(each.guid for each in message.inventory), *(e.guid for e in message.equipped))
    if new := [guid for guid in listed if guid not in _held(tracker).holders]:
        tracker.update(unpacking=True)
    for guid in new:
        _hold(tracker, guid, message.player_guid)


@reads(Spawned)
def _unpacked(tracker: Tracker, event: Spawned) -> None:
    _held(tracker).unseen.discard(event.entity.guid)
    if tracker.state.unpacking and not _held(tracker).unseen:
        tracker.update(unpacking=False)


@reads(Spawned, Updated)
def _seen(tracker: Tracker, event: Spawned | Updated) -> None:
    item = event.entity
    holder = item.wielder_guid or item.container_guid
    if holder is None:
        return  # An item has no holder for a moment while it is put on or taken off.
    if holder != tracker.world.player_guid and holder not in _held(tracker).holders:
        _lose(tracker, item)
    elif item.guid in _held(tracker).holders:
        _held(tracker).holders[item.guid] = holder
    elif _hold(tracker, item.guid, holder):
        tracker.tell(ItemReceived(item))
        _credit_giver(tracker, item)


@reads(m.ItemServerSaysMoveItem)
def _dropped(tracker: Tracker, message: m.ItemServerSaysMoveItem) -> None:
    if item := tracker.world.entities.get(message.guid):
        _lose(tracker, item)


@reads(Removed)
def _removed(tracker: Tracker, event: Removed) -> None:
    _lose(tracker, event.entity)


@reads(m.ViewContents)
def _pack_listed(tracker: Tracker, message: m.ViewContents) -> None:
    if message.container_guid in _held(tracker).holders:
        for item in message.items:
            _hold(tracker, item.guid, message.container_guid)


def _hold(tracker: Tracker, guid: int, holder: int) -> bool:
    has_room = len(_held(tracker).holders) < POSSESSION_LIMIT
    if has_room:
        _held(tracker).holders[guid] = holder
        if guid not in tracker.world.entities:
            _held(tracker).unseen.add(guid)
    return has_room


def _lose(tracker: Tracker, item: Entity) -> None:
    if _held(tracker).holders.pop(item.guid, None) is None:
        return
    _held(tracker).unseen.discard(item.guid)
    if is_pack(item):
        _held(tracker).holders = {
            guid: by for guid, by in _held(tracker).holders.items() if by != item.guid
        }
        _held(tracker).unseen.intersection_update(_held(tracker).holders)
    tracker.tell(ItemLost(item))


@reads(m.ItemServerSaysContainId)
def _packed(tracker: Tracker, message: m.ItemServerSaysContainId) -> None:
    _held(tracker).last_packed = message.guid


@reads(m.SystemChat)
def _gift_announced(tracker: Tracker, line: m.SystemChat) -> None:
    """The line follows the gift's ContainId. The object itself comes before or after both."""
    guid = _held(tracker).last_packed
    if guid and _GIVES in line.text and line.chat_type == ChatType.BROADCAST:
        _held(tracker).last_packed = None
        lines = _held(tracker).gift_lines
        lines[guid] = line.text
        if len(lines) > _GIFTS_AWAITED:
            del lines[next(iter(lines))]
        if guid in _held(tracker).holders and (item := tracker.world.entities.get(guid)):
            _credit_giver(tracker, item)


def _credit_giver(tracker: Tracker, item: Entity) -> None:
    if line := _held(tracker).gift_lines.pop(item.guid, None):
        giver, _, what = line.partition(_GIVES)
        if item.name in what or (item.description.plural_name or item.name) in what:
            tracker.tell(GiftReceived(item, giver, _guid_of(tracker, giver)))


def _guid_of(tracker: Tracker, name: str) -> int:
    named = tracker.world.having(lambda each: each.name == name)
    return next((each.guid for each in named if each.position), 0)
