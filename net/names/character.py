"""Skills, attributes, vitals, fighting and enchantments."""

from enum import IntEnum, IntFlag


class Heritage(IntEnum):
    ALUVIAN = 1
    GHARUNDIM = 2
    SHO = 3
    VIAMONTIAN = 4
    SHADOWBOUND = 5
    GEARKNIGHT = 6
    TUMEROK = 7
    LUGIAN = 8
    EMPYREAN = 9
    PENUMBRAEN = 10
    UNDEAD = 11
    OLTHOI = 12
    OLTHOI_ACID = 13


class Skill(IntEnum):
    AXE = 1
    BOW = 2
    CROSSBOW = 3
    DAGGER = 4
    MACE = 5
    MELEE_DEFENSE = 6
    MISSILE_DEFENSE = 7
    SLING = 8
    SPEAR = 9
    STAFF = 10
    SWORD = 11
    THROWN_WEAPON = 12
    UNARMED_COMBAT = 13
    ARCANE_LORE = 14
    MAGIC_DEFENSE = 15
    MANA_CONVERSION = 16
    SPELLCRAFT = 17
    ITEM_TINKERING = 18
    ASSESS_PERSON = 19
    DECEPTION = 20
    HEALING = 21
    JUMP = 22
    LOCKPICK = 23
    RUN = 24
    AWARENESS = 25
    ARMS_AND_ARMOR_REPAIR = 26
    ASSESS_CREATURE = 27
    WEAPON_TINKERING = 28
    ARMOR_TINKERING = 29
    MAGIC_ITEM_TINKERING = 30
    CREATURE_ENCHANTMENT = 31
    ITEM_ENCHANTMENT = 32
    LIFE_MAGIC = 33
    WAR_MAGIC = 34
    LEADERSHIP = 35
    LOYALTY = 36
    FLETCHING = 37
    ALCHEMY = 38
    COOKING = 39
    SALVAGING = 40
    TWO_HANDED_COMBAT = 41
    GEARCRAFT = 42
    VOID_MAGIC = 43
    HEAVY_WEAPONS = 44
    LIGHT_WEAPONS = 45
    FINESSE_WEAPONS = 46
    MISSILE_WEAPONS = 47
    SHIELD = 48
    DUAL_WIELD = 49
    RECKLESSNESS = 50
    SNEAK_ATTACK = 51
    DIRTY_FIGHTING = 52
    CHALLENGE = 53
    SUMMONING = 54


class Advancement(IntEnum):
    INACTIVE = 0
    UNTRAINED = 1
    TRAINED = 2
    SPECIALIZED = 3


class Attribute(IntEnum):
    STRENGTH = 1
    ENDURANCE = 2
    QUICKNESS = 3
    COORDINATION = 4
    FOCUS = 5
    SELF = 6


class Vital(IntEnum):
    MAX_HEALTH = 1
    HEALTH = 2
    MAX_STAMINA = 3
    STAMINA = 4
    MAX_MANA = 5
    MANA = 6


class CombatMode(IntEnum):
    NON_COMBAT = 1
    MELEE = 2
    MISSILE = 4
    MAGIC = 8


class AttackHeight(IntEnum):
    HIGH = 1
    MEDIUM = 2
    LOW = 3


class DamageType(IntFlag):
    SLASH = 0x1
    PIERCE = 0x2
    BLUDGEON = 0x4
    COLD = 0x8
    FIRE = 0x10
    ACID = 0x20
    ELECTRIC = 0x40
    HEALTH = 0x80
    STAMINA = 0x100
    MANA = 0x200
    NETHER = 0x400
    BASE = 0x1000_0000


class EnchantmentType(IntFlag):
    """What an enchantment changes, and how."""

    ATTRIBUTE = 0x1
    VITAL = 0x2
    INT = 0x4
    FLOAT = 0x8
    SKILL = 0x10
    BODY_DAMAGE_VALUE = 0x20
    BODY_DAMAGE_VARIANCE = 0x40
    BODY_ARMOR_VALUE = 0x80
    SINGLE_STAT = 0x1000
    MULTIPLE_STAT = 0x2000
    MULTIPLICATIVE = 0x4000
    ADDITIVE = 0x8000
    ATTACK_SKILLS = 0x1_0000
    DEFENSE_SKILLS = 0x2_0000
    MULTIPLICATIVE_DEGRADE = 0x10_0000
    ADDITIVE_DEGRADE = 0x20_0000
    VITAE = 0x80_0000
    COOLDOWN = 0x100_0000
    BENEFICIAL = 0x200_0000
