"""A spell's level, range, cost and chance. What it does is known only to the server."""

import bisect
import enum
import math
from typing import NamedTuple

LONGEST_RANGE = 75.0
FIZZLE_MANA = 5

_LEAST_POWERS = (1, 50, 100, 150, 200, 250, 300, 400)
_HOPELESS_GAP = 50
_FELLOWSHIP_KINDS = range(11, 15)


class School(enum.IntEnum):
    NONE = 0
    WAR = 1
    LIFE = 2
    ITEM = 3
    CREATURE = 4
    VOID = 5

    @property
    def skill(self) -> int:
        """The id of the skill that casts its spells."""
        return (0, 34, 33, 32, 31, 43)[self]

    @property
    def focus(self) -> int:
        """The class of the item with which its spells need only scarabs and prismatic tapers."""
        return (0, 15271, 15270, 15269, 15268, 43173)[self]


class SpellFlags(enum.IntFlag):
    RESISTABLE = 0x1
    BENEFICIAL = 0x4
    SELF_TARGETED = 0x8
    NOT_INDOORS = 0x20
    NOT_OUTDOORS = 0x40
    PROJECTILE = 0x100
    FELLOWSHIP = 0x2000
    FAST_CAST = 0x4000
    DAMAGE_OVER_TIME = 0x10000


class SpellRule(NamedTuple):
    id: int
    name: str
    school: School
    mana: int
    power: int
    flags: SpellFlags
    target_types: int
    """A mask of the item types that it can be cast on; 0 if it is cast on none."""
    description: str = ""
    family: int = 0
    kind: int = 0
    """How the server carries it out: 1 is an enchantment, 2 a projectile, 3 a boost, and so on."""
    duration: float = 0.0
    """How long an enchantment or a summoned portal lasts."""
    base_range: float = 0.0
    range_per_rank: float = 0.0
    mana_per_target: int = 0
    formula: tuple[int, ...] = ()
    """Component ids, before the account's own tapers are put in."""
    formula_version: int = 0
    loss: float = 0.0
    """Scales each component's chance of being burned."""

    @property
    def needs_target(self) -> bool:
        """Whether the caster must choose one."""
        return bool(self.target_types) and SpellFlags.SELF_TARGETED not in self.flags

    @property
    def level(self) -> int:
        return bisect.bisect_right(_LEAST_POWERS, self.power)

    def chance(self, skill: int) -> float:
        """That a cast does not fizzle, at the caster's current skill."""
        if skill <= 0 or skill < self.power - _HOPELESS_GAP:
            return 0.0
        return 1 / (1 + math.exp(0.07 * (self.power - skill)))

    def range(self, ranks: int) -> float:
        """In metres over the ground. `ranks` include specializing, but no attribute or spell."""
        return min(self.base_range + self.range_per_rank * ranks, LONGEST_RANGE)

    def cost(self, fellows: int = 1) -> int:
        """In mana, before Mana Conversion saves any. `fellows` includes the caster."""
        # Some spells for a fellowship lack the flag, and only their kind tells.
        is_shared = SpellFlags.FELLOWSHIP in self.flags or self.kind in _FELLOWSHIP_KINDS
        return self.mana + self.mana_per_target * fellows * is_shared

    def is_like(self, other: "SpellRule") -> bool:
        """Whether one could stand in for the other. A family has both Self and Other spells."""
        aim = SpellFlags.SELF_TARGETED | SpellFlags.FELLOWSHIP | SpellFlags.BENEFICIAL
        ours, theirs = (
            (each.family, each.kind, each.flags & aim, each.needs_target) for each in (self, other)
        )
        return ours == theirs
