"""The spell book and enchantments."""

import math
from collections.abc import Callable, Iterable

from portalspace.actors.character.ledger import Ledger, reads
from portalspace.actors.character.readers.sheet import revise
from portalspace.actors.character.state.enchantments import Effects, Enchantment
from portalspace.actors.events import character as events
from portalspace.net import messages as m

ENCHANTMENT_LIMIT = 1_024
"""Past this, the oldest are forgotten."""


@reads(m.PlayerDescription)
def _described(ledger: Ledger, message: m.PlayerDescription) -> None:
    registry = message.enchantments
    sent = (*registry.multiplicative, *registry.additive, *registry.cooldowns, registry.vitae)
    held = [Enchantment.of(each, ledger.now, ledger.tables) for each in sent if each]
    ledger.update(spells=frozenset(message.spells))
    _keep(ledger, held, changed=(*held, *ledger.state.enchantments))


@reads(m.MagicUpdateSpell)
def _learned(ledger: Ledger, message: m.MagicUpdateSpell) -> None:
    ledger.update(spells=ledger.state.spells | {message.spell})
    ledger.tell(events.SpellLearned(message.spell))


@reads(m.MagicRemoveSpell)
def _forgotten(ledger: Ledger, message: m.MagicRemoveSpell) -> None:
    ledger.update(spells=ledger.state.spells - {message.spell})
    ledger.tell(events.SpellForgotten(message.spell))


@reads(m.MagicUpdateEnchantment)
def _enchanted(ledger: Ledger, message: m.MagicUpdateEnchantment) -> None:
    _add(ledger, [message.enchantment])


@reads(m.MagicUpdateMultipleEnchantments)
def _enchanted_by_many(ledger: Ledger, message: m.MagicUpdateMultipleEnchantments) -> None:
    _add(ledger, message.enchantments)


@reads(m.MagicRemoveEnchantment, m.MagicDispelEnchantment)
def _ended(ledger: Ledger, message: m.MagicRemoveEnchantment | m.MagicDispelEnchantment) -> None:
    _remove(ledger, lambda each: each.spell == message.spell and each.layer == message.layer)


@reads(m.MagicRemoveMultipleEnchantments, m.MagicDispelMultipleEnchantments)
def _many_ended(
    ledger: Ledger, message: m.MagicRemoveMultipleEnchantments | m.MagicDispelMultipleEnchantments
) -> None:
    ended = {(each.spell, each.layer) for each in message.spells}
    _remove(ledger, lambda each: (each.spell, each.layer) in ended)


@reads(m.MagicPurgeEnchantments)
def _purged(ledger: Ledger, message: m.MagicPurgeEnchantments) -> None:
    _remove(ledger, _is_lost_on_death)


@reads(m.MagicPurgeBadEnchantments)
def _purged_of_bad(ledger: Ledger, message: m.MagicPurgeBadEnchantments) -> None:
    _remove(ledger, lambda each: _is_lost_on_death(each) and not each.beneficial)


def _is_lost_on_death(enchantment: Enchantment) -> bool:
    """What items cast, vitae and cooldowns all outlive the character."""
    return enchantment.expires_at < math.inf and not enchantment.is_cooldown


def _add(ledger: Ledger, sent: Iterable[m.Enchantment]) -> None:
    new = {
        (each.spell, each.layer): Enchantment.of(each, ledger.now, ledger.tables) for each in sent
    }
    old = [each for each in ledger.state.enchantments if (each.spell, each.layer) not in new]
    for enchantment in new.values():
        ledger.tell(events.EnchantmentAdded(enchantment))
    _keep(ledger, [*old, *new.values()], changed=new.values())


def _remove(ledger: Ledger, has_ended: Callable[[Enchantment], bool]) -> None:
    held = ledger.state.enchantments
    ended = list(filter(has_ended, held))
    for enchantment in ended:
        ledger.tell(events.EnchantmentRemoved(enchantment))
    if ended:
        _keep(ledger, [each for each in held if not has_ended(each)], changed=ended)


def _keep(ledger: Ledger, held: list[Enchantment], changed: Iterable[Enchantment]) -> None:
    ledger.update(enchantments=tuple(held[-ENCHANTMENT_LIMIT:]))
    if any(each.changes_figures for each in changed):
        revise(ledger, effects=Effects(ledger.state.enchantments))
