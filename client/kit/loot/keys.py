"""The numbered keys by which a profile names an item's values.

A small key is one of the game's own property ids. The large ones are Decal's, for the fields of an
object's description and of its appraisal.
"""

INT, FLOAT, STRING = 0x0D00_0000, 0x0A00_0000, 0x0B00_0000

DAMAGE, VARIANCE, ATTACK, DAMAGE_MODIFIER = INT + 34, FLOAT + 11, FLOAT + 12, FLOAT + 14
ARMOR_LEVEL, DEFENSE, MATERIAL, MANA_CONVERSION, VERSUS_MONSTERS = 28, 29, 131, 144, 152
TIMES_TINKERED, IMBUED, ELEMENTAL_BONUS = 171, 179, 204
RATINGS = (*range(370, 377), 379)

DESCRIBED_INTS = {
    5: "burden", 10: "wielded_location", 19: "value", 91: "max_structure", 92: "structure",
    MATERIAL: "material", INT: "wcid", INT + 1: "icon", INT + 2: "container_guid",
    INT + 4: "item_capacity", INT + 5: "container_capacity", INT + 6: "stack_size",
    INT + 7: "max_stack_size", INT + 8: "spell", INT + 10: "wielder_guid", INT + 12: "monarch_guid",
    INT + 13: "clothing_priority", INT + 14: "valid_locations", INT + 15: "combat_use",
    INT + 16: "ui_effects", INT + 17: "ammo_type", INT + 18: "target_type",
    INT + 19: "house_owner_guid", INT + 20: "hook_type", INT + 26: "item_type", INT + 27: "flags",
    INT + 35: "usable", INT + 41: "icon_overlay", INT + 42: "icon_underlay",
}  # fmt: skip
DESCRIBED_FLOATS = {FLOAT + 8: "use_radius", FLOAT + 9: "workmanship"}
DESCRIBED_STRINGS = {1: "name", STRING: "plural_name"}
ICONS = INT + 1, INT + 41, INT + 42

WEAPON_INTS = {INT + 31: "speed", INT + 32: "skill", INT + 33: "damage_type", DAMAGE: "damage"}
WEAPON_FLOATS = {
    VARIANCE: "damage_variance",
    ATTACK: "offense",
    FLOAT + 13: "max_velocity",
    DAMAGE_MODIFIER: "damage_modifier",
}
ARMOR_FLOATS = dict(
    enumerate(("slashing", "piercing", "bludgeoning", "acid", "lightning", "fire", "cold"), FLOAT)
)

FIELDS = {
    "int": DESCRIBED_INTS | WEAPON_INTS,
    "float": DESCRIBED_FLOATS | WEAPON_FLOATS | ARMOR_FLOATS,
    "string": DESCRIBED_STRINGS,
}

# VTank asks for an appraisal for these five, although the description has them.
_APPRAISED_ANYWAY = {5, INT + 8, INT + 10, INT + 19, INT + 35}
KNOWN_UNAPPRAISED = {
    "int": DESCRIBED_INTS.keys() - _APPRAISED_ANYWAY,
    "float": set(DESCRIBED_FLOATS),
    "string": set(DESCRIBED_STRINGS),
}


def is_understood(table: str, key: int) -> bool:
    """Decal has keys whose meaning has never been published."""
    return key < FLOAT or key in FIELDS[table]
