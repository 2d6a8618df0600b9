"""Changes to the character's own figures and magic."""

import attrs

from portalspace.actors.character.state.enchantments import Enchantment
from portalspace.actors.events.base import Event


@attrs.frozen
class VitalChanged(Event):
    """The level or the maximum of "health", "stamina" or "mana"."""

    vital: str
    current: int
    maximum: int


@attrs.frozen
class SheetChanged(Event):
    """The attribute, vital or skill of that `name` was raised. At login, `name` is None."""

    name: str | None


@attrs.frozen
class SpellLearned(Event):
    spell: int


@attrs.frozen
class SpellForgotten(Event):
    spell: int


@attrs.frozen
class EnchantmentAdded(Event):
    """A new enchantment, or a refreshed one."""

    enchantment: Enchantment


@attrs.frozen
class EnchantmentRemoved(Event):
    """It ran out, was dispelled or was lost on death."""

    enchantment: Enchantment
