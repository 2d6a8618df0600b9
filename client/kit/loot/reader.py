"""Reads a .utl file, of version 0 or 1."""

from portalspace.kit.loot.requirements import (
    ColorGroups,
    Requirement,
    read_requirement,
    unknown_requirement,
)
from portalspace.kit.loot.rules import LootAction, Rule
from portalspace.kit.loot.salvage import SalvageRules
from portalspace.kit.vtank_lines import VTankLines

_ACTIONS = list(LootAction)


def read_rules(lines: VTankLines, groups: ColorGroups) -> list[Rule]:
    first = lines.text("its first line").strip()
    if first.upper() == "UTL":
        if (version := lines.integer("the version")) != 1:
            lines.fail(f"version {version} cannot be read; the newest is 1")
        count = lines.integer("the number of rules", 0)
    elif first.isdecimal():
        version, count = 0, lines.as_integer(first, "the number of rules")
    else:
        lines.fail("this is not a VTank loot profile, which begins with UTL or a number")
    rules: list[Rule] = []
    for _ in range(count):
        rules.append(_read_rule(rules[-1] if rules else None, version, lines, groups))
    return rules


def read_salvage(lines: VTankLines) -> SalvageRules:
    """Named blocks follow the rules. The first one for salvage counts, and the rest are skipped."""
    salvage = None
    while not lines.at_end:
        name, length = lines.text("a block").strip(), lines.integer("the length of a block", 0)
        if name == "SalvageCombine" and salvage is None:
            salvage = SalvageRules.read(lines)
        else:
            lines.skip(length, "a block")
    return salvage or SalvageRules()


def _read_rule(before: Rule | None, version: int, lines: VTankLines, groups: ColorGroups) -> Rule:
    number = before.number + 1 if before else 1
    name = lines.text(f"rule {number}")
    if version:
        lines.text("the rule's expression")  # VTank writes it, and never uses it
    fields = lines.text("the rule's action").strip().removesuffix(";").split(";")
    if len(fields) < 2:
        lines.fail("a rule needs a line such as 0;1;7, for its priority, action and requirements")
    action = _ACTIONS[lines.as_integer(fields[1], "the action", 0, len(_ACTIONS) - 1)]
    kinds = [lines.as_integer(each, "the kind of a requirement") for each in fields[2:]]
    keep = lines.integer("the number to keep") if action is LootAction.KEEP_UP_TO else None
    requirements = [_read_requirement(kind, version, lines, groups) for kind in kinds]
    requirements.sort(key=lambda each: each.is_slow)
    streak = before.streak + (before.action is not action) if before else 0
    return Rule(number, name, action, keep, tuple(requirements), streak)


def _read_requirement(
    kind: int, version: int, lines: VTankLines, groups: ColorGroups
) -> Requirement:
    length = lines.integer("the length of a requirement", 0) if version else None
    if requirement := read_requirement(kind, lines, groups):
        return requirement._replace(kind=kind)
    if length is None:
        lines.fail(f"the kind of requirement {kind} is unknown, and version 0 cannot skip one")
    lines.skip(length, "a requirement")
    return unknown_requirement(kind)
