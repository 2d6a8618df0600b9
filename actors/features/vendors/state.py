"""A vendor's stock and prices."""

import math

from portalspace.actors.entity import Entity
from portalspace.actors.values import Value
from portalspace.classes import frozen
from portalspace.net import messages as m
from portalspace.net.names import ItemType

_NOTE_RATE = 1.15


@frozen
class Ware(Value):
    """`price` is for one, in the vendor's currency. `stock` is None if it never runs out."""

    guid: int
    name: str
    price: int
    stock: int | None
    description: m.WeenieDesc


@frozen
class Vendor(Value):
    """It pays `buy_rate` times an item's value, for the types in the mask `item_types`."""

    guid: int
    wares: tuple[Ware, ...]
    currency: str
    buy_rate: float
    item_types: int

    @classmethod
    def of(cls, shop: m.ApproachVendor) -> "Vendor":
        wares = tuple(_ware(item, shop.sell_rate) for item in shop.items)
        currency = shop.currency_name or "pyreals"
        return cls(shop.vendor_guid, wares, currency, shop.buy_rate, shop.item_types)


def _ware(item: m.VendorItem, rate: float) -> Ware:
    weenie = item.weenie
    if weenie.item_type == ItemType.PROMISSORY_NOTE:
        rate = _NOTE_RATE
    cost = rate * (weenie.value or 0) / (weenie.stack_size or 1)
    price = max(1, math.ceil(cost - 0.1)) if math.isfinite(cost) else 1
    stock = None if item.amount == m.UNLIMITED_STOCK else item.amount
    return Ware(item.guid, weenie.name, price, stock, weenie)


@frozen
class Sale(Value):
    """The part of a sale that went through, and what the vendor turned down."""

    pyreals: int
    sold: tuple[Entity, ...]
    unsold: tuple[Entity, ...]
