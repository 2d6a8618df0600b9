"""Opening, filling, accepting and closing a secure trade."""

from collections import Counter
from collections.abc import Iterable, Mapping

import attrs

from portalspace.actors.character.arguments import to_guids, to_target
from portalspace.actors.character.claims import Answers
from portalspace.actors.character.context import Context, Waits
from portalspace.actors.character.procedure import Procedure
from portalspace.actors.entity import Entity, Kind
from portalspace.actors.errors import ActionRefused
from portalspace.actors.features.chat.events import Notice
from portalspace.actors.features.hands import HANDS, HandAction, carried
from portalspace.actors.features.inventory.events import ItemReceived
from portalspace.actors.features.reaching import reach
from portalspace.actors.features.reasons import bars_olthoi, complaint, refusal, refused_by
from portalspace.actors.features.trade.events import TradeChanged, TradeCompleted
from portalspace.actors.features.trade.state import Trade
from portalspace.classes import frozen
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


@frozen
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

        def objection() -> Notice | None:
            return complaint(me) or next(filter(bars_olthoi, me.replies(Notice)), None)

        def exchange() -> Waits[None]:
            message = m.OpenTradeNegotiations(partner.guid)
            yield from me.exchange(message, lambda: has_opened() or objection())
            if not has_opened() and (notice := objection()):
                raise refused_by(notice)

        if not is_open():
            yield from reach(me, partner, exchange)


@frozen
class Offer(HandAction[None]):
    item: Target = attrs.field(converter=to_target)

    def do(self, me: Context) -> Waits[None]:
        item = carried(me, self.item)
        yield from me.ask(m.AddToTradeRequest(item.guid, len(_trade(me).mine)))
        if not any(each.guid == item.guid for each in me.replies(m.AddToTrade)):
            code = next((each.error for each in me.replies(m.TradeFailure)), 0)
            raise refusal(me, f"{item.name} cannot be traded.", code)


_Goods = tuple[tuple[str, int], ...]


def _to_goods(goods: Mapping[str, int] | _Goods | None) -> _Goods | None:
    if goods is None:
        return None
    pairs = tuple(goods.items() if isinstance(goods, Mapping) else goods)
    for name, amount in pairs:
        if not (isinstance(name, str) and isinstance(amount, int) and amount > 0):
            raise ValueError(
                f"expect gives a name and an amount from 1 up, not {name!r}: {amount!r}"
            )
    return pairs


def _totals(goods: Iterable[tuple[str, int]]) -> Counter[str]:
    totals: Counter[str] = Counter()
    for name, amount in goods:
        totals[name.strip().casefold()] += amount
    return totals


def _check_goods(me: Context, guids: tuple[int, ...], expected: _Goods) -> Waits[None]:
    if not (yield from me.expect(lambda: all(guid in me.world.entities for guid in guids))):
        raise ActionRefused("The server has not described all that the partner offers.")
    goods = [(item.name, item.stack_size) for item in (me.world.entities[guid] for guid in guids)]
    if _totals(goods) != _totals(expected):
        listed = ", ".join(f"{amount} {name}" for name, amount in goods)
        raise ActionRefused(f"The partner offers {listed or 'nothing'}, which is not as expected.")


@frozen
class AcceptTrade(Procedure[list[Entity]]):
    """`theirs` is the partner's offer as the bot saw it, so that no other is accepted.

    With `expect`, that offer must also come to exactly these amounts, by name.
    """

    claims = (TRADE,)
    deadline = 60.0
    theirs: tuple[int, ...] = attrs.field(converter=to_guids)
    expect: _Goods | None = attrs.field(default=None, converter=_to_goods)

    def run(self, me: Context) -> Waits[list[Entity]]:
        if self.expect is not None:
            yield from _check_goods(me, _trade(me).theirs, self.expect)
        if set(_trade(me).theirs) != set(self.theirs):
            raise ActionRefused("The partner has changed the offer, or never made that one.")

        def decline() -> None:
            me.requests.send(m.DeclineTradeRequest())

        def is_over() -> object:
            trade = me.state.trade
            changed = trade is None or set(trade.theirs) != set(self.theirs) or not trade.accepted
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


@frozen
class DeclineTrade(Procedure[None]):
    def run(self, me: Context) -> Waits[None]:
        _trade(me)
        yield from me.ask(m.DeclineTradeRequest())
        if not me.replies(m.DeclineTrade) or me.heard(TradeCompleted):
            raise ActionRefused("The trade had already closed or gone ahead.")


@frozen
class ResetTrade(Procedure[None]):
    def run(self, me: Context) -> Waits[None]:
        _trade(me)
        yield from me.ask(m.ResetTradeRequest())
        if not me.replies(m.ResetTrade) or me.heard(TradeCompleted):
            raise ActionRefused("The trade had already closed or gone ahead.")


@frozen
class CloseTrade(Procedure[None]):
    def run(self, me: Context) -> Waits[None]:
        if me.state.trade is not None:
            yield from me.ask(m.CloseTradeNegotiations())
            if me.state.trade is not None and not me.heard(m.CloseTrade):
                raise ActionRefused("The items are already changing hands.")
