"""Opening, filling, accepting and closing a secure trade."""

import attrs

from portalspace.actors.character.arguments import to_guids, to_target
from portalspace.actors.character.claims import Answers
from portalspace.actors.character.context import Context, Waits
from portalspace.actors.character.procedure import Procedure
from portalspace.actors.entity import Entity, Kind
from portalspace.actors.errors import ActionRefused
from portalspace.actors.features.hands import HANDS, HandAction, carried
from portalspace.actors.features.inventory.events import ItemReceived
from portalspace.actors.features.reaching import reach
from portalspace.actors.features.reasons import complaint, refusal
from portalspace.actors.features.trade.events import TradeChanged, TradeCompleted
from portalspace.actors.features.trade.state import Trade
from portalspace.net import messages as m
from portalspace.net.names import ErrorCode
from portalspace.world.motion.orders import Target

TRADE = Answers(
    codes={ErrorCode.TRADE_COMPLETE, ErrorCode.TRADE_NON_COMBAT_MODE},
    phrases=("Trade confirmation failed", " to complete the trade"),
)
"""What a partner can bring about at any moment."""

_PROGRESS = Answers(phrases=("accepted the offer", "items are being traded"))
_EXCHANGE_TIME = 1.0


def _trade(me: Context) -> Trade:
    if me.state.trade is None:
        raise ActionRefused("No trade is open.")
    return me.state.trade


@attrs.frozen
class OpenTrade(HandAction[None]):
    claims = (HANDS, TRADE)
    partner: Target = attrs.field(converter=to_target)

    def do(self, me: Context) -> Waits[None]:
        partner = me.entity(self.partner)
        if partner.kind is not Kind.PLAYER or partner.guid == me.guid:
            raise ActionRefused("Only another player can be traded with.")

        def is_open() -> bool:
            return me.state.trade is not None and me.state.trade.partner_guid == partner.guid

        def has_opened() -> object:
            return is_open() or any(
                each.trade and each.trade.partner_guid == partner.guid
                for each in me.heard(TradeChanged)
            )

        def exchange() -> Waits[None]:
            message = m.OpenTradeNegotiations(partner.guid)
            yield from me.exchange(message, lambda: has_opened() or complaint(me))
            if not has_opened():
                raise refusal(me, "")

        if not is_open():
            yield from reach(me, partner, exchange)


@attrs.frozen
class Offer(HandAction[None]):
    item: Target = attrs.field(converter=to_target)

    def do(self, me: Context) -> Waits[None]:
        item = carried(me, self.item)
        yield from me.ask(m.AddToTradeRequest(item.guid, len(_trade(me).mine)))
        if not any(each.guid == item.guid for each in me.replies(m.AddToTrade)):
            code = next((each.error for each in me.replies(m.TradeFailure)), 0)
            raise refusal(me, f"{item.name} cannot be traded.", code)


@attrs.frozen
class AcceptTrade(Procedure[list[Entity]]):
    """`theirs` is the partner's offer as the bot saw it, so that no other is accepted."""

    claims = (TRADE,)
    deadline = 60.0
    theirs: tuple[int, ...] = attrs.field(converter=to_guids)

    def run(self, me: Context) -> Waits[list[Entity]]:
        if _trade(me).theirs != self.theirs:
            raise ActionRefused("The partner has changed the offer.")

        def decline() -> None:
            me.requests.send(m.DeclineTradeRequest())

        def is_over() -> object:
            trade = me.state.trade
            changed = trade is None or trade.theirs != self.theirs or not trade.accepted
            return changed or me.heard(TradeCompleted) or me.heard(m.DeclineTrade)

        me.undo = decline
        yield from me.ask(m.AcceptTradeRequest(partner_guid=_trade(me).partner_guid))
        yield from me.until(is_over)
        me.undo = None
        if not me.heard(TradeCompleted) and me.state.trade and me.state.trade.accepted:
            # The partner may accept before the server reads this, and then the trade goes ahead.
            decline()
            yield from me.expect(lambda: me.heard(TradeCompleted), _EXCHANGE_TIME)
        if not me.heard(TradeCompleted):
            raise refusal(me, "The trade was changed, declined or closed.")
        theirs = me.heard(TradeCompleted)[0].trade.theirs

        def gained() -> list[Entity]:
            return [event.item for event in me.heard(ItemReceived) if event.item.guid in theirs]

        me.result = gained
        yield from me.expect(lambda: len(gained()) >= len(theirs))
        return gained()


@attrs.frozen
class CloseTrade(Procedure[None]):
    def run(self, me: Context) -> Waits[None]:
        if me.state.trade is not None:
            yield from me.ask(m.CloseTradeNegotiations())
            if me.state.trade is not None and not me.heard(m.CloseTrade):
                raise ActionRefused("The items are already changing hands.")
