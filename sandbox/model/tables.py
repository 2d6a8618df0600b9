"""The tables by which the sandbox plays. Its curves, heritages and templates are invented."""

from collections.abc import Callable

from immutables import Map

from portalspace.net import names
from portalspace.sandbox.model import components
from portalspace.sandbox.model.spells import SPELLS
from portalspace.world.rules.creation import Choices, Creation, Heritage, Sex, Template, Town
from portalspace.world.rules.experience import Experience, Ladder
from portalspace.world.rules.skills import NOTHING, Formula, Price, SkillRule
from portalspace.world.rules.tables import Tables

A, S = names.Attribute, names.Skill

_TOP_LEVEL = 100

_MIGHT = Formula((A.STRENGTH, A.COORDINATION), 3)
_AGILITY = Formula((A.QUICKNESS, A.COORDINATION), 3)
_CRAFT = Formula((A.FOCUS, A.COORDINATION), 3)
_MAGIC = Formula((A.FOCUS, A.SELF), 4)

# The skills of each row share a formula and a price, and can or cannot be used untrained.
_SKILLS = (
    ((S.RUN,), Formula((A.QUICKNESS,), 1), Price(0, 4), True),
    ((S.JUMP,), Formula((A.STRENGTH, A.COORDINATION), 2), Price(0, 4), True),
    ((S.ARCANE_LORE,), Formula((A.FOCUS,), 3), Price(0, 2), True),
    ((S.MAGIC_DEFENSE,), Formula((A.FOCUS, A.SELF), 7), Price(0, 12), True),
    ((S.LOYALTY, S.SALVAGING), NOTHING, Price(0, 2), True),
    ((S.MELEE_DEFENSE,), _AGILITY, Price(10, 10), True),
    ((S.MISSILE_DEFENSE,), Formula((A.QUICKNESS, A.COORDINATION), 5), Price(6, 4), True),
    ((S.HEAVY_WEAPONS,), _MIGHT, Price(6, 6), True),
    ((S.LIGHT_WEAPONS,), _MIGHT, Price(4, 4), True),
    ((S.FINESSE_WEAPONS,), _AGILITY, Price(4, 4), True),
    ((S.TWO_HANDED_COMBAT,), _MIGHT, Price(8, 8), True),
    ((S.MISSILE_WEAPONS,), Formula((A.COORDINATION,), 2), Price(6, 6), True),
    ((S.SHIELD, S.DUAL_WIELD, S.DIRTY_FIGHTING), _MIGHT, Price(2, 2), True),
    ((S.RECKLESSNESS, S.SNEAK_ATTACK), _AGILITY, Price(4, 2), False),
    ((S.HEALING, S.LOCKPICK, S.ALCHEMY), _CRAFT, Price(6, 4), False),
    ((S.FLETCHING, S.COOKING), _CRAFT, Price(4, 4), False),
    ((S.ITEM_TINKERING, S.WEAPON_TINKERING), _CRAFT, Price(4, 4), True),
    ((S.ARMOR_TINKERING, S.MAGIC_ITEM_TINKERING), _CRAFT, Price(4, 4), True),
    ((S.ASSESS_PERSON, S.ASSESS_CREATURE, S.DECEPTION, S.LEADERSHIP), NOTHING, Price(2, 2), True),
    ((S.MANA_CONVERSION,), Formula((A.FOCUS, A.SELF), 6), Price(6, 6), False),
    ((S.CREATURE_ENCHANTMENT, S.ITEM_ENCHANTMENT, S.SUMMONING), _MAGIC, Price(8, 8), False),
    ((S.LIFE_MAGIC,), _MAGIC, Price(12, 8), False),
    ((S.WAR_MAGIC, S.VOID_MAGIC), _MAGIC, Price(16, 12), False),
)

_TEMPLATES = (
    Template("Adventurer", (55,) * 6),
    Template(
        "Soldier",
        (100, 60, 100, 50, 10, 10),
        trained=(S.HEALING, S.SHIELD, S.MISSILE_WEAPONS),
        specialized=(S.HEAVY_WEAPONS, S.MELEE_DEFENSE),
    ),
    Template(
        "Archer",
        (50, 60, 100, 100, 10, 10),
        trained=(S.HEALING, S.MELEE_DEFENSE, S.FLETCHING),
        specialized=(S.MISSILE_WEAPONS,),
    ),
    Template(
        "Mage",
        (40, 50, 10, 30, 100, 100),
        trained=(S.LIFE_MAGIC, S.CREATURE_ENCHANTMENT),
        specialized=(S.WAR_MAGIC,),
    ),
)
_LOOKS = Choices._make([4] * len(Choices._fields))
_SEXES = Map({1: Sex("Male", _LOOKS), 2: Sex("Female", _LOOKS)})


def _ladder(top: int, total: Callable[[int], int]) -> Ladder:
    return Ladder(tuple(map(total, range(top + 1))))


EXPERIENCE = Experience(
    attribute=_ladder(150, lambda rank: 100 * rank + 10 * rank**2),
    vital=_ladder(150, lambda rank: 60 * rank + 6 * rank**2),
    # It passes through the 526 that ACE gives a skill with its first five ranks.
    trained=_ladder(150, lambda rank: 80 * rank + 5 * rank**2 + rank**3 // 125),
    specialized=_ladder(150, lambda rank: 30 * rank + 3 * rank**2),
    level=_ladder(_TOP_LEVEL, lambda level: 200 * max(level - 1, 0) ** 3),
    level_credits=(0, 0, *[1] * (_TOP_LEVEL - 1)),
)
CREATION = Creation(
    towns=(Town("Sandbox"),),
    heritages=Map(
        {
            int(people): Heritage(people.name.title(), 330, 52, _TEMPLATES, _SEXES, towns=(0,))
            for people in names.Heritage
            if people < names.Heritage.OLTHOI
        }
    ),
)
TABLES = Tables(
    skills=Map(
        {
            int(key): SkillRule(key, key.name.replace("_", " ").title(), untrained, formula, price)
            for keys, formula, price, untrained in _SKILLS
            for key in keys
        }
    ),
    vitals=Map(
        {
            int(names.Vital.MAX_HEALTH): Formula((A.ENDURANCE,), 2),
            int(names.Vital.MAX_STAMINA): Formula((A.ENDURANCE,), 1),
            int(names.Vital.MAX_MANA): Formula((A.SELF,), 1),
        }
    ),
    experience=EXPERIENCE,
    spells=Map({number: spell.rule for number, spell in SPELLS.items()}),
    components=Map(components.COMPONENTS),
    component_classes=Map({number: item.wcid for number, item in components.ITEMS.items()}),
    creation=CREATION,
    banned_words=("admin*", "sandbox"),
)
