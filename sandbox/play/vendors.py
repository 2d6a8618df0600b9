"""Buying and selling. A vendor's own stock is endless, and it resells what it buys for a while."""

import math

from portalspace.net import messages as m
from portalspace.net.names import ErrorCode, ItemType
from portalspace.sandbox.model import descriptions
from portalspace.sandbox.model.catalogue import PYREAL
from portalspace.sandbox.model.templates import Role
from portalspace.sandbox.model.things import Player, Thing
from portalspace.sandbox.play import belongings
from portalspace.sandbox.play.handlers import Refused, handles

_PAYS = 0.5
_CHARGES = 1.5
_BUYS = 0xFFFF & ~(ItemType.MONEY.value | ItemType.CREATURE.value)
_RESALE_TIME = 300.0
_MOST_STACKS = 300  # more than any character has room for


def show_wares(player: Player, vendor: Thing) -> None:
    wares = (
        m.VendorItem(
            amount=1 if ware.second_hand else m.UNLIMITED_STOCK,
            guid=ware.guid,
            weenie=descriptions.weenie(ware),
        )
        for ware in vendor.contents
    )
    player.send(
        m.ApproachVendor(
            vendor_guid=vendor.guid,
            item_types=_BUYS,
            max_value=1_000_000,
            buy_rate=_PAYS,
            sell_rate=_CHARGES,
            items=tuple(wares),
        )
    )


def _no_deal(player: Player, request: object, code: int) -> tuple[m.ServerMessage, ...]:
    return m.InventoryServerSaveFailed(player.guid), m.UseDone(code)


def _vendor(player: Player, guid: int) -> Thing:
    if player.busy:
        raise Refused(code=ErrorCode.YOURE_TOO_BUSY)
    vendor = player.visit.known.get(guid)
    if vendor is None or vendor.role is not Role.VENDOR:
        raise Refused(code=ErrorCode.NO_OBJECT)
    return vendor


@handles(m.BuyItems, _no_deal)
def _buy(player: Player, request: m.BuyItems) -> None:
    vendor = _vendor(player, request.vendor_guid)
    if player.visit.offer:
        raise Refused(code=ErrorCode.CANT_DO_THAT_TRADE_IN_PROGRESS)
    goods = _goods(vendor, request.items)
    if not belongings.can_lift(player, sum(item.burden for item in goods)):
        raise Refused("That is more than you can carry.")
    if not belongings.has_room(player, goods):
        raise Refused("Your packs have no room for that.")
    price = sum(max(1, math.ceil(_CHARGES * item.value - 0.1)) for item in goods)
    if price > player.coins:
        raise Refused  # ACE gives no reason, since the original client never asks for too much.
    belongings.pay(player, price)
    for item in goods:
        item.second_hand = False
        item.tasks.cancel()
        belongings.receive(player, item)
    player.send(m.Sound(player.guid, belongings.Noise.PICK_UP))
    show_wares(player, vendor)
    player.send(m.UseDone())


def _goods(vendor: Thing, order: tuple[m.ItemAmount, ...]) -> list[Thing]:
    """As on ACE, a ware that is gone is skipped, and a second-hand one is one of a kind."""
    goods: list[Thing] = []
    for line in order:
        if line.amount <= 0:
            raise Refused("That many cannot be bought.")
        ware = vendor.find(line.guid)
        if ware is None or ware in goods:
            continue
        if ware.second_hand:
            goods.append(ware)
        else:
            if len(goods) + line.amount / ware.template.max_stack > _MOST_STACKS:
                raise Refused("Your packs have no room for that.")
            goods += vendor.realm.make_stacks(ware.template, line.amount)
    return goods


@handles(m.SellItems, _no_deal)
def _sell(player: Player, request: m.SellItems) -> None:
    """As on ACE, a stack is sold whole, whatever amount is named."""
    vendor = _vendor(player, request.vendor_guid)
    owned = {item.guid: item for item in player.everything()}
    goods = []
    for line in request.items:
        if (item := owned.pop(line.guid, None)) and 0 < line.amount <= item.amount:
            if objection := _objection(player, item):
                player.send(m.CommunicationTransientString(objection))
            else:
                goods.append(item)
    if not goods:
        raise Refused
    price = sum(max(1, math.floor(_PAYS * item.value + 0.1)) for item in goods)
    payment = player.realm.make_stacks(PYREAL, price)
    if not belongings.has_room(player, payment, leaving=goods):
        raise Refused("Your packs have no room for the payment.")
    for item in goods:
        belongings.release(item)
        belongings.report_load(player, item)
        player.send(descriptions.contain(item, vendor))
        if item.template.max_stack == 1 and not item.template.uses:
            item.second_hand = True
            vendor.put(item, len(vendor.contents))
            item.tasks.after(_RESALE_TIME, item.detach)
    show_wares(player, vendor)
    for coins in payment:
        belongings.receive(player, coins)
    player.send(m.Sound(player.guid, belongings.Noise.PICK_UP), m.UseDone())


def _objection(player: Player, item: Thing) -> str | None:
    if not item.template.item_type & _BUYS or item.attuned:
        return f"The {item.name} is not wanted here."
    if belongings.is_on_offer(player, item):
        return f"The {item.name} is on offer in a trade."
    if item.contents:
        return f"Empty the {item.name} before selling it."
    return None
