"""What death costs a player, where the rules are harsh.

ACE spares the coins of a character below level 6, and its items below level 11. Nobody is spared
here, so that a bot's way back to its corpse can be tested with a new character.
"""

from portalspace.net import messages as m
from portalspace.net.names import ChatType
from portalspace.sandbox.model import descriptions
from portalspace.sandbox.model.catalogue import PYREAL
from portalspace.sandbox.model.templates import Role
from portalspace.sandbox.model.things import Player, Thing
from portalspace.sandbox.play import belongings

_VITAE_LOSS, _LEAST_VITAE, _FULL_VITAE = 5, 60, 100
_LEVELS_PER_ITEM = 20


def inflict_vitae(player: Player) -> None:
    player.vitae, player.vitae_worked_off = max(player.vitae - _VITAE_LOSS, _LEAST_VITAE), 0
    player.send(m.MagicUpdateEnchantment(descriptions.vitae(player)))


def work_off_vitae(player: Player, experience: int) -> None:
    before = player.vitae
    player.vitae_worked_off += experience
    while player.vitae < _FULL_VITAE and player.vitae_worked_off >= (cost := _cost(player)):
        player.vitae, player.vitae_worked_off = player.vitae + 1, player.vitae_worked_off - cost
    if player.vitae > before:
        player.inform("Your vitae grows back.", ChatType.MAGIC)
        player.send(m.MagicUpdateEnchantment(descriptions.vitae(player)))
        if player.vitae == _FULL_VITAE:
            player.send(m.MagicRemoveEnchantment(descriptions.VITAE_SPELL, 0))


def _cost(player: Player) -> int:
    """The experience that wins back one per cent."""
    return int((2.5 * player.level**2.5 + 20) * (player.vitae / 100) ** 5 + 0.5)


def drop_belongings(player: Player, corpse: Thing) -> None:
    """Half the coins and the dearest of the packed items. Of a stack, only one is lost."""
    coins = player.coins // 2
    belongings.pay(player, coins)
    for stack in player.realm.make_stacks(PYREAL, coins):
        corpse.put(stack)
    lost = [f"{coins:,} Pyreals"] if coins else []

    loose = (item for item in player.everything() if not (item.slot or item.attuned))
    items = [item for item in loose if item.role is not Role.PACK and item.template is not PYREAL]
    items.sort(key=lambda item: (-item.template.value, item.guid))
    for item in items[: 1 + player.level // _LEVELS_PER_ITEM]:
        dropped = item if item.amount == 1 else player.realm.make(item.template)
        belongings.consume(player, item, 1)
        corpse.put(dropped)
        lost.append(f"your {item.name}")
    if lost:
        player.inform(f"You've lost {', and '.join(lost)}!")
