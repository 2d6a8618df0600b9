"""Secure trade."""

from portalspace.net import messages as m
from portalspace.net.names import CharacterOption, CombatMode, ErrorCode
from portalspace.sandbox.model import descriptions
from portalspace.sandbox.model.things import Offer, Player
from portalspace.sandbox.play import belongings
from portalspace.sandbox.play.approach import approach
from portalspace.sandbox.play.handlers import Refused, handles
from portalspace.sandbox.schedule import Routine

_OWN_SIDE, _PARTNERS_SIDE = 1, 2
_NORMAL_END, _ENTERED_COMBAT = 1, 2

Say = m.CommunicationTransientString


def _sides(player: Player) -> list[tuple[Player, Offer]]:
    """The player and its partner, each with its offer; nothing if there is no trade."""
    own = player.visit.offer
    theirs = own and own.partner.visit.offer
    return [(player, own), (own.partner, theirs)] if own and theirs else []


def close(player: Player, reason: int = _NORMAL_END) -> None:
    for trader, _ in _sides(player):
        trader.visit.offer = None
        trader.send(m.CloseTrade(reason), m.WeenieError(ErrorCode.TRADE_CLOSED))


def break_off_for_combat(player: Player) -> None:
    for trader, _ in _sides(player):
        trader.send(m.WeenieError(ErrorCode.TRADE_NON_COMBAT_MODE))
    close(player, _ENTERED_COMBAT)


@handles(m.OpenTradeNegotiations)
def _open(player: Player, request: m.OpenTradeNegotiations) -> Routine:
    partner = player.realm.things.get(request.partner_guid)
    if not isinstance(partner, Player) or partner is player:
        return
    _check_free(player, partner)
    if not (yield from approach(player, partner)):
        raise Refused(ErrorCode.TRADE_MAX_DISTANCE_EXCEEDED)
    _check_free(player, partner)
    player.visit.offer, partner.visit.offer = Offer(partner), Offer(player)
    player.send(m.RegisterTrade(player.guid, partner.guid))
    # ACE names the initiator twice to the partner.
    partner.send(m.RegisterTrade(player.guid, player.guid))


def _check_free(player: Player, partner: Player) -> None:
    visits = (player.visit, partner.visit)
    if partner.has_option(CharacterOption.IGNORE_ALL_TRADE_REQUESTS):
        raise Refused(ErrorCode.TRADE_IGNORING_REQUESTS)
    if any(visit.offer for visit in visits):
        raise Refused(ErrorCode.TRADE_ALREADY_TRADING)
    if any(visit.combat_mode is not CombatMode.NON_COMBAT for visit in visits):
        raise Refused(ErrorCode.TRADE_NON_COMBAT_MODE)


@handles(m.AddToTradeRequest)
def _add(player: Player, request: m.AddToTradeRequest) -> None:
    offer, item = player.visit.offer, player.find(request.guid)
    for _, each in _sides(player):
        each.accepted = False
    if offer is None or item is None:
        return
    if item.attuned:
        raise Refused(
            "That item cannot change hands.", m.TradeFailure(item.guid, ErrorCode.ATTUNED_ITEM)
        )
    if belongings.is_on_offer(player, item):
        raise Refused(m.TradeFailure(item.guid, ErrorCode.TRADE_ITEM_BEING_TRADED))
    offer.items.append(item)
    player.send(m.AddToTrade(item.guid, _OWN_SIDE))
    offer.partner.send(descriptions.create(item))
    # A moment later, so that it does not overtake the item's description.
    offer.partner.tasks.after(0.001, offer.partner.send, m.AddToTrade(item.guid, _PARTNERS_SIDE))


@handles(m.AcceptTradeRequest)
def _accept(player: Player, request: m.AcceptTradeRequest) -> None:
    if (offer := player.visit.offer) is None:
        return
    offer.accepted = True
    player.send(m.AcceptTrade(player.guid), Say("You have accepted the offer"))
    offer.partner.send(m.AcceptTrade(player.guid), Say(f"{player.name} has accepted the offer"))
    sides = _sides(player)
    if all(each.accepted for _, each in sides):
        if obstacle := _obstacle(sides):
            _clear(sides, Say(obstacle), m.ClearTradeAcceptance())
        else:
            _exchange(sides)


def _obstacle(sides: list[tuple[Player, Offer]]) -> str | None:
    for (trader, own), (_, theirs) in (sides, sides[::-1]):
        if trader.busy or any(item.root is not trader for item in own.items):
            return f"{trader.name} is in no state to complete the trade."
        if not belongings.can_take(trader, theirs.items, leaving=own.items):
            return f"{trader.name} has no room to complete the trade."
    return None


def _exchange(sides: list[tuple[Player, Offer]]) -> None:
    for trader, offer in sides:
        trader.send(Say("The items are being traded"))
        for item in offer.items:
            belongings.release(item)
            belongings.report_container(trader, item)
            belongings.report_load(trader, item)
            trader.send(descriptions.delete(item))
    for _, offer in sides:
        for item in offer.items:
            belongings.receive(offer.partner, item)
    _clear(sides, m.WeenieError(ErrorCode.TRADE_COMPLETE))
    for trader, _ in sides:
        trader.send(m.ResetTrade(trader.guid))


def _clear(sides: list[tuple[Player, Offer]], *messages: m.ServerMessage) -> None:
    for trader, offer in sides:
        offer.items, offer.accepted = [], False
        trader.send(*messages)


@handles(m.DeclineTradeRequest)
def _decline(player: Player, request: m.DeclineTradeRequest) -> None:
    if player.visit.offer:
        player.visit.offer.accepted = False
    for trader, _ in _sides(player):
        trader.send(m.DeclineTrade(player.guid), Say("Trade confirmation failed..."))


@handles(m.ResetTradeRequest)
def _reset(player: Player, request: m.ResetTradeRequest) -> None:
    _clear(_sides(player), m.ResetTrade(player.guid))


@handles(m.CloseTradeNegotiations)
def _close(player: Player, request: m.CloseTradeNegotiations) -> None:
    close(player)
