"""Buying, selling and secure trade."""

import attrs

from portalspace.actors.character.actions.deeds import (
    Deed,
    activate,
    carried,
    is_near,
    reach,
)
from portalspace.actors.character.actions.reasons import complaint, refusal
from portalspace.actors.character.procedure import Doer, Procedure, Steps
from portalspace.actors.character.state.commerce import Trade, Vendor, Ware
from portalspace.actors.entity import Entity, Kind
from portalspace.actors.errors import ActionRefused
from portalspace.actors.events.items import ItemReceived, TradeCompleted, VendorOpened
from portalspace.actors.protocol.steering import Target
from portalspace.net import messages as m
from portalspace.net.names import ItemType

_GREETING = 5.0
"""A vendor turns to its customer before it shows its stock."""


def _browse(me: Doer, vendor: Entity) -> Steps[Vendor]:
    if vendor.kind is not Kind.VENDOR:
        raise ActionRefused(f"{vendor.name} is no vendor.")
    yield from activate(me, vendor, m.UseItem(vendor.guid))
    if not (yield from me.expect(lambda: me.heard(VendorOpened), _GREETING)):
        raise ActionRefused(f"{vendor.name} is not open for business.")
    return me.heard(VendorOpened)[-1].vendor


def _visit(me: Doer, vendor: Entity) -> Steps[Vendor]:
    shop = me.state.vendor
    if shop is not None and shop.guid == vendor.guid and is_near(me, vendor):
        return shop
    return (yield from _browse(me, vendor))


def _received(me: Doer) -> list[Entity]:
    return [event.item for event in me.heard(ItemReceived)]


@attrs.frozen
class Browse(Deed):
    vendor: Target

    def do(self, me: Doer) -> Steps[Vendor]:
        return (yield from _browse(me, me.entity(self.vendor)))


@attrs.frozen
class Buy(Deed):
    vendor: Target
    ware: str | int
    amount: int

    def do(self, me: Doer) -> Steps[list[Entity]]:
        vendor = me.entity(self.vendor)
        shop = yield from _visit(me, vendor)
        ware = self._choose(vendor, shop)
        order = m.BuyItems(vendor.guid, (m.ItemAmount(amount=self.amount, guid=ware.guid),))
        yield from activate(me, vendor, order)
        if me.heard(m.InventoryServerSaveFailed):
            cost = f"{ware.price * self.amount} {shop.currency}"
            raise ActionRefused(f"{vendor.name} would not sell {ware.name}, which comes to {cost}.")

        def bought() -> list[Entity]:
            return [item for item in _received(me) if item.wcid == ware.description.wcid]

        if not ware.description.item_type & ItemType.SERVICE:
            yield from me.expect(lambda: sum(i.stack_size for i in bought()) >= self.amount)
        return bought()

    def _choose(self, vendor: Entity, shop: Vendor) -> Ware:
        wanted = self.ware.strip().casefold() if isinstance(self.ware, str) else self.ware
        for ware in shop.wares:
            if wanted in (ware.guid, ware.name.casefold()):
                return ware
        what = repr(self.ware) if isinstance(self.ware, str) else "such thing"
        raise ActionRefused(f"{vendor.name} sells no {what}.")


@attrs.frozen
class Sell(Deed):
    vendor: Target
    items: tuple[Target, ...]

    def do(self, me: Doer) -> Steps[int]:
        vendor = me.entity(self.vendor)
        yield from _visit(me, vendor)
        items, purse = [carried(me, target) for target in self.items], me.state.pyreals
        offer = tuple(m.ItemAmount(amount=item.stack_size, guid=item.guid) for item in items)
        # Any item that the vendor turns down draws a complaint, and the others are still sold.
        yield from activate(me, vendor, m.SellItems(vendor.guid, offer))
        if me.heard(m.InventoryServerSaveFailed):
            raise ActionRefused(f"{vendor.name} would not buy that.")
        yield from me.expect(lambda: _received(me) and me.state.pyreals > purse)
        return me.state.pyreals - purse


def _trade(me: Doer) -> Trade:
    if me.state.trade is None:
        raise ActionRefused("No trade is open.")
    return me.state.trade


@attrs.frozen
class OpenTrade(Deed):
    partner: Target

    def do(self, me: Doer) -> Steps[None]:
        partner = me.entity(self.partner)
        if partner.kind is not Kind.PLAYER or partner.guid == me.guid:
            raise ActionRefused("Only another player can be traded with.")

        def is_open() -> bool:
            return me.state.trade is not None and me.state.trade.partner_guid == partner.guid

        def exchange() -> Steps[None]:
            message = m.OpenTradeNegotiations(partner.guid)
            yield from me.exchange(message, lambda: is_open() or complaint(me))
            if not is_open():
                raise refusal(me, "")

        if not is_open():
            yield from reach(me, partner, exchange)


@attrs.frozen
class Offer(Deed):
    item: Target

    def do(self, me: Doer) -> Steps[None]:
        item = carried(me, self.item)
        yield from me.ask(m.AddToTradeRequest(item.guid, len(_trade(me).mine)))
        if item.guid not in _trade(me).mine:
            raise refusal(me, f"{item.name} cannot be traded.")


@attrs.frozen
class AcceptTrade(Procedure):
    """`theirs` is the partner's offer as the bot saw it, so that no other is accepted."""

    patience = 60.0
    theirs: tuple[int, ...]

    def steps(self, me: Doer) -> Steps[list[Entity]]:
        if _trade(me).theirs != self.theirs:
            raise ActionRefused("The partner has changed the offer.")
        me.undo = lambda: me.runner.transmit(m.DeclineTradeRequest())
        yield from me.ask(m.AcceptTradeRequest(partner_guid=_trade(me).partner_guid))
        yield from me.until(lambda: me.heard(TradeCompleted) or self._has_fallen_through(me))
        if not me.heard(TradeCompleted):
            if me.state.trade is not None and me.state.trade.accepted:
                me.undo()
            raise refusal(me, "The trade was changed, declined or closed.")
        me.undo = None
        theirs = me.heard(TradeCompleted)[0].trade.theirs

        def gained() -> list[Entity]:
            return [item for item in _received(me) if item.guid in theirs]

        yield from me.expect(lambda: len(gained()) >= len(theirs))
        return gained()

    def _has_fallen_through(self, me: Doer) -> bool:
        trade = me.state.trade
        changed = trade is None or trade.theirs != self.theirs or not trade.accepted
        return changed or bool(me.heard(m.DeclineTrade))


@attrs.frozen
class CloseTrade(Procedure):
    def steps(self, me: Doer) -> Steps[None]:
        if me.state.trade is not None:
            yield from me.ask(m.CloseTradeNegotiations())
        if me.state.trade is not None:
            raise ActionRefused("The items are already changing hands.")
