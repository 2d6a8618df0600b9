"""How the character fights: in melee, with missiles or by magic."""

import contextlib

import attrs
from attrs.validators import in_

from portalspace import (
    ActionRefused,
    ActionTimedOut,
    Client,
    Entity,
    OutOfAmmunition,
    OutOfRange,
    SpellFizzled,
    SpellResisted,
)
from portalspace.kit.parts import common

HEIGHTS = "high", "medium", "low"

# The game's bits for the places where things are held.
_MELEE, _SHIELD, _MISSILE, _AMMUNITION, _TWO_HANDED = (1 << bit for bit in (20, 21, 22, 23, 25))
_WEAPON = _MELEE | _MISSILE | _TWO_HANDED

_LONGEST_DUEL = 120.0
_CLOSE_RANGE = 3.0


@attrs.define(kw_only=True)
class Tactics:
    """With a `spell` it fights by magic. Otherwise it takes the `weapon` of that name, or else the
    weapon and the shield that were held at the start, and any ammunition that fits.
    """

    weapon: str | None = None
    spell: int | str | None = None
    power: float = attrs.field(default=0.5, validator=common.FRACTION)
    height: str = attrs.field(default="medium", validator=in_(HEIGHTS))
    foe_guid: int | None = attrs.field(default=None, init=False)
    """The latest foe, with which an interrupted fight goes on."""
    _usual: dict[int, int] = attrs.field(factory=dict, init=False)
    """The GUID that was first seen in the weapon's slot, and in the shield's."""

    def prepare(self, client: Client) -> None:
        if self.spell is not None:
            common.spell_number(client, self.spell)
        for slot in _WEAPON, _SHIELD:
            if held := _held(client, slot):
                self._usual.setdefault(slot, held.guid)

    async def fight(self, client: Client, foe: Entity) -> None:
        """Returns when the foe is dead."""
        self.foe_guid = foe.guid
        if self.spell is not None:
            if self.weapon:
                await _hold(client, self._choose_weapon(client))
            await _duel(client, self.spell, foe)
            return
        weapon = self._choose_weapon(client)
        await _hold(client, weapon)
        if weapon and weapon.description.ammo_type:
            await _hold(client, _ammunition_for(client, weapon))
        elif weapon and weapon.guid == self._usual.get(_WEAPON):
            await _hold(client, self._usual_item(client, _SHIELD), "shield")
        await client.kill(foe, power=self.power, height=self.height)

    def _usual_item(self, client: Client, slot: int) -> Entity | None:
        return next(iter(client.carried(where=lambda it: it.guid == self._usual.get(slot))), None)

    def _choose_weapon(self, client: Client) -> Entity | None:
        """None is for bare hands."""
        if self.weapon:
            if not (named := client.carried(self.weapon)):
                raise ActionRefused(f"The character has no {self.weapon}.")
            return named[-1]  # What is held is listed last.
        if weapon := _held(client, _WEAPON) or self._usual_item(client, _WEAPON):
            return weapon
        packed = client.carried(where=lambda it: (it.description.valid_locations or 0) & _WEAPON)
        return min(packed, key=lambda it: (it.description.ammo_type or 0, it.guid), default=None)


def _held(client: Client, slot: int) -> Entity | None:
    held = (it for it in client.equipment if (it.description.wielded_location or 0) & slot)
    return next(held, None)


async def _hold(client: Client, item: Entity | None, slot: str | None = None) -> None:
    if item and not item.wielder_guid:
        await client.equip(item, slot)


def _ammunition_for(client: Client, launcher: Entity) -> Entity:
    for item in reversed(client.carried()):
        about = item.description
        fits = about.ammo_type == launcher.description.ammo_type
        if fits and (about.valid_locations or 0) & _AMMUNITION:
            return item
    raise OutOfAmmunition(f"The character has no ammunition for {launcher.name}.")


async def _duel(client: Client, spell: int | str, foe: Entity) -> None:
    due = client.now + _LONGEST_DUEL
    while foe.guid in client.entities and foe.guid not in client.character.fallen:
        if client.now > due:
            raise ActionTimedOut(f"{foe.name} has outlived {_LONGEST_DUEL:g} s of spells")
        if not client.can_see(foe):
            await client.go_to(foe, within=_CLOSE_RANGE)
        try:
            with contextlib.suppress(SpellFizzled, SpellResisted):
                await common.cast(client, spell, foe)
        except OutOfRange:
            await client.go_to(foe, within=client.distance_to(foe) / 2)
