"""Entering the world, and the small requests that any client makes once there."""

from portalspace.net import messages as m
from portalspace.net.names import ErrorCode
from portalspace.sandbox.model import descriptions, land, sheet
from portalspace.sandbox.model.stamps import Stamps
from portalspace.sandbox.model.things import SOLID, Player
from portalspace.sandbox.play import (
    allegiance,
    belongings,
    chat,
    creatures,
    departure,
    friends,
    harm,
    magic,
    motions,
    squelches,
    travel,
    vitals,
)
from portalspace.sandbox.play.crafting import mana
from portalspace.sandbox.play.handlers import handles
from portalspace.world.motion.commands import NON_COMBAT


def enter(player: Player) -> None:
    realm = player.realm
    player.entered_at = realm.now
    player.instance = player.instance + 1 & 0xFFFF
    player.stamps, player.stance = Stamps(), NON_COMBAT
    player.motion = motions.standing(player)
    if not player.health:
        player.position = player.home
        player.health, player.stamina, player.mana = harm.vitals_after_death(player)
    magic.resume_enchantments(player)
    travel.enter_portal_space(player)
    realm.online[player.name.lower()] = player

    player.send(sheet.describe(player), m.CharacterTitle(), friends.whole_list(player))
    if player.squelched:
        squelches.report(player)
    player.send(m.PlayerCreate(player.guid))
    # The player's own description comes first, and already has it on the land.
    player.placed = True
    player.send(descriptions.create(player))
    for item in (*player.packed, *player.equipment):
        belongings.describe(player, item)
    player.send(m.WeenieError(ErrorCode.TURBINE_CHAT_IS_ENABLED))
    for option in chat.ROOMS.values():
        if player.has_option(option):
            chat.announce_room(player, option)
    land.place(player, player.position)
    player.inform(f"Welcome to {realm.settings.name}. For its commands, type @acehelp.")
    friends.announce(player)
    allegiance.announce(player)
    vitals.recover(player)
    mana.burn(player)


@handles(m.LoginComplete)
def _arrive(player: Player, request: m.LoginComplete) -> None:
    """The teleport ends only once the landblock has loaded too."""
    visit = player.visit
    visit.arrival.cancel()
    if (wait := visit.loaded_at - player.realm.now) > 0:
        visit.arrival = player.tasks.after(wait, _appear, player)
    else:
        _appear(player)


def _appear(player: Player) -> None:
    player.state, player.visit.in_portal_space = SOLID, False
    player.broadcast(descriptions.state(player))
    creatures.alert(player)


@handles(m.CharacterLogOffRequest)
def _log_off(player: Player, request: m.CharacterLogOffRequest) -> None:
    departure.log_off(player)


@handles(m.PingRequest)
def _ping(player: Player, request: m.PingRequest) -> None:
    player.send(m.PingResponse())


@handles(m.ForceObjectDescSend)
def _resend_looks(player: Player, request: m.ForceObjectDescSend) -> None:
    if thing := belongings.find_anywhere(player, request.guid):
        player.send(descriptions.looks(thing))


@handles(m.QueryAge)
def _age(player: Player, request: m.QueryAge) -> None:
    """ACE counts every visit, and the sandbox only this one."""
    player.send(m.QueryAgeResponse("", f"{int(player.realm.now - player.entered_at)}s"))
