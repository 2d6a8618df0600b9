"""Which bags of salvage a profile combines."""

import itertools
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping

import attrs

from portalspace import Entity
from portalspace.kit.object_classes import ObjectClass, object_class
from portalspace.kit.vtank_lines import VTankLines

Ranges = tuple[tuple[float, float], ...]

FULL_BAG = 100

_IMBUING_MATERIALS = (10, *range(13, 20), 21, 22, 25, 26, 27, 29, 30, *range(34, 38), 41, 47)
_ANY_WORKMANSHIP = dict.fromkeys((*_IMBUING_MATERIALS, *range(49, 53)), ((1.0, 10.0),))


@attrs.frozen
class SalvageRules:
    """Bags of one material combine if their workmanship is in one range. The defaults are VTank's.

    A material with a value target is being made into bags to sell, and not to tinker with.
    """

    default: Ranges = ((1, 6), (7, 8), (9, 9), (10, 10))
    materials: Mapping[int, Ranges] = attrs.Factory(_ANY_WORKMANSHIP.copy)
    value_targets: Mapping[int, int] = attrs.Factory(dict)

    @classmethod
    def read(cls, lines: VTankLines) -> "SalvageRules":
        lines.integer("the version of the salvage rules", 1, 1)
        default = _read_ranges(lines)
        materials = {
            lines.integer("a material"): _read_ranges(lines)
            for _ in range(lines.integer("the number of materials", 0))
        }
        count = 0 if lines.at_end else lines.integer("the number of value targets", 0)
        targets = {lines.integer("a material"): lines.integer("a value") for _ in range(count)}
        return cls(default, materials, targets)

    def next_to_combine(self, items: Iterable[Entity]) -> list[Entity]:
        """Two or more of the bags among the items, or none if there is nothing to combine."""
        groups: dict[tuple[int, int], list[Entity]] = defaultdict(list)
        for item in items:
            bag = item.description
            if object_class(bag) is ObjectClass.SALVAGE and _units([item]) < FULL_BAG:
                material = bag.material or 0
                ranges = self.materials.get(material, self.default)
                groups[material, _group_of(bag.workmanship or 0, ranges)].append(item)
        for (material, _), bags in groups.items():
            if len(bags) > 1 and (chosen := _choose(bags, self.value_targets.get(material))):
                return chosen
        return []


def _choose(bags: list[Entity], value_target: int | None) -> list[Entity]:
    if value_target is None:
        enough = (bags[:n] for n in range(2, len(bags)) if _units(bags[:n]) >= FULL_BAG)
        return next(enough, bags)
    if sum(bag.description.value or 0 for bag in bags) >= value_target:
        return bags
    pairs = map(list, itertools.combinations(bags, 2))
    return next((pair for pair in pairs if _units(pair) < FULL_BAG), [])


def _units(bags: list[Entity]) -> int:
    return sum(bag.description.structure or 0 for bag in bags)


def _group_of(workmanship: float, ranges: Ranges) -> int:
    """A bag between two ranges joins the lower one."""
    for index, (low, high) in enumerate(ranges):
        if workmanship < low:
            return index - 1
        if workmanship <= high:
            return index
    return len(ranges)


def _read_ranges(lines: VTankLines) -> Ranges:
    parts = re.split("[,;]", lines.text("the ranges of workmanship"))
    ends = [part.split("-") for part in parts if part.strip()]
    try:
        return tuple((float(each[0]), float(each[-1])) for each in ends)
    except ValueError:
        lines.fail("ranges of workmanship are written as in 1-6, 7-8, 9")
