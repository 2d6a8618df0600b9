"""Follows the spell book and the enchantments."""

import math
from collections.abc import Callable, Iterable

from portalspace.actors.character.mappings import Numbers
from portalspace.actors.character.tracker import Tracker, on_route
from portalspace.actors.features.magic.events import (
    EnchantmentAdded,
    EnchantmentRemoved,
    SpellForgotten,
    SpellLearned,
)
from portalspace.actors.features.magic.state import Effects, Enchantment
from portalspace.actors.features.sheet.readers import revise
from portalspace.net import messages as m

reads = on_route("character")

ENCHANTMENT_LIMIT = 1_024
"""Past this, the oldest are forgotten."""

_VITAE = 666


@reads(m.PlayerDescription)
def _described(tracker: Tracker, message: m.PlayerDescription) -> None:
    registry = message.enchantments
    sent = (*registry.multiplicative, *registry.additive, *registry.cooldowns, registry.vitae)
    held = [Enchantment.of(each, tracker.now, tracker.tables) for each in sent if each]
    tracker.update(spells=Numbers(message.spells))
    _keep(tracker, held, changed=(*held, *tracker.state.enchantments))


@reads(m.MagicUpdateSpell)
def _learned(tracker: Tracker, message: m.MagicUpdateSpell) -> None:
    tracker.update(spells=tracker.state.spells.plus(message.spell))
    tracker.tell(SpellLearned(message.spell))


@reads(m.MagicRemoveSpell)
def _forgotten(tracker: Tracker, message: m.MagicRemoveSpell) -> None:
    tracker.update(spells=tracker.state.spells.minus(message.spell))
    tracker.tell(SpellForgotten(message.spell))


@reads(m.MagicUpdateEnchantment)
def _enchanted(tracker: Tracker, message: m.MagicUpdateEnchantment) -> None:
    _add(tracker, [message.enchantment])


@reads(m.MagicUpdateMultipleEnchantments)
def _enchanted_by_many(tracker: Tracker, message: m.MagicUpdateMultipleEnchantments) -> None:
    _add(tracker, message.enchantments)


@reads(m.MagicRemoveEnchantment, m.MagicDispelEnchantment)
def _ended(tracker: Tracker, message: m.MagicRemoveEnchantment | m.MagicDispelEnchantment) -> None:
    _remove_named(tracker, {(message.spell, message.layer)})


@reads(m.MagicRemoveMultipleEnchantments, m.MagicDispelMultipleEnchantments)
def _many_ended(
    tracker: Tracker, message: m.MagicRemoveMultipleEnchantments | m.MagicDispelMultipleEnchantments
) -> None:
    _remove_named(tracker, {(each.spell, each.layer) for each in message.spells})


def _remove_named(tracker: Tracker, ended: set[tuple[int, int]]) -> None:
    if (_VITAE, 1) in ended:  # ACE sends vitae as layer 0, but dispels it as layer 1.
        ended.add((_VITAE, 0))
    _remove(tracker, lambda each: (each.spell, each.layer) in ended)


@reads(m.MagicPurgeEnchantments)
def _purged(tracker: Tracker, message: m.MagicPurgeEnchantments) -> None:
    _purge(tracker, _is_lost_on_death)


@reads(m.MagicPurgeBadEnchantments)
def _purged_of_bad(tracker: Tracker, message: m.MagicPurgeBadEnchantments) -> None:
    _purge(tracker, lambda each: _is_lost_on_death(each) and not each.beneficial)


def _purge(tracker: Tracker, is_lost: Callable[[Enchantment], bool]) -> None:
    """ACE spares every layer of a spell if it spares one."""
    spared = {each.spell for each in tracker.state.enchantments if not is_lost(each)}
    _remove(tracker, lambda each: each.spell not in spared)


def _is_lost_on_death(enchantment: Enchantment) -> bool:
    """What items cast, vitae and cooldowns all outlive the character."""
    return enchantment.expires_at < math.inf and not enchantment.is_cooldown


def _add(tracker: Tracker, sent: Iterable[m.Enchantment]) -> None:
    new = {
        (each.spell, each.layer): Enchantment.of(each, tracker.now, tracker.tables) for each in sent
    }
    old = [each for each in tracker.state.enchantments if (each.spell, each.layer) not in new]
    for enchantment in new.values():
        tracker.tell(EnchantmentAdded(enchantment))
    _keep(tracker, [*old, *new.values()], changed=new.values())


def _remove(tracker: Tracker, has_ended: Callable[[Enchantment], bool]) -> None:
    held = tracker.state.enchantments
    ended = list(filter(has_ended, held))
    for enchantment in ended:
        tracker.tell(EnchantmentRemoved(enchantment))
    if ended:
        _keep(tracker, [each for each in held if not has_ended(each)], changed=ended)


def _keep(tracker: Tracker, held: list[Enchantment], changed: Iterable[Enchantment]) -> None:
    tracker.update(enchantments=tuple(held[-ENCHANTMENT_LIMIT:]))
    if any(each.changes_figures for each in changed):
        revise(tracker, effects=Effects(tracker.state.enchantments))
