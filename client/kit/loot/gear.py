"""What VTank expects of a weapon or a piece of armour, once its own spells and tinkers count."""

import math

from portalspace.kit.loot import keys
from portalspace.kit.loot.items import Item

# For each key, what each cantrip adds. Those for mana conversion multiply instead.
_INT_CANTRIPS = {
    keys.DAMAGE: {2598: 2, 2586: 4, 4661: 7, 6089: 10},
    keys.ARMOR_LEVEL: {2604: 20, 2592: 40, 4667: 60, 6095: 80},
}
_FLOAT_CANTRIPS = {
    keys.VERSUS_MONSTERS: {3251: 0.01, 3250: 0.03, 4670: 0.05, 6098: 0.07},
    keys.ATTACK: {2603: 0.03, 2591: 0.05, 4666: 0.07, 6094: 0.09},
    keys.DEFENSE: {2600: 0.03, 3985: 0.04, 2588: 0.05, 4663: 0.07, 6091: 0.09},
    keys.MANA_CONVERSION: {3201: 1.05, 3199: 1.1, 3202: 1.15, 3200: 1.2, 6086: 1.25, 6087: 1.3},
}
_MOST_TINKERS = 10


def buffed_int(item: Item, key: int) -> int:
    if key not in item.ints:
        return 0
    cantrips = _INT_CANTRIPS.get(key, {})
    return item.ints[key] + sum(cantrips.get(spell, 0) for spell in item.spells)


def buffed_float(item: Item, key: int) -> float:
    if key not in item.floats:
        return 0.0
    cantrips = _FLOAT_CANTRIPS.get(key, {})
    amounts = [cantrips[spell] for spell in item.spells if spell in cantrips]
    combine = math.prod if key == keys.MANA_CONVERSION else sum
    return combine([item.floats[key], *amounts])


def least_damage(item: Item) -> float:
    """This one leaves the spells out."""
    damage = item.ints.get(keys.DAMAGE, 0)
    return damage - item.floats.get(keys.VARIANCE, 0.0) * damage


def mean_damage(item: Item) -> float:
    damage = buffed_int(item, keys.DAMAGE)
    return (damage + (damage - item.floats.get(keys.VARIANCE, 0.0) * damage)) / 2


def missile_damage(item: Item) -> float:
    from_modifier = (item.floats.get(keys.DAMAGE_MODIFIER, 0.0) - 1) * 100 / 3
    return buffed_int(item, keys.DAMAGE) + from_modifier + item.ints.get(keys.ELEMENTAL_BONUS, 0)


def total_ratings(item: Item) -> float:
    return sum(item.ints.get(key, 0) for key in keys.RATINGS)


def tinkered_score(item: Item) -> float:
    return _best_score(item, _tinkers_left(item))


def can_be_tinkered_to(item: Item, score: float, defense: float, attack: float) -> bool:
    """Tinkers go to defense while that is short, then to attack, and the rest to damage."""
    tinkers = _tinkers_left(item)
    for key, wanted in (keys.DEFENSE, defense), (keys.ATTACK, attack):
        value = buffed_float(item, key)
        while value < wanted and tinkers:
            value, tinkers = value + 0.01, tinkers - 1
        if value < wanted:
            return False
    return _best_score(item, tinkers) >= score


def _tinkers_left(item: Item) -> int:
    """One is kept back for imbuing, and an item with no material takes none."""
    if not item.ints.get(keys.MATERIAL):
        return 0
    left = _MOST_TINKERS - item.ints.get(keys.TIMES_TINKERED, 0) - (not item.ints.get(keys.IMBUED))
    return max(0, min(left, _MOST_TINKERS))


def _best_score(item: Item, tinkers: int) -> float:
    """Each tinker is iron, for one more damage, or granite, for a fifth less variance."""
    weapon = buffed_int(item, keys.DAMAGE), item.floats.get(keys.VARIANCE, 0.0)
    for _ in range(tinkers):
        damage, variance = weapon
        weapon = max((damage + 1, variance), (damage, variance * 0.8), key=_score)
    return _score(weapon)


def _score(weapon: tuple[int, float]) -> float:
    """The mean damage of a blow, with a damage buff of 24 and one critical hit in ten."""
    damage, variance = weapon
    return (damage + 24) * (0.9 * (2 - variance) / 2 + 0.2)
