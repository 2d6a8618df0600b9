"""Browsing, buying and selling. The server makes a deal at once, as it reads the request."""

import math
from collections.abc import Callable

import attrs

from portalspace.actors.character.arguments import check_amount, to_target, to_targets
from portalspace.actors.character.context import Context, Waits
from portalspace.actors.entity import Entity, Kind
from portalspace.actors.errors import ActionRefused, PartlyDone
from portalspace.actors.features.hands import HandAction, carried, is_near
from portalspace.actors.features.inventory.receiving import received
from portalspace.actors.features.reaching import activate, reach
from portalspace.actors.features.reasons import refusal
from portalspace.actors.features.vendors.events import VendorOpened
from portalspace.actors.features.vendors.state import Sale, Vendor, Ware
from portalspace.classes import frozen
from portalspace.net import messages as m
from portalspace.net.names import ItemType
from portalspace.world.motion.orders import Target

_GREETING = 5.0
"""A vendor turns to its customer before it shows its stock."""


def _browse(me: Context, vendor: Entity) -> Waits[Vendor]:
    if vendor.kind is not Kind.VENDOR:
        raise ActionRefused(f"{vendor.name} is no vendor.")

    def stocks() -> list[Vendor]:
        return [each.vendor for each in me.heard(VendorOpened) if each.vendor.guid == vendor.guid]

    yield from activate(me, vendor, m.UseItem(vendor.guid))
    if not (yield from me.expect(stocks, _GREETING)):
        raise ActionRefused(f"{vendor.name} is not open for business.")
    return stocks()[-1]


def _visit(me: Context, vendor: Entity, will_do: Callable[[Vendor], object]) -> Waits[Vendor]:
    """Looks at the stock again, unless the one last shown `will_do`."""
    shop = me.state.vendor
    if shop and shop.guid == vendor.guid and is_near(me, vendor) and will_do(shop):
        return shop
    with me.preparing():
        return (yield from _browse(me, vendor))


def _deal(me: Context, vendor: Entity, order: m.ClientMessage) -> Waits[None]:
    def exchange() -> Waits[None]:
        yield from me.exchange(order, lambda: me.heard(m.UseDone))
        if error := me.heard(m.UseDone)[0].error:
            raise refusal(me, "", error)

    yield from reach(me, vendor, exchange)


def _moved(me: Context) -> list[m.ItemServerSaysContainId]:
    """What the deal moved. If the server put the deal off, gifts may have come in between."""
    if me.replies(m.UseDone):
        return me.replies(m.ItemServerSaysContainId)
    return me.heard(m.ItemServerSaysContainId)


def _received(me: Context, vendor: Entity) -> Waits[list[Entity]]:
    return received(me, {each.guid for each in _moved(me) if each.container_guid != vendor.guid})


@frozen
class Browse(HandAction[Vendor]):
    vendor: Target = attrs.field(converter=to_target)

    def do(self, me: Context) -> Waits[Vendor]:
        return (yield from _browse(me, me.entity(self.vendor)))


def _to_ware(ware: str | Ware | int) -> str | int:
    if not isinstance(ware, str | Ware | int):
        raise TypeError(f"a ware is a name, a Ware or its GUID, not {ware!r}")
    return ware.guid if isinstance(ware, Ware) else ware


@frozen
class Buy(HandAction[list[Entity]]):
    vendor: Target = attrs.field(converter=to_target)
    ware: str | int = attrs.field(converter=_to_ware)
    amount: int = attrs.field(default=1, validator=check_amount)

    def do(self, me: Context) -> Waits[list[Entity]]:
        vendor = me.entity(self.vendor)
        shop = yield from _visit(me, vendor, self._find)
        ware = self._find(shop)
        if ware is None:
            what = repr(self.ware) if isinstance(self.ware, str) else "such thing"
            raise ActionRefused(f"{vendor.name} sells no {what}.")
        order = m.BuyItems(vendor.guid, (m.ItemAmount(amount=self.amount, guid=ware.guid),))
        yield from _deal(me, vendor, order)
        if me.heard(m.InventoryServerSaveFailed):
            cost = f"{ware.price * self.amount} {shop.currency}"
            raise refusal(me, f"{vendor.name} would not sell {ware.name}, which comes to {cost}.")
        if ware.description.item_type & ItemType.SERVICE:
            return []
        # ACE skips, without a word, what another customer has bought in the meantime.
        bought = yield from _received(me, vendor)
        count = sum(item.stack_size for item in bought)
        if not bought:
            raise ActionRefused(f"{vendor.name} no longer has {ware.name}.")
        if count < self.amount:
            me.partial = bought
            raise PartlyDone(f"{vendor.name} sold only {count} of {self.amount} {ware.name}.")
        return bought

    def _find(self, shop: Vendor) -> Ware | None:
        """Of wares with one name, one of which there are enough."""
        wanted = self.ware.strip().casefold() if isinstance(self.ware, str) else self.ware
        named = (ware for ware in shop.wares if wanted in (ware.guid, ware.name.casefold()))
        return min(named, key=lambda ware: (ware.stock or math.inf) < self.amount, default=None)


@frozen
class Sell(HandAction[int]):
    vendor: Target = attrs.field(converter=to_target)
    items: tuple[Target, ...] = attrs.field(converter=to_targets)

    def do(self, me: Context) -> Waits[int]:
        vendor = me.entity(self.vendor)
        if not self._goods(me):
            return 0
        yield from _visit(me, vendor, bool)
        goods = self._goods(me)
        offer = tuple(m.ItemAmount(amount=item.stack_size, guid=item.guid) for item in goods)
        yield from _deal(me, vendor, m.SellItems(vendor.guid, offer))
        if me.heard(m.InventoryServerSaveFailed):
            raise refusal(me, f"{vendor.name} would not buy that.")
        gone = {each.guid for each in _moved(me)}
        sold = tuple(item for item in goods if item.guid in gone)
        unsold = tuple(item for item in goods if item.guid not in gone)
        pyreals = sum(coins.stack_size for coins in (yield from _received(me, vendor)))
        if unsold:
            me.partial = Sale(pyreals, sold, unsold)
            reason = refusal(me, f"{vendor.name} would not buy {unsold[0].name}.")
            raise PartlyDone(f"{reason} The rest was sold for {pyreals} pyreals.", reason.code)
        return pyreals

    def _goods(self, me: Context) -> list[Entity]:
        goods = [carried(me, target) for target in self.items]
        for item in goods:
            if item.wielder_guid:
                raise ActionRefused(f"{item.name} is worn or held. Unequip it to sell it.")
        return goods
