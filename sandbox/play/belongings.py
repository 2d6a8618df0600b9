"""Finding an item, and putting it into or taking it out of a player's keeping."""

import enum
from collections.abc import Iterator, Sequence

from portalspace.net import messages as m
from portalspace.net.names import ErrorCode, PropertyInstanceId, PropertyInt
from portalspace.sandbox.model import descriptions, land, sight
from portalspace.sandbox.model.catalogue import PYREAL
from portalspace.sandbox.model.ground import ahead_of
from portalspace.sandbox.model.templates import Role
from portalspace.sandbox.model.things import IN_HAND, PACK_SLOTS, Player, Thing
from portalspace.sandbox.play import stances
from portalspace.sandbox.play.handlers import Refused

_MOST_LOADS = 3
_DROP_DISTANCE = 1.1
_LITTER_LASTS = 300.0


class Noise(enum.IntEnum):
    WIELD = 0x8C
    UNWIELD = 0x8D
    RECEIVE = 0x8E
    PICK_UP = 0x8F
    DROP = 0x90


def sound(thing: Thing, noise: Noise) -> None:
    thing.broadcast(m.Sound(thing.guid, noise))


def find_at_hand(player: Player, guid: int) -> Thing | None:
    """The player itself, what it carries, what it sees, or what is in the container it has open."""
    if guid == player.guid:
        return player
    container = player.visit.container
    return player.visit.known.get(guid) or player.find(guid) or (container and container.find(guid))


def find_anywhere(player: Player, guid: int) -> Thing | None:
    """Also what others hold in their hands, sell or offer in trade."""
    shown = (item for thing in player.visit.known.values() for item in _on_show(thing, player))
    return find_at_hand(player, guid) or next((item for item in shown if item.guid == guid), None)


def _on_show(thing: Thing, viewer: Player) -> Iterator[Thing]:
    yield from thing.contents if thing.role is Role.VENDOR else thing.equipment
    if isinstance(thing, Player) and thing.visit.offer and thing.visit.offer.partner is viewer:
        yield from thing.visit.offer.items


def is_on_offer(player: Player, item: Thing) -> bool:
    offered = player.visit.offer.items if player.visit.offer else []
    return any(each in offered for each in (item, item.holder, *item.contents))


def require_free(player: Player, item: Thing, *, to_leave: bool) -> None:
    """Refuse to touch what is on offer in a trade, or to let what is attuned leave its owner."""
    if to_leave and item.attuned:
        raise Refused(code=ErrorCode.ATTUNED_ITEM)
    if is_on_offer(player, item):
        raise Refused(code=ErrorCode.TRADE_ITEM_BEING_TRADED)


def can_lift(player: Player, burden: int) -> bool:
    return player.burden + burden <= _MOST_LOADS * player.capacity


def has_room(player: Player, items: Sequence[Thing], leaving: Sequence[Thing] = ()) -> bool:
    """No space is counted in a pack that is `leaving`."""
    packs = [item for item in player.packed if item.role is Role.PACK]
    new_packs = sum(item.role is Role.PACK for item in items)
    free = player.template.capacity - (len(player.packed) - len(packs))
    free += sum(
        pack.template.capacity - len(pack.contents) for pack in packs if pack not in leaving
    )
    return len(packs) + new_packs <= PACK_SLOTS and len(items) - new_packs <= free


def can_take(player: Player, items: Sequence[Thing], leaving: Sequence[Thing] = ()) -> bool:
    return has_room(player, items, leaving) and can_lift(player, sum(item.burden for item in items))


def describe(player: Player, item: Thing) -> None:
    player.send(descriptions.create(item))
    describe_contents(player, item)


def describe_contents(player: Player, item: Thing) -> None:
    if item.role is Role.PACK:
        player.send(descriptions.contents(item), *map(descriptions.create, item.contents))


def report_load(player: Player, moved: Thing) -> None:
    player.send(descriptions.private_int(player, PropertyInt.ENCUMBRANCE_VAL, player.burden))
    if moved.template is PYREAL or moved.role is Role.PACK:
        player.send(descriptions.private_int(player, PropertyInt.COIN_VALUE, player.coins))


def report_container(player: Player, item: Thing) -> None:
    guid = item.holder.guid if item.holder else 0
    player.send(descriptions.public_guid(item, PropertyInstanceId.CONTAINER, guid))


def report_stack(player: Player, stack: Thing) -> None:
    if stack.placed:
        stack.broadcast(descriptions.stack_size(stack))
    else:
        player.send(descriptions.stack_size(stack))


def receive(player: Player, item: Thing) -> None:
    """Put an item that is new to the client into the first pack with room. One must have it."""
    pack = next(each for each in (player, *player.packed) if each.has_room_for(item))
    pack.put(item)
    describe(player, item)
    player.send(descriptions.contain(item, pack))
    report_load(player, item)


def release(item: Thing) -> None:
    """Take it from wherever it is: the land, a hand or a container."""
    wielder, was_in_hand = item.holder, item.slot & IN_HAND
    if item.placed:
        land.remove(item, picked_up=True)
    elif item.slot and isinstance(wielder, Player):
        item.detach()
        wielder.broadcast(descriptions.looks(wielder))
        _report_unwielded(wielder, item)
        wielder.send(descriptions.pickup(item), m.Sound(wielder.guid, Noise.UNWIELD))
        if was_in_hand:
            for watcher in wielder.watchers.values():
                watcher.send(descriptions.delete(item))
            stances.suit_weapon(wielder)
    else:
        item.detach()


def wield(player: Player, item: Thing, slot: int) -> None:
    player.put(item, len(player.contents), slot)
    if slot & IN_HAND:
        player.broadcast(descriptions.parent(player, item))
        for watcher in player.watchers.values():
            watcher.send(descriptions.create(item))
    player.broadcast(descriptions.looks(player))
    # ACE clears these two here as well, just before it says where the item is worn.
    _report_unwielded(player, item)
    player.send(m.WieldItem(item.guid, slot), m.Sound(player.guid, Noise.WIELD))
    if slot & IN_HAND:
        stances.suit_weapon(player)


def _report_unwielded(player: Player, item: Thing) -> None:
    player.send(
        descriptions.public_guid(item, PropertyInstanceId.WIELDER, 0),
        descriptions.public_int(item, PropertyInt.CURRENT_WIELDED_LOCATION, 0),
    )


def consume(player: Player, item: Thing, amount: int) -> None:
    if amount < item.amount:
        item.amount -= amount
        report_stack(player, item)
    else:
        wielded = item.slot
        release(item)
        player.send(descriptions.delete(item) if wielded else m.InventoryRemoveObject(item.guid))
    report_load(player, item)


def pay(player: Player, coins: int) -> None:
    for purse in [item for item in player.everything() if item.template is PYREAL]:
        if paid := min(coins, purse.amount):
            consume(player, purse, paid)
            coins -= paid


def split_off(stack: Thing, amount: int) -> Thing:
    stack.amount -= amount
    return stack.realm.make(stack.template, amount)


def lay_down(player: Player, item: Thing) -> None:
    land.place(item, player.position)
    item.stamps.advance("teleport")
    sight.move(item, ahead_of(player.realm.geometry, player.position, _DROP_DISTANCE))
    item.broadcast(descriptions.position(item))
    item.broadcast(descriptions.state(item))
    item.tasks.after(_LITTER_LASTS, land.remove, item)


def destroy(thing: Thing) -> None:
    root = thing.root
    if thing.placed:
        land.remove(thing)
    elif isinstance(root, Player) and root.placed:
        consume(root, thing, thing.amount)
    else:
        thing.detach()
        if root.viewer:
            root.viewer.send(descriptions.delete(thing))
