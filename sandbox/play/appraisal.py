"""What a close look at a thing shows. Every appraisal of something in view succeeds."""

from portalspace.net import messages as m
from portalspace.net.names import DamageType, PropertyBool, PropertyInt, PropertyString, Vital
from portalspace.sandbox.model.templates import Role
from portalspace.sandbox.model.things import Creature, Player, Thing
from portalspace.sandbox.play import belongings
from portalspace.sandbox.play.handlers import Refused, handles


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
            ints={key: value for key, value in _figures(thing).items() if value},
            bools={PropertyBool.LOCKED: thing.locked}
            if thing.role in (Role.CHEST, Role.DOOR)
            else {},
            strings={PropertyString.LONG_DESC: template.description}
            if template.description
            else {},
            armor=m.ArmorProfile() if template.armor else None,
            creature=_profile(thing) if isinstance(thing, Creature) else None,
            weapon=weapon if template.damage and template.slots else None,
        )
    )


def _figures(thing: Thing) -> dict[int, int]:
    template = thing.template
    if isinstance(thing, Creature):
        return {PropertyInt.LEVEL: template.level}
    return {
        PropertyInt.ENCUMBRANCE_VAL: thing.burden,
        PropertyInt.VALUE: thing.value,
        PropertyInt.ARMOR_LEVEL: template.armor,
        PropertyInt.STRUCTURE: thing.uses,
        PropertyInt.MAX_STRUCTURE: template.uses,
        PropertyInt.ITEMS_CAPACITY: template.capacity,
        PropertyInt.ATTUNED: int(template.attuned),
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
