"""Casting, and enchantments that run out. Only under harsh rules can a spell fizzle by chance."""

import itertools

from portalspace.net import messages as m
from portalspace.net.names import ChatType, CombatMode, ErrorCode, Vital
from portalspace.sandbox.model import sheet
from portalspace.sandbox.model.catalogue import FLAME_BOLT
from portalspace.sandbox.model.spells import Effect, Enchantment, Spell
from portalspace.sandbox.model.templates import Role
from portalspace.sandbox.model.things import Creature, Player, Thing
from portalspace.sandbox.play import (
    belongings,
    chat,
    components,
    creatures,
    harm,
    motions,
    projectiles,
    vitals,
)
from portalspace.sandbox.play.handlers import Refused, handles, use_done
from portalspace.sandbox.schedule import Routine
from portalspace.world.rules.spells import FIZZLE_MANA

_CASTING_TIME = 1.0
_RECOIL_TIME = 0.5
_WORDS = "Orin Talvash"


def resume_enchantments(player: Player) -> None:
    """Their time stands still while the character is out of the world."""
    for enchantment in player.enchantments:
        enchantment.cast_at += player.realm.now - player.left_at
        player.tasks.start(_expire(player, enchantment))


@handles(m.MagicCastTargetedSpell, use_done)
def _cast_at(player: Player, request: m.MagicCastTargetedSpell) -> Routine:
    _require_ready(player)
    if request.spell not in player.spells:
        raise Refused(code=ErrorCode.MAGIC_INVALID_SPELL_TYPE)
    target = belongings.find_anywhere(player, request.target_guid)
    if target is None or (isinstance(target, Player) and target.visit.in_portal_space):
        raise Refused(code=ErrorCode.TARGET_NOT_ACQUIRED)
    return _cast(player, player.spells[request.spell], target)


@handles(m.MagicCastUntargetedSpell, use_done)
def _cast_untargeted(player: Player, request: m.MagicCastUntargetedSpell) -> Routine | None:
    _require_ready(player)
    # Here ACE does not answer for a spell that the caster does not know.
    spell = player.spells.get(request.spell)
    return _cast(player, spell, player) if spell else None


def _require_ready(player: Player) -> None:
    if player.visit.combat_mode is not CombatMode.MAGIC:
        raise Refused
    if player.busy:
        raise Refused(code=ErrorCode.YOURE_TOO_BUSY)


def _suitable(player: Player, spell: Spell, target: Thing) -> Creature:
    if spell.on_self:
        return player
    suits = target.role is Role.MONSTER if spell.effect is Effect.BOLT else target is not player
    if not (suits and isinstance(target, Creature)):
        raise Refused(f"{target.name} is the wrong target for {spell.name}.")
    if player.position.distance_to(target.position) > spell.rule.base_range:
        raise Refused(code=ErrorCode.MISSILE_OUT_OF_RANGE)
    return target


def _cast(player: Player, spell: Spell, aimed_at: Thing) -> Routine:
    harsh, rule = player.realm.settings.harsh, spell.rule
    if harsh and not components.has_all(player, rule):
        raise Refused(code=ErrorCode.YOU_DONT_HAVE_ALL_THE_COMPONENTS)
    target = _suitable(player, spell, aimed_at)
    chance = rule.chance(player.skill(rule.school.skill))
    fizzles = harsh and player.realm.random.random() >= chance
    mana = FIZZLE_MANA if fizzles else spell.mana
    if player.mana < mana:
        raise Refused(code=ErrorCode.YOU_DONT_HAVE_ENOUGH_MANA_TO_CAST)
    if target is not player:
        yield player.occupy(motions.turn_to(player, target))
    chat.speak(player, _WORDS, ChatType.SPELLCASTING)
    motions.hold(player, motions.Pose.CASTING)
    yield player.occupy(_CASTING_TIME)
    if not player.alive or player.visit.combat_mode is not CombatMode.MAGIC:
        raise Refused(ErrorCode.YOUR_SPELL_FIZZLED)
    motions.hold(player)
    if not target.alive or player.visit.in_portal_space:
        raise Refused(code=ErrorCode.TARGET_NOT_ACQUIRED)
    vitals.change(player, Vital.MANA, -mana)
    if harsh:
        components.burn_some(player, rule)
    if fizzles:
        player.send(m.WeenieError(ErrorCode.YOUR_SPELL_FIZZLED))
    else:
        _EFFECTS.get(spell.effect, _enchant)(player, spell, target)
    yield player.occupy(_RECOIL_TIME)
    player.send(m.UseDone())


def _bolt(caster: Player, spell: Spell, target: Creature) -> None:
    resisted = caster.fails_check()

    def hit() -> None:
        if resisted:
            caster.inform(f"{target.name} resists your spell", ChatType.MAGIC)
        else:
            harm.wound(target, spell.amount, caster)
            if target.alive:
                text = f"Your {spell.name} burns {target.name} by {spell.amount}."
                caster.inform(text, ChatType.MAGIC)
        creatures.provoke(target, caster)

    if not projectiles.is_stopped(caster, target):
        projectiles.launch(FLAME_BOLT, caster, target, hit, arcs=False)


def _heal(caster: Player, spell: Spell, target: Creature) -> None:
    before = target.health
    harm.wound(target, -spell.amount, caster)
    points = target.health - before
    if target is caster:
        caster.inform(f"Your {spell.name} heals you by {points}.", ChatType.MAGIC)
        return
    caster.inform(f"Your {spell.name} heals {target.name} by {points}.", ChatType.MAGIC)
    if isinstance(target, Player):
        target.inform(f"{caster.name}'s {spell.name} heals you by {points}.", ChatType.MAGIC)


def _enchant(caster: Player, spell: Spell, target: Creature) -> None:
    """A caster's own spell is refreshed. Another's, of the same category, adds a layer."""
    held = target.enchantments if isinstance(target, Player) else []
    alike = [each for each in held if each.spell.effect is spell.effect]
    own = next((e for e in alike if (e.spell, e.caster_guid) == (spell, caster.guid)), None)
    effect = "is renewed on" if own else "takes hold of"
    whom = "you" if target is caster else target.name
    caster.inform(f"Your {spell.name} {effect} {whom}.", ChatType.MAGIC)
    if not isinstance(target, Player):
        return
    if own:
        own.cast_at = caster.realm.now
    else:
        layer = next(n for n in itertools.count(1) if all(each.layer != n for each in alike))
        own = Enchantment(spell, layer, caster.guid, caster.realm.now)
        held.append(own)
        target.tasks.start(_expire(target, own))
    target.send(m.MagicUpdateEnchantment(sheet.enchantment(target, own)))
    if target is not caster:
        target.inform(f"{caster.name}'s {spell.name} {effect} you.", ChatType.MAGIC)


def _expire(player: Player, enchantment: Enchantment) -> Routine:
    realm, timed_from = player.realm, None
    while timed_from != enchantment.cast_at:
        timed_from = enchantment.cast_at
        yield timed_from + realm.settings.enchantment_time - realm.now
    if enchantment in player.enchantments:
        player.enchantments.remove(enchantment)
        player.send(m.MagicRemoveEnchantment(enchantment.spell.id, enchantment.layer))


_EFFECTS = {Effect.BOLT: _bolt, Effect.HEAL: _heal}
