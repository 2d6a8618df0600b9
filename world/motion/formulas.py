"""How fast a character runs and how high it jumps."""

import math

from portalspace.classes import frozen

GRAVITY = 9.8
WALK_SPEED = 3.12
RUN_SPEED = 4.0
SIDESTEP_SPEED = 1.25
TURN_SPEED = math.degrees(1.5)
MAX_SPEED = 50.0

_LOWEST_JUMP = 0.35


def carrying_capacity(strength: int, augmentations: int = 0) -> int:
    return max(strength, 0) * (150 + 30 * min(max(augmentations, 0), 5))


def burden(encumbrance: int, capacity: int) -> float:
    """1 is a full load. Without strength, any load counts as the most that can be carried."""
    return max(encumbrance, 0) / capacity if capacity > 0 else 3.0


def load_factor(burden: float) -> float:
    return _fraction(2 - burden)


def run_rate(skill: int, burden: float, scale: float = 1.0) -> float:
    if skill == 800:  # The original client has this one spike, and the formula on both sides.
        return 4.5
    return (1 + 2.75 * load_factor(burden) * skill / (skill + 200)) / scale


def jump_height(skill: int, burden: float, power: float, scale: float = 1.0) -> float:
    unburdened = _fraction(power) * (22.2 * skill / (skill + 1300) + 0.05)
    return max(load_factor(burden) * unburdened / scale, _LOWEST_JUMP)


def jump_stamina(power: float, burden: float, *, pk_timer: bool = False) -> int:
    if pk_timer:
        return math.floor(100 * (power + 1))
    return math.ceil(8 * power * (burden + 0.5) + 2)


def _fraction(value: float) -> float:
    return min(max(value, 0.0), 1.0)


@frozen
class Abilities:
    """What the local player's speed and jump depend on. Without stamina, skills count as 0."""

    run_skill: int = 0
    jump_skill: int = 0
    burden: float = 0.0
    stamina: int = 1

    @property
    def can_jump(self) -> bool:
        return self.burden < 2

    def run_rate(self, scale: float) -> float:
        return run_rate(self._usable(self.run_skill), self.burden, scale)

    def launch_speed(self, power: float, scale: float) -> float:
        height = jump_height(self._usable(self.jump_skill), self.burden, power, scale)
        return math.sqrt(2 * GRAVITY * height)

    def _usable(self, skill: int) -> int:
        return max(skill, 0) if self.stamina > 0 else 0
