"""Changes to the spell book and the enchantments."""

from portalspace.actors.events.base import Event
from portalspace.actors.features.magic.state import Enchantment
from portalspace.classes import frozen


@frozen
class SpellLearned(Event):
    spell: int


@frozen
class SpellForgotten(Event):
    spell: int


@frozen
class EnchantmentAdded(Event):
    """A new enchantment, or a refreshed one."""

    enchantment: Enchantment


@frozen
class EnchantmentRemoved(Event):
    """It ran out, was dispelled or was lost on death."""

    enchantment: Enchantment
