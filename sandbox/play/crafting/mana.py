"""The mana of items, which burns while they are worn, and the stones that move it."""

import math

from portalspace.net import messages as m
from portalspace.net.names import ChatType, ErrorCode, PropertyInt
from portalspace.sandbox.model import descriptions
from portalspace.sandbox.model.things import Player, Thing
from portalspace.sandbox.play import belongings
from portalspace.sandbox.play.handlers import Refused, handles
from portalspace.sandbox.schedule import Routine

_HEARTBEAT = 5.0
_WARNING_TIME = 120.0
_EFFICIENCY = 0.5


def burn(player: Player) -> None:
    """Call it whenever a worn item may have gained mana."""
    if not player.visit.burning.running:
        player.visit.burning = player.tasks.start(_burn(player))


def _burning(player: Player) -> list[Thing]:
    return [item for item in player.equipment if item.charge and item.template.mana_rate]


def _burn(player: Player) -> Routine:
    while _burning(player):
        yield _HEARTBEAT
        for item in _burning(player):
            before, rate = item.charge, item.template.mana_rate
            item.charge = max(before - rate * _HEARTBEAT, 0)
            if not item.charge:
                player.inform(f"Your {item.name} is out of Mana.", ChatType.MAGIC)
            elif item.charge <= rate * _WARNING_TIME < before:
                player.inform(f"Your {item.name} is low on Mana.", ChatType.MAGIC)


@handles(m.QueryItemMana)
def _query(player: Player, request: m.QueryItemMana) -> None:
    if item := player.find(request.guid):
        most = item.template.mana
        player.send(m.QueryItemManaResponse(item.guid, most and item.charge / most, bool(most)))


def use_stone(player: Player, stone: Thing, target: Thing) -> None:
    if target.root is not player:
        raise Refused(code=ErrorCode.YOU_DO_NOT_OWN_THAT_ITEM)
    if not stone.charge:
        _drain(player, stone, target)
    elif target is not player and not target.template.mana:
        raise Refused(code=ErrorCode.ACTION_CANCELLED)
    elif needy := list(filter(_need, player.equipment if target is player else [target])):
        _recharge(player, stone, needy)
    elif target is player:
        player.inform("You have no items equipped that need mana.")
        raise Refused(code=ErrorCode.ACTION_CANCELLED)
    else:
        player.inform(f"The {target.name} is already full of mana.")


def _need(item: Thing) -> int:
    return math.ceil(item.template.mana - item.charge)


def _drain(player: Player, stone: Thing, item: Thing) -> None:
    if not item.charge:
        raise Refused(code=ErrorCode.ITEM_DOESNT_HAVE_ENOUGH_MANA)
    belongings.consume(player, item, 1)
    stone.charge = math.ceil(item.charge * _EFFICIENCY)
    player.inform(f"The Mana Stone drains {stone.charge:,} points of mana out of {item.name}.")
    player.send(descriptions.public_int(stone, PropertyInt.UI_EFFECTS, 1))


def _recharge(player: Player, stone: Thing, items: list[Thing]) -> None:
    """The items share the mana evenly, and what they do not need is lost."""
    given = 0
    for served, item in enumerate(sorted(items, key=_need)):
        share = min(_need(item), int(stone.charge - given) // (len(items) - served))
        item.charge = min(item.charge + share, item.template.mana)
        given += share
    names = ", ".join(item.name for item in items)
    player.inform(f"The Mana Stone gives {given:,} points of mana to {names}.")
    stone.charge = 0
    if stone.template.uses:
        belongings.consume(player, stone, 1)
    else:
        player.send(descriptions.public_int(stone, PropertyInt.UI_EFFECTS, 0))
    burn(player)
