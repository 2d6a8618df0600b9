"""What a close look at a thing shows. Under harsh rules, a creature can deceive the onlooker."""

import math

from portalspace.net import messages as m
from portalspace.net.names import (
    DamageType,
    PropertyBool,
    PropertyInt,
    PropertyString,
    Skill,
    Vital,
)
from portalspace.sandbox.model import odds
from portalspace.sandbox.model.templates import Role
from portalspace.sandbox.model.things import Creature, Player, Thing
from portalspace.sandbox.play import belongings
from portalspace.sandbox.play.handlers import Refused, handles

_RETRY_TIME = 5.0


def _nothing(player: Player, request: m.IdentifyObject, code: int) -> tuple[m.ServerMessage, ...]:
    return (m.IdentifyObjectResponse(guid=request.guid, success=False),)


@handles(m.IdentifyObject, _nothing)
def _appraise(player: Player, request: m.IdentifyObject) -> None:
    if not request.guid:
        return
    thing = belongings.find_anywhere(player, request.guid)
    if thing is None:
        raise Refused
    template = thing.template
    weapon = m.WeaponProfile(
        damage_type=DamageType.SLASH, damage=template.damage, damage_variance=0.5
    )
    player.send(
        m.IdentifyObjectResponse(
            guid=thing.guid,
            success=_sees_through(player, thing),
            ints={key: value for key, value in _figures(thing).items() if value},
            bools={PropertyBool.LOCKED: thing.locked}
            if thing.role in (Role.CHEST, Role.DOOR)
            else {},
            strings={key: text for key, text in _texts(thing).items() if text},
            armor=m.ArmorProfile() if template.armor else None,
            creature=_profile(thing) if isinstance(thing, Creature) else None,
            weapon=weapon if template.damage and template.slots else None,
        )
    )


def _sees_through(player: Player, thing: Thing) -> bool:
    """Looking again at the same thing repeats a success, and for five seconds a failure."""
    visit, realm = player.visit, player.realm
    guid, tried_at = visit.appraised
    if guid == thing.guid and (guid == visit.understood or realm.now < tried_at + _RETRY_TIME):
        return guid == visit.understood
    visit.appraised = thing.guid, realm.now
    if realm.settings.harsh and (deception := thing.template.deception):
        chance = odds.chance(player.skill(Skill.ASSESS_CREATURE), deception)
        if realm.random.random() >= chance:
            return False
    visit.understood = thing.guid
    return True


def _texts(thing: Thing) -> dict[int, str]:
    text, scribe = thing.inscription or ("", None)
    return {
        PropertyString.LONG_DESC: thing.description,
        PropertyString.INSCRIPTION: text,
        PropertyString.SCRIBE_NAME: scribe.name if scribe else "",
    }


def _figures(thing: Thing) -> dict[int, int]:
    template = thing.template
    if isinstance(thing, Creature):
        return {PropertyInt.LEVEL: thing.level if isinstance(thing, Player) else template.level}
    return {
        PropertyInt.ENCUMBRANCE_VAL: thing.burden,
        PropertyInt.VALUE: thing.value,
        PropertyInt.ARMOR_LEVEL: template.armor,
        PropertyInt.STRUCTURE: thing.uses,
        PropertyInt.MAX_STRUCTURE: template.uses,
        PropertyInt.ITEMS_CAPACITY: template.capacity,
        PropertyInt.ATTUNED: int(template.attuned),
        PropertyInt.MATERIAL_TYPE: thing.material,
        PropertyInt.ITEM_WORKMANSHIP: round(thing.workmanship),
        PropertyInt.NUM_TIMES_TINKERED: thing.times_tinkered,
        PropertyInt.ITEM_CUR_MANA: math.ceil(thing.charge),
        PropertyInt.ITEM_MAX_MANA: template.mana,
    }


def _profile(creature: Creature) -> m.CreatureProfile:
    attributes = None
    if isinstance(creature, Player):
        strength, endurance, quickness, coordination, focus, will = creature.attributes.values()
        attributes = m.CreatureAttributes(
            strength=strength,
            endurance=endurance,
            quickness=quickness,
            coordination=coordination,
            focus=focus,
            willpower=will,
            stamina=creature.stamina,
            mana=creature.mana,
            max_stamina=creature.maximum(Vital.STAMINA),
            max_mana=creature.maximum(Vital.MANA),
        )
    return m.CreatureProfile(
        health=creature.health, max_health=creature.max_health, attributes=attributes
    )
