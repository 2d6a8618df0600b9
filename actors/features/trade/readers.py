"""Follows both sides of a secure trade."""

import attrs

from portalspace.actors.character.tracker import Tracker, on_route
from portalspace.actors.features.trade.events import TradeChanged, TradeCompleted, TradeOpened
from portalspace.actors.features.trade.state import Trade
from portalspace.net import messages as m
from portalspace.net.names import ErrorCode

reads = on_route("inventory")

OFFER_LIMIT = 1_024
_OWN_SIDE = 1


def _set(tracker: Tracker, trade: Trade | None) -> None:
    if trade != tracker.state.trade:
        tracker.update(trade=trade)
        tracker.tell(TradeChanged(trade))


@reads(m.RegisterTrade)
def _opened(tracker: Tracker, message: m.RegisterTrade) -> None:
    began_it = message.initiator_guid == tracker.world.player_guid
    _set(tracker, Trade(message.partner_guid if began_it else message.initiator_guid))
    if not began_it:
        tracker.tell(TradeOpened(message.initiator_guid))


@reads(m.CloseTrade)
def _closed(tracker: Tracker, message: m.CloseTrade) -> None:
    _set(tracker, None)


@reads(m.AddToTrade, m.RemoveFromTrade)
def _offer_changed(tracker: Tracker, message: m.AddToTrade | m.RemoveFromTrade) -> None:
    if trade := tracker.state.trade:
        own = message.side == _OWN_SIDE
        offer = tuple(
            guid for guid in (trade.mine if own else trade.theirs) if guid != message.guid
        )
        if isinstance(message, m.AddToTrade):
            offer = (*offer, message.guid)[:OFFER_LIMIT]
        mine, theirs = (offer, trade.theirs) if own else (trade.mine, offer)
        _set(tracker, Trade(trade.partner_guid, mine, theirs))


@reads(m.TradeFailure)
def _offer_refused(tracker: Tracker, message: m.TradeFailure) -> None:
    """ACE has withdrawn both acceptances all the same, and does not say so."""
    if trade := tracker.state.trade:
        _set(tracker, Trade(trade.partner_guid, trade.mine, trade.theirs))


@reads(m.AcceptTrade, m.DeclineTrade)
def _answered(tracker: Tracker, message: m.AcceptTrade | m.DeclineTrade) -> None:
    if trade := tracker.state.trade:
        accepts = isinstance(message, m.AcceptTrade)
        if message.guid == trade.partner_guid:
            _set(tracker, attrs.evolve(trade, partner_accepted=accepts))
        else:
            _set(tracker, attrs.evolve(trade, accepted=accepts))


@reads(m.ResetTrade, m.ClearTradeAcceptance)
def _emptied(tracker: Tracker, message: m.ResetTrade | m.ClearTradeAcceptance) -> None:
    """ACE drops the offers too when it clears the acceptances."""
    if trade := tracker.state.trade:
        _set(tracker, Trade(trade.partner_guid))


@reads(m.WeenieError)
def _completed(tracker: Tracker, message: m.WeenieError) -> None:
    if message.error == ErrorCode.TRADE_COMPLETE and tracker.state.trade:
        tracker.tell(TradeCompleted(tracker.state.trade))
