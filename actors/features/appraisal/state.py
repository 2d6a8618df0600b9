"""What a close look at an object revealed."""

from typing import Any

import attrs

from portalspace.actors.features.properties.state import Properties, properties_in
from portalspace.actors.property_names import property_key
from portalspace.actors.values import Value
from portalspace.classes import frozen
from portalspace.net import messages as m

_ON_THE_ITEM = 0x8000_0000


@frozen
class Appraisal(Value):
    """Without `success` the character's skill fell short, and only the obvious is given.

    `spells` are those that the item casts, and `enchantments` those cast on it.
    """

    guid: int
    success: bool
    properties: Properties = attrs.field(hash=False)
    spells: tuple[int, ...]
    enchantments: tuple[int, ...]
    armor: m.ArmorProfile | None
    armor_levels: m.ArmorLevels | None
    weapon: m.WeaponProfile | None
    creature: m.CreatureProfile | None

    def by_id(self, table: str) -> dict[int, Any]:
        """The properties of one table, such as "int" or "string", by the game's own numbers."""
        keyed = ((property_key(name), value) for name, value in self.properties.items())
        return {number: value for (found, number), value in keyed if found == table}

    @classmethod
    def of(cls, answer: m.IdentifyObjectResponse) -> "Appraisal":
        return cls(
            answer.guid,
            answer.success,
            properties_in(answer),
            tuple(spell for spell in answer.spells if not spell & _ON_THE_ITEM),
            tuple(spell ^ _ON_THE_ITEM for spell in answer.spells if spell & _ON_THE_ITEM),
            answer.armor,
            answer.armor_levels,
            answer.weapon,
            answer.creature,
        )
