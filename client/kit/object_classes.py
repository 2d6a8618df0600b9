"""The classes into which Decal, and so VTank, sorts the game's objects."""

import enum

from portalspace.net.messages import WeenieDesc


class ObjectClass(enum.IntEnum):
    UNKNOWN = 0
    MELEE_WEAPON = 1
    ARMOR = 2
    CLOTHING = 3
    JEWELRY = 4
    MONSTER = 5
    FOOD = 6
    MONEY = 7
    MISC = 8
    MISSILE_WEAPON = 9
    CONTAINER = 10
    GEM = 11
    COMPONENT = 12
    KEY = 13
    PORTAL = 14
    TRADE_NOTE = 15
    MANA_STONE = 16
    PLANT = 17
    BASE_COOKING = 18
    BASE_ALCHEMY = 19
    BASE_FLETCHING = 20
    CRAFTED_COOKING = 21
    CRAFTED_ALCHEMY = 22
    CRAFTED_FLETCHING = 23
    PLAYER = 24
    VENDOR = 25
    DOOR = 26
    CORPSE = 27
    LIFESTONE = 28
    HEALING_KIT = 29
    LOCKPICK = 30
    CASTER = 31
    BUNDLE = 32
    BOOK = 33
    JOURNAL = 34
    SIGN = 35
    HOUSING = 36
    NPC = 37
    FOCUS = 38
    SALVAGE = 39
    UST = 40
    SERVICE = 41
    SCROLL = 42


_C = ObjectClass

# Both tables are by bit number, and the first bit that is set decides.
_BY_ITEM_TYPE = {
    0: _C.MELEE_WEAPON, 1: _C.ARMOR, 2: _C.CLOTHING, 3: _C.JEWELRY, 4: _C.MONSTER, 5: _C.FOOD,
    6: _C.MONEY, 7: _C.MISC, 8: _C.MISSILE_WEAPON, 9: _C.CONTAINER, 10: _C.BUNDLE, 11: _C.GEM,
    12: _C.COMPONENT, 14: _C.KEY, 15: _C.CASTER, 16: _C.PORTAL, 18: _C.TRADE_NOTE,
    19: _C.MANA_STONE, 20: _C.SERVICE, 21: _C.PLANT, 22: _C.BASE_COOKING, 23: _C.BASE_ALCHEMY,
    24: _C.BASE_FLETCHING, 25: _C.CRAFTED_COOKING, 26: _C.CRAFTED_ALCHEMY,
    27: _C.CRAFTED_FLETCHING, 29: _C.UST, 30: _C.SALVAGE,
}  # fmt: skip
_BY_FLAG = {
    3: _C.PLAYER, 9: _C.VENDOR, 12: _C.DOOR, 13: _C.CORPSE, 14: _C.LIFESTONE, 15: _C.FOOD,
    16: _C.HEALING_KIT, 17: _C.LOCKPICK, 18: _C.PORTAL, 23: _C.FOCUS, 0: _C.CONTAINER,
}  # fmt: skip
_WRITINGS = {1: _C.JOURNAL, 2: _C.SIGN}

_WRITABLE_TYPE = 1 << 13
_ATTACKABLE_FLAG, _BOOK_FLAG = 1 << 4, 1 << 8


def object_class(description: WeenieDesc) -> ObjectClass:
    flags, item_type = description.flags, description.item_type
    found = _first(_BY_FLAG, flags) or _first(_BY_ITEM_TYPE, item_type)
    if item_type & _WRITABLE_TYPE and description.spell:
        return _C.SCROLL
    if item_type & _WRITABLE_TYPE and flags & _BOOK_FLAG and not found:
        return _first(_WRITINGS, flags) or _C.BOOK
    return _C.NPC if found is _C.MONSTER and not flags & _ATTACKABLE_FLAG else found


def _first(table: dict[int, ObjectClass], bits: int) -> ObjectClass:
    return next((found for bit, found in table.items() if bits >> bit & 1), _C.UNKNOWN)
