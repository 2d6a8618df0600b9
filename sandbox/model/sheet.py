"""A character's own figures, as its client is told them."""

from portalspace.net import messages as m
from portalspace.net.names import PropertyInt, PropertyInt64, PropertyString
from portalspace.sandbox.model import descriptions
from portalspace.sandbox.model.spells import STATS, Enchantment
from portalspace.sandbox.model.things import VITAL_RANKS, VITALS, Player

EXPERIENCE = (PropertyInt64.TOTAL_EXPERIENCE, PropertyInt64.AVAILABLE_EXPERIENCE)


def describe(player: Player) -> m.PlayerDescription:
    enchantments = tuple(enchantment(player, each) for each in player.enchantments)
    return m.PlayerDescription(
        ints={
            PropertyInt.ENCUMBRANCE_VAL: player.burden,
            PropertyInt.COIN_VALUE: player.coins,
            PropertyInt.LEVEL: player.template.level,
            PropertyInt.NUM_DEATHS: player.deaths,
        },
        int64s=dict.fromkeys(EXPERIENCE, player.experience),
        strings={PropertyString.NAME: player.name},
        attributes=_attributes(player),
        skills=_skills(player),
        spells=dict.fromkeys(player.spells, 2.0),
        enchantments=m.EnchantmentRegistry(
            additive=enchantments, vitae=descriptions.vitae(player) if player.vitae < 100 else None
        ),
        options=m.SavedOptions(options1=player.options[1], options2=player.options[2]),
        inventory=tuple(map(descriptions.contained, player.packed)),
        equipped=tuple(m.EquippedItem(item.guid, item.slot) for item in player.equipment),
    )


def _skills(player: Player) -> dict[int, m.SkillRecord]:
    return {
        skill: m.SkillRecord(ranks=player.ranks.get(skill, 0), advancement=advancement)
        for skill, advancement in enumerate(player.skills)
        if advancement
    }


def _attributes(player: Player) -> m.Attributes:
    strength, endurance, quickness, coordination, focus, willpower = (
        m.AttributeRecord(starting_value=value) for value in player.attributes.values()
    )
    health, stamina, mana = (
        m.VitalRecord(ranks=VITAL_RANKS, current=player.current(vital)) for vital in VITALS
    )
    return m.Attributes(
        strength=strength,
        endurance=endurance,
        quickness=quickness,
        coordination=coordination,
        focus=focus,
        willpower=willpower,
        health=health,
        stamina=stamina,
        mana=mana,
    )


def enchantment(player: Player, held: Enchantment) -> m.Enchantment:
    category, stat_type, stat_key = STATS[held.spell.effect]
    return m.Enchantment(
        spell=held.spell.id,
        layer=held.layer,
        category=category,
        power=1,
        start_time=held.cast_at - player.realm.now,
        duration=player.realm.settings.enchantment_time,
        caster_guid=held.caster_guid,
        stat_type=stat_type,
        stat_key=stat_key,
        stat_value=held.spell.amount,
    )
