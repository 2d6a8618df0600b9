"""Secure trade between two players."""

from portalspace.net.messages.base import GameAction, GameEvent
from portalspace.net.messages.codec.fields import (
    F64,
    U32,
    Bool,
    Guid,
    record,
)


@record
class OpenTradeNegotiations(GameAction):
    subtype = 0x01F6
    partner_guid: Guid


@record
class RegisterTrade(GameEvent):
    subtype = 0x01FD
    initiator_guid: Guid
    partner_guid: Guid
    stamp: F64 = 0.0


@record
class OpenTrade(GameEvent):
    subtype = 0x01FE
    partner_guid: Guid


@record
class AddToTradeRequest(GameAction):
    subtype = 0x01F8
    guid: Guid
    slot: U32 = 0


@record
class AddToTrade(GameEvent):
    """`side` is 1 for the player's own offer and 2 for the partner's."""

    subtype = 0x0200
    guid: Guid
    side: U32
    slot: U32 = 0


@record
class RemoveFromTrade(GameEvent):
    subtype = 0x0201
    guid: Guid
    side: U32


@record(kw_only=True)
class AcceptTradeRequest(GameAction):
    """The client's view of the trade, which ACE reads and ignores."""

    subtype = 0x01FA
    partner_guid: Guid = 0
    stamp: F64 = 0.0
    status: U32 = 0
    initiator_guid: Guid = 0
    initiator_accepts: Bool = False
    partner_accepts: Bool = False


@record
class AcceptTrade(GameEvent):
    subtype = 0x0202
    guid: Guid


@record
class DeclineTradeRequest(GameAction):
    subtype = 0x01FB


@record
class DeclineTrade(GameEvent):
    subtype = 0x0203
    guid: Guid


@record
class ResetTradeRequest(GameAction):
    subtype = 0x0204


@record
class ResetTrade(GameEvent):
    subtype = 0x0205
    guid: Guid


@record
class TradeFailure(GameEvent):
    subtype = 0x0207
    guid: Guid
    error: U32 = 0


@record
class ClearTradeAcceptance(GameEvent):
    subtype = 0x0208


@record
class CloseTradeNegotiations(GameAction):
    subtype = 0x01F7


@record
class CloseTrade(GameEvent):
    """`reason` is 1 for a normal end, 2 for entering combat and 0x51 for cancelling."""

    subtype = 0x01FF
    reason: U32 = 1
