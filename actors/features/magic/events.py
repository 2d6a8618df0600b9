"""Changes to the spell book and the enchantments."""

import attrs

from portalspace.actors.events.base import Event
from portalspace.actors.features.magic.state import Enchantment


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
