"""Gifts. Players take them if they allow it, townsfolk take anything, and collectors choose."""

from portalspace.net import messages as m
from portalspace.net.names import CharacterOption, ErrorCode, TextErrorCode
from portalspace.sandbox.model import descriptions
from portalspace.sandbox.model.templates import Role
from portalspace.sandbox.model.things import Creature, Player, Thing
from portalspace.sandbox.play import belongings, chat, quests
from portalspace.sandbox.play.approach import approach
from portalspace.sandbox.play.handlers import Refused, handles, require_idle, save_failed
from portalspace.sandbox.play.inventory import items
from portalspace.sandbox.schedule import Routine


@handles(m.GiveObjectRequest, save_failed)
def _give(player: Player, request: m.GiveObjectRequest) -> Routine:
    require_idle(player)
    taker = player.visit.known.get(request.target_guid)
    if not isinstance(taker, Creature):
        raise Refused("Nobody is there to take it.")
    _offered(player, request)
    if not (yield from approach(player, taker)):
        raise Refused(code=ErrorCode.ACTION_CANCELLED)
    item = _offered(player, request)
    # An NPC that wants one sort of thing takes one, however many are offered.
    reply = quests.reply_to(player, taker, item)
    amount = 1 if reply else request.amount
    what = quests.counted(item, amount)
    if isinstance(taker, Player):
        _check_welcome(player, taker, item, what)
    elif reply and not reply.keeps:
        player.inform(f"You allow {taker.name} to examine your {item.name}.")
        quests.play(player, taker, reply)
        raise Refused(code=ErrorCode.TRADE_AI_REFUSE_EMOTE)
    elif not reply and taker.role is not Role.TOWNSFOLK:
        raise Refused(m.WeenieErrorWithString(ErrorCode.TRADE_AI_DOESNT_WANT, taker.name))

    gift = _hand_over(player, item, amount)
    if isinstance(taker, Player):
        belongings.receive(taker, gift)
    if gift is item:
        player.send(descriptions.contain(item, taker))
    player.inform(f"You give {taker.name} {what}.")
    if isinstance(taker, Player):
        if gift is item:
            player.send(descriptions.delete(item))
        taker.inform(f"{player.name} gives you {what}.")
    elif reply:
        quests.play(player, taker, reply)
    else:
        chat.tell(taker, player, "Thank you kindly.")
    belongings.sound(taker, belongings.Noise.RECEIVE)


def _offered(player: Player, request: m.GiveObjectRequest) -> Thing:
    item = items.carried(player, request.guid)
    if not 0 < request.amount <= item.amount:
        raise Refused("You cannot give that many.")
    belongings.require_free(player, item, to_leave=True)
    return item


def _check_welcome(giver: Player, taker: Player, item: Thing, what: str) -> None:
    willing = taker.has_option(CharacterOption.LET_OTHER_PLAYERS_GIVE_YOU_ITEMS)
    if taker.busy or not willing:
        taker.inform(f"{giver.name} offers {what}, which you do not take.")
        codes = TextErrorCode
        code = (
            codes.X_IS_TOO_BUSY_TO_ACCEPT_GIFTS
            if willing
            else codes.X_IS_NOT_ACCEPTING_GIFTS_RIGHT_NOW
        )
        raise Refused(m.WeenieErrorWithString(code, taker.name))
    if not belongings.can_take(taker, [item]):
        raise Refused


def _hand_over(player: Player, item: Thing, amount: int) -> Thing:
    if amount < item.amount:
        gift = belongings.split_off(item, amount)
        belongings.report_stack(player, item)
    else:
        gift, was_packed = item, not item.slot
        belongings.release(item)
        if was_packed:
            player.send(m.InventoryRemoveObject(item.guid))
    belongings.report_load(player, item)
    return gift
