"""Opening, filling, accepting and closing a secure trade."""

import attrs

from portalspace.actors.character.procedure import Context, Procedure, Steps
from portalspace.actors.entity import Entity, Kind
from portalspace.actors.errors import ActionRefused
from portalspace.actors.features.hands import HandAction, carried, reach
from portalspace.actors.features.inventory.events import ItemReceived
from portalspace.actors.features.reasons import complaint, refusal
from portalspace.actors.features.trade.events import TradeCompleted
from portalspace.actors.features.trade.state import Trade
from portalspace.net import messages as m
from portalspace.world.motion.orders import Target


def _trade(me: Context) -> Trade:
    if me.state.trade is None:
        raise ActionRefused("No trade is open.")
    return me.state.trade


@attrs.frozen
class OpenTrade(HandAction):
    partner: Target

    def do(self, me: Context) -> Steps[None]:
        partner = me.entity(self.partner)
        if partner.kind is not Kind.PLAYER or partner.guid == me.guid:
            raise ActionRefused("Only another player can be traded with.")

        def is_open() -> bool:
            return me.state.trade is not None and me.state.trade.partner_guid == partner.guid

        def exchange() -> Steps[None]:
            message = m.OpenTradeNegotiations(partner.guid)
            yield from me.exchange(message, lambda: is_open() or complaint(me))
            if not is_open():
                raise refusal(me, "")

        if not is_open():
            yield from reach(me, partner, exchange)


@attrs.frozen
class Offer(HandAction):
    item: Target

    def do(self, me: Context) -> Steps[None]:
        item = carried(me, self.item)
        yield from me.ask(m.AddToTradeRequest(item.guid, len(_trade(me).mine)))
        if item.guid not in _trade(me).mine:
            raise refusal(me, f"{item.name} cannot be traded.")


@attrs.frozen
class AcceptTrade(Procedure):
    """`theirs` is the partner's offer as the bot saw it, so that no other is accepted."""

    deadline = 60.0
    theirs: tuple[int, ...]

    def steps(self, me: Context) -> Steps[list[Entity]]:
        if _trade(me).theirs != self.theirs:
            raise ActionRefused("The partner has changed the offer.")
        me.undo = lambda: me.runner.transmit(m.DeclineTradeRequest())
        yield from me.ask(m.AcceptTradeRequest(partner_guid=_trade(me).partner_guid))
        yield from me.until(lambda: me.heard(TradeCompleted) or self._has_fallen_through(me))
        if not me.heard(TradeCompleted):
            if me.state.trade is not None and me.state.trade.accepted:
                me.undo()
            raise refusal(me, "The trade was changed, declined or closed.")
        me.undo = None
        theirs = me.heard(TradeCompleted)[0].trade.theirs

        def gained() -> list[Entity]:
            return [
                item
                for item in (event.item for event in me.heard(ItemReceived))
                if item.guid in theirs
            ]

        yield from me.expect(lambda: len(gained()) >= len(theirs))
        return gained()

    def _has_fallen_through(self, me: Context) -> bool:
        trade = me.state.trade
        changed = trade is None or trade.theirs != self.theirs or not trade.accepted
        return changed or bool(me.heard(m.DeclineTrade))


@attrs.frozen
class CloseTrade(Procedure):
    def steps(self, me: Context) -> Steps[None]:
        if me.state.trade is not None:
            yield from me.ask(m.CloseTradeNegotiations())
        if me.state.trade is not None:
            raise ActionRefused("The items are already changing hands.")
