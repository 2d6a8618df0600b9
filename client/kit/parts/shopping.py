"""Trips to a vendor, to sell and to buy."""

import logging
from collections.abc import Mapping
from functools import partial

import attrs
from attrs.validators import ge

from portalspace import (
    ActionRefused,
    ActionTimedOut,
    Blocked,
    CharacterDead,
    Client,
    Entity,
    NoRoute,
    Position,
    TooBusy,
    Ware,
)
from portalspace.kit.arbiter import Chore, Part
from portalspace.kit.loot.rules import LootAction
from portalspace.kit.parts import common
from portalspace.kit.parts.looting import Looting

logger = logging.getLogger("portalspace.kit")

_AT_THE_COUNTER = 5.0
_AFTER_A_WASTED_TRIP = 1800.0
_TIME_TO_APPEAR = 5.0


@attrs.frozen
class Shop:
    """A vendor's name, and where it stands. Without `at`, it is visited only while in view."""

    vendor: str
    at: Position | None = attrs.field(default=None, converter=common.to_place)

    def find(self, client: Client, within: float | None = None) -> Entity | None:
        return client.nearest(self.vendor, kind="vendor", within=within)

    async def visit(self, client: Client) -> Entity:
        """Goes there, through any portals of the atlas, and returns the vendor."""
        if self.at and not self.find(client, _AT_THE_COUNTER):
            await client.go_to(self.at, within=_AT_THE_COUNTER)
        try:
            vendor = await client.wait_until(lambda: self.find(client), timeout=_TIME_TO_APPEAR)
        except ActionTimedOut:
            raise ActionRefused(f"There is no vendor called {self.vendor} here.") from None
        await client.set_combat_mode("peace")
        return vendor


@attrs.define
class _Errand(Part):
    shop: Shop
    _shunned: common.Shunned = attrs.field(factory=common.Shunned, init=False)

    def _trip(self, client: Client, what: str, why: str) -> Chore | None:
        if self._shunned.has(client, self.shop) or not (self.shop.at or self.shop.find(client)):
            return None
        return Chore(f"{what} {self.shop.vendor}", why, partial(self._go, client))

    async def _go(self, client: Client) -> None:
        try:
            await self._deal(client, await self.shop.visit(client))
        except (CharacterDead, TooBusy):
            raise
        except (ActionRefused, Blocked, NoRoute) as error:
            self._shunned.add(client, self.shop, _AFTER_A_WASTED_TRIP)
            logger.warning("the next trip to %s is in half an hour: %s", self.shop.vendor, error)

    async def _deal(self, client: Client, vendor: Entity) -> None:
        raise NotImplementedError


@attrs.define
class Selling(_Errand):
    """Sells what `looting` took for that, once it fills so many `slots` or the load is too heavy.

    It also sells whenever it is at the shop. What the vendor turns down is kept.
    """

    looting: Looting
    slots: int = attrs.field(default=20, validator=ge(1), kw_only=True)
    burden: float = attrs.field(default=1.0, validator=ge(0.0), kw_only=True)

    def chore(self, client: Client) -> Chore | None:
        for_sale = self.looting.haul.items(client, LootAction.SELL)
        goods = [item for item in for_sale if not self._shunned.has(client, item.guid)]
        if not goods:
            return None
        # A load that selling would hardly lighten is no reason for a trip after every kill.
        weight = sum(item.description.burden or 0 for item in goods)
        load = sum(item.description.burden or 0 for item in client.carried())
        is_heavy = client.burden > self.burden and 10 * weight > load
        if len(goods) >= self.slots or is_heavy or self.shop.find(client, _AT_THE_COUNTER):
            return self._trip(client, "selling to", f"it has {len(goods)} things to sell")
        return None

    async def _deal(self, client: Client, vendor: Entity) -> None:
        haul = self.looting.haul
        await client.browse(vendor)  # So that a refusal below is about the goods.
        goods = haul.items(client, LootAction.SELL)
        try:
            pyreals = await client.sell(vendor, *goods)
            logger.info("sold %d things for %d pyreals", len(goods), pyreals)
        except (CharacterDead, TooBusy):
            raise
        except ActionRefused as error:
            if error.partial is None:
                # It may be the payment that does not fit, so they go with the next lot too.
                logger.warning("%s bought nothing: %s", vendor.name, error)
                for item in goods:
                    self._shunned.add(client, item.guid, _AFTER_A_WASTED_TRIP)
                return
            for item in haul.items(client, LootAction.SELL):
                logger.info("%s does not buy %r, so it is kept", vendor.name, item.name)
                haul.note(client, item, LootAction.KEEP)


@attrs.define
class Restocking(_Errand):
    """Buys components, ammunition or any ware, up to the numbers in `stock`.

    It sets out when it has less than the share `below` of one of them, and then buys them all.
    """

    stock: Mapping[str, int]
    below: float = attrs.field(default=0.25, validator=common.FRACTION, kw_only=True)

    def chore(self, client: Client) -> Chore | None:
        for name, wanted in self.stock.items():
            if (count := _count(client, name)) < self.below * wanted:
                return self._trip(client, "buying from", f"it has {count} of {wanted} {name}")
        return None

    async def _deal(self, client: Client, vendor: Entity) -> None:
        shop = await client.browse(vendor)
        wares = {common.folded(ware.name): ware for ware in shop.wares}
        for name in sorted(self.stock, key=lambda it: _count(client, it) / (self.stock[it] or 1)):
            ware, lacking = wares.get(common.folded(name)), self.stock[name] - _count(client, name)
            if ware and (amount := min(lacking, _most_to_be_had(client, ware))) > 0:
                await client.buy(vendor, ware, amount)
                logger.info("bought %d %r", amount, ware.name)
        for name, wanted in self.stock.items():
            if _count(client, name) < self.below * wanted:
                raise ActionRefused(f"It does not sell {name}, or the character cannot pay.")


def _count(client: Client, name: str) -> int:
    return sum(item.stack_size for item in client.carried(name))


def _most_to_be_had(client: Client, ware: Ware) -> int:
    affordable = client.character.pyreals // ware.price
    return affordable if ware.stock is None else min(affordable, ware.stock)
