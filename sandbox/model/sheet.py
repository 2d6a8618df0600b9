"""A character's own figures, as its client is told them."""

from portalspace.net import messages as m
from portalspace.net.names import PropertyBool, PropertyInt, PropertyInt64, PropertyString, Vital
from portalspace.sandbox.model import descriptions
from portalspace.sandbox.model.spells import STATS, Enchantment
from portalspace.sandbox.model.tables import EXPERIENCE
from portalspace.sandbox.model.things import VITAL_BONUS, VITALS, Player
from portalspace.world.rules.skills import SPECIALIZED, SPECIALIZED_BONUS


def describe(player: Player) -> m.PlayerDescription:
    enchantments = tuple(enchantment(player, each) for each in player.enchantments)
    return m.PlayerDescription(
        ints={
            PropertyInt.ENCUMBRANCE_VAL: player.burden,
            PropertyInt.COIN_VALUE: player.coins,
            PropertyInt.LEVEL: player.level,
            PropertyInt.AVAILABLE_SKILL_CREDITS: player.credits,
            PropertyInt.NUM_DEATHS: player.deaths,
        },
        int64s={
            PropertyInt64.TOTAL_EXPERIENCE: player.experience,
            PropertyInt64.AVAILABLE_EXPERIENCE: player.unspent,
        },
        bools={PropertyBool.SPELL_COMPONENTS_REQUIRED: player.realm.settings.harsh},
        strings={PropertyString.NAME: player.name},
        attributes=_attributes(player),
        skills={key: skill(player, key) for key, training in enumerate(player.skills) if training},
        spells=dict.fromkeys(player.spells, 2.0),
        enchantments=m.EnchantmentRegistry(
            additive=enchantments, vitae=descriptions.vitae(player) if player.vitae < 100 else None
        ),
        options=m.SavedOptions(options1=player.options[1], options2=player.options[2]),
        inventory=tuple(map(descriptions.contained, player.packed)),
        equipped=tuple(m.EquippedItem(item.guid, item.slot) for item in player.equipment),
    )


def attribute(player: Player, key: int) -> m.AttributeRecord:
    spent = player.spent["attribute", key]
    ranks = EXPERIENCE.attribute.rank(spent)
    start = player.attributes[key] - ranks
    return m.AttributeRecord(ranks=ranks, starting_value=start, experience_spent=spent)


def vital(player: Player, key: Vital) -> m.VitalRecord:
    spent = player.spent["vital", key - 1]
    return m.VitalRecord(
        ranks=EXPERIENCE.vital.rank(spent),
        starting_value=VITAL_BONUS,
        experience_spent=spent,
        current=player.current(key),
    )


def skill(player: Player, key: int) -> m.SkillRecord:
    return m.SkillRecord(
        ranks=player.ranks.get(key, 0),
        advancement=player.skills[key],
        experience_spent=player.spent["skill", key],
        starting_value=SPECIALIZED_BONUS * (player.skills[key] == SPECIALIZED),
    )


def _attributes(player: Player) -> m.Attributes:
    strength, endurance, quickness, coordination, focus, willpower = (
        attribute(player, key) for key in player.attributes
    )
    health, stamina, mana = (vital(player, key) for key in VITALS)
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
        power=held.spell.power,
        start_time=held.cast_at - player.realm.now,
        duration=player.realm.settings.enchantment_time,
        caster_guid=held.caster_guid,
        stat_type=stat_type,
        stat_key=stat_key,
        stat_value=held.spell.amount,
    )
