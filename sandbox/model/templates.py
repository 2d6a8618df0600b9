"""What all things of one sort have in common."""

import enum
from collections.abc import Mapping

import attrs

from portalspace.net.names import ItemType, ObjectFlag
from portalspace.world.position import Position


class Role(enum.Enum):
    """What a thing is for, which decides what using it does."""

    GOODS = enum.auto()
    FOOD = enum.auto()
    HEALING_KIT = enum.auto()
    KEY = enum.auto()
    LOCKPICK = enum.auto()
    SALVAGE = enum.auto()
    MANA_STONE = enum.auto()
    INGREDIENT = enum.auto()
    BOOK = enum.auto()
    PACK = enum.auto()
    CHEST = enum.auto()
    DOOR = enum.auto()
    CORPSE = enum.auto()
    PORTAL = enum.auto()
    LIFESTONE = enum.auto()
    SCENERY = enum.auto()
    TOWNSFOLK = enum.auto()
    FERRYMAN = enum.auto()
    COLLECTOR = enum.auto()
    VENDOR = enum.auto()
    WISP = enum.auto()
    MONSTER = enum.auto()
    PLAYER = enum.auto()


_FLAGS = {
    Role.GOODS: ObjectFlag.ATTACKABLE,
    Role.FOOD: ObjectFlag.ATTACKABLE | ObjectFlag.FOOD,
    Role.HEALING_KIT: ObjectFlag.ATTACKABLE | ObjectFlag.HEALER,
    Role.KEY: ObjectFlag.ATTACKABLE,
    Role.LOCKPICK: ObjectFlag.ATTACKABLE | ObjectFlag.LOCKPICK,
    Role.SALVAGE: ObjectFlag.ATTACKABLE,
    Role.MANA_STONE: ObjectFlag.ATTACKABLE,
    Role.INGREDIENT: ObjectFlag.ATTACKABLE,
    Role.BOOK: ObjectFlag.ATTACKABLE | ObjectFlag.BOOK,
    Role.PACK: ObjectFlag.ATTACKABLE | ObjectFlag.OPENABLE,
    Role.CHEST: ObjectFlag.STUCK | ObjectFlag.ATTACKABLE | ObjectFlag.OPENABLE,
    Role.CORPSE: ObjectFlag.STUCK | ObjectFlag.ATTACKABLE | ObjectFlag.OPENABLE | ObjectFlag.CORPSE,
    Role.DOOR: ObjectFlag.STUCK | ObjectFlag.ATTACKABLE | ObjectFlag.DOOR,
    Role.PORTAL: ObjectFlag.STUCK | ObjectFlag.ATTACKABLE | ObjectFlag.PORTAL,
    Role.LIFESTONE: ObjectFlag.STUCK | ObjectFlag.ATTACKABLE | ObjectFlag.LIFE_STONE,
    Role.VENDOR: ObjectFlag.STUCK | ObjectFlag.VENDOR,
    Role.MONSTER: ObjectFlag.STUCK | ObjectFlag.ATTACKABLE,
    Role.PLAYER: ObjectFlag.STUCK | ObjectFlag.ATTACKABLE | ObjectFlag.PLAYER,
}


@attrs.frozen(kw_only=True)
class Reply:
    """What an NPC does when it is handed the item that it `wants`, or without one when it is used.

    The first reply counts for which the player has the quest flag `needs`, and lacks `unless`.
    """

    wants: str = ""
    keeps: bool = True
    needs: str = ""
    unless: str = ""
    says: str = ""
    gives: Mapping[str, int] = attrs.Factory(dict)
    experience: int = attrs.field(default=0, validator=attrs.validators.ge(0))
    sets: str = ""


@attrs.frozen(eq=False)
class Template:
    """`value` and `burden` are of one unit. Distances are in metres."""

    name: str
    wcid: int
    item_type: ItemType
    role: Role = Role.GOODS
    description: str = ""
    use_radius: float = 0.6
    setup: int = 0x0200_0001

    value: int = 0
    burden: int = 0
    max_stack: int = 1
    uses: int = 0
    slots: int = 0
    attuned: bool = False
    restores: int = 0
    damage: int = 0
    armor: int = 0
    # A launcher and its ammunition have the same type.
    ammo_type: int = 0
    cleaves: bool = False
    wield_level: int = 0
    # The game's number for what it is made of, and from 1 to 10 how well. Salvage needs both.
    material: int = 0
    workmanship: float = 0.0
    # The mana that it is made with, and how much of it burns in a second while it is worn.
    mana: int = 0
    mana_rate: float = 0.0

    capacity: int = 0
    locked: bool = False
    # A key opens the locks that have its code.
    key_code: str = ""
    # A chest's contents, a monster's loot or a vendor's stock, with the amount of each.
    holds: tuple[tuple["Template", int], ...] = ()
    destination: Position | None = None
    # The quest flag without which a portal refuses a player.
    needs: str = ""
    # The names of the tool and the target of the recipe that makes it, and how hard that is.
    made_from: tuple[str, ...] = ()
    difficulty: int = 0
    pages: tuple[str, ...] = ()

    level: int = 1
    health: int = 0
    # The skill that an appraisal has to overcome, where the rules are harsh.
    deception: int = 0
    roams: float = 0.0
    attacks_within: float = 0.0
    lines: tuple[str, ...] = ()
    replies: tuple[Reply, ...] = ()

    @property
    def flags(self) -> ObjectFlag:
        flags = _FLAGS.get(self.role, ObjectFlag.STUCK)
        return flags | ObjectFlag.INSCRIBABLE if self.workmanship or self.pages else flags

    @property
    def stuck(self) -> bool:
        return ObjectFlag.STUCK in self.flags
