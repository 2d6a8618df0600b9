"""Browsing, buying and selling."""

import attrs

from portalspace.actors.character.procedure import Context, Steps
from portalspace.actors.entity import Entity, Kind
from portalspace.actors.errors import ActionRefused
from portalspace.actors.features.hands import HandAction, activate, carried, is_near
from portalspace.actors.features.inventory.events import ItemReceived
from portalspace.actors.features.vendors.events import VendorOpened
from portalspace.actors.features.vendors.state import Vendor, Ware
from portalspace.net import messages as m
from portalspace.net.names import ItemType
from portalspace.world.motion.orders import Target

_GREETING = 5.0
"""A vendor turns to its customer before it shows its stock."""


def _browse(me: Context, vendor: Entity) -> Steps[Vendor]:
    if vendor.kind is not Kind.VENDOR:
        raise ActionRefused(f"{vendor.name} is no vendor.")
    yield from activate(me, vendor, m.UseItem(vendor.guid))
    if not (yield from me.expect(lambda: me.heard(VendorOpened), _GREETING)):
        raise ActionRefused(f"{vendor.name} is not open for business.")
    return me.heard(VendorOpened)[-1].vendor


def _visit(me: Context, vendor: Entity) -> Steps[Vendor]:
    shop = me.state.vendor
    if shop is not None and shop.guid == vendor.guid and is_near(me, vendor):
        return shop
    return (yield from _browse(me, vendor))


def _received(me: Context) -> list[Entity]:
    return [event.item for event in me.heard(ItemReceived)]


@attrs.frozen
class Browse(HandAction):
    vendor: Target

    def do(self, me: Context) -> Steps[Vendor]:
        return (yield from _browse(me, me.entity(self.vendor)))


@attrs.frozen
class Buy(HandAction):
    vendor: Target
    ware: str | int
    amount: int

    def do(self, me: Context) -> Steps[list[Entity]]:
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
class Sell(HandAction):
    vendor: Target
    items: tuple[Target, ...]

    def do(self, me: Context) -> Steps[int]:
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
