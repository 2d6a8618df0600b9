"""The player's house."""

from portalspace.net.messages.base import GameAction, GameEvent
from portalspace.net.messages.codec.fields import (
    I32,
    U32,
    Bool,
    Place,
    Record,
    Str,
    record,
)


@record
class HouseQuery(GameAction):
    subtype = 0x021E


@record
class HouseStatus(GameEvent):
    """The answer for a player who has no house."""

    subtype = 0x0226
    error: U32 = 2


@record(kw_only=True)
class HousePayment(Record):
    due: I32
    paid: I32 = 0
    wcid: U32
    name: Str
    plural_name: Str


@record(kw_only=True)
class HouseData(GameEvent):
    subtype = 0x0225
    buy_time: U32 = 0
    rent_time: U32 = 0
    house_type: U32
    maintenance_free: Bool = False
    price: tuple[HousePayment, ...] = ()
    rent: tuple[HousePayment, ...] = ()
    position: Place
