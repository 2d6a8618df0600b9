"""Secure trade."""

from portalspace.actors.character.ledger import Ledger, reads
from portalspace.actors.character.state.commerce import Trade
from portalspace.actors.events.items import TradeChanged, TradeCompleted
from portalspace.net import messages as m
from portalspace.net.names import ErrorCode

OFFER_LIMIT = 1_024
_OWN_SIDE = 1


def _set(ledger: Ledger, trade: Trade | None) -> None:
    if trade != ledger.state.trade:
        ledger.update(trade=trade)
        ledger.tell(TradeChanged(trade))


@reads(m.RegisterTrade)
def _opened(ledger: Ledger, message: m.RegisterTrade) -> None:
    began_it = message.initiator_guid == ledger.world.player_guid
    _set(ledger, Trade(message.partner_guid if began_it else message.initiator_guid))


@reads(m.CloseTrade)
def _closed(ledger: Ledger, message: m.CloseTrade) -> None:
    _set(ledger, None)


@reads(m.AddToTrade, m.RemoveFromTrade)
def _offer_changed(ledger: Ledger, message: m.AddToTrade | m.RemoveFromTrade) -> None:
    if trade := ledger.state.trade:
        own = message.side == _OWN_SIDE
        offer = tuple(
            guid for guid in (trade.mine if own else trade.theirs) if guid != message.guid
        )
        if isinstance(message, m.AddToTrade):
            offer = (*offer, message.guid)[:OFFER_LIMIT]
        mine, theirs = (offer, trade.theirs) if own else (trade.mine, offer)
        _set(ledger, Trade(trade.partner_guid, mine, theirs))


@reads(m.AcceptTrade, m.DeclineTrade)
def _answered(ledger: Ledger, message: m.AcceptTrade | m.DeclineTrade) -> None:
    if trade := ledger.state.trade:
        accepts = isinstance(message, m.AcceptTrade)
        if message.guid == trade.partner_guid:
            _set(ledger, trade._replace(partner_accepted=accepts))
        else:
            _set(ledger, trade._replace(accepted=accepts))


@reads(m.ResetTrade, m.ClearTradeAcceptance)
def _emptied(ledger: Ledger, message: m.ResetTrade | m.ClearTradeAcceptance) -> None:
    """ACE drops the offers too when it clears the acceptances."""
    if trade := ledger.state.trade:
        _set(ledger, Trade(trade.partner_guid))


@reads(m.WeenieError)
def _completed(ledger: Ledger, message: m.WeenieError) -> None:
    if message.error == ErrorCode.TRADE_COMPLETE and ledger.state.trade:
        ledger.tell(TradeCompleted(ledger.state.trade))
