"""Keeping health, stamina and mana up."""

import contextlib
from functools import partial

import attrs
from attrs.validators import in_

from portalspace import (
    ActionRefused,
    ActionTimedOut,
    CharacterDead,
    Client,
    Entity,
    SkillCheckFailed,
    SpellFizzled,
    TooBusy,
)
from portalspace.kit.arbiter import Chore, Part
from portalspace.kit.object_classes import ObjectClass
from portalspace.kit.parts import common

VITALS = "health", "stamina", "mana"

_LONGEST_REST = 120.0


def _level(client: Client, vital: str) -> float:
    return float(getattr(client.character, vital).fraction)


@attrs.define
class Healing(Part):
    """Restores a vital with the first of the `items` that is carried, or else the `spells`.

    The items are kits, potions or food. Without any, health is restored by any healing kit.
    """

    vital: str = attrs.field(default="health", validator=in_(VITALS))
    below: float = attrs.field(default=0.6, validator=common.FRACTION, kw_only=True)
    items: tuple[str, ...] = attrs.field(default=(), converter=common.to_names, kw_only=True)
    spells: tuple[int | str, ...] = attrs.field(
        default=(), converter=common.to_spells, kw_only=True
    )

    def prepare(self, client: Client) -> None:
        for spell in self.spells:
            common.spell_number(client, spell)

    def chore(self, client: Client) -> Chore | None:
        level = _level(client, self.vital)
        if level >= self.below or not (remedies := [*self._carried(client), *self.spells]):
            return None
        why = f"it is at {level:.0%}"
        return Chore(f"restoring {self.vital}", why, partial(_try_each, client, remedies))

    def _carried(self, client: Client) -> list[Entity]:
        if self.items or self.vital != "health":
            return [item for name in self.items for item in client.carried(name)[:1]]
        return client.carried(where=lambda item: item.name.endswith("Healing Kit"))[:1]


async def _try_each(client: Client, remedies: list[Entity | int | str]) -> None:
    for remedy in remedies:
        try:
            if not isinstance(remedy, Entity):
                await common.cast(client, remedy)
            elif common.is_a(remedy, ObjectClass.HEALING_KIT):
                await client.use_on(remedy, client.player)
            else:
                await client.use(remedy)
            return
        except (CharacterDead, SkillCheckFailed, SpellFizzled, TooBusy):
            raise
        except ActionRefused:
            if remedy is remedies[-1]:
                raise


@attrs.define
class Resting(Part):
    """Stands still while a vital that fell `below` comes back by itself, `until` it is so full."""

    vital: str = attrs.field(default="health", validator=in_(VITALS))
    below: float = attrs.field(default=0.4, validator=common.FRACTION, kw_only=True)
    until: float = attrs.field(default=0.7, validator=common.FRACTION, kw_only=True)

    def chore(self, client: Client) -> Chore | None:
        if (level := _level(client, self.vital)) >= self.below:
            return None
        return Chore("resting", f"{self.vital} is at {level:.0%}", partial(self._rest, client))

    async def _rest(self, client: Client) -> None:
        enough = max(self.below, self.until)
        await client.set_combat_mode("peace")  # Vitals come back faster.
        with contextlib.suppress(ActionTimedOut):
            await client.wait_until(
                lambda: _level(client, self.vital) >= enough, timeout=_LONGEST_REST
            )
