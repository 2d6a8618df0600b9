"""A profile's rules, and how they decide."""

import enum
from collections.abc import Sequence

import attrs

from portalspace.kit.loot.items import CannotJudge, Item
from portalspace.kit.loot.requirements import CLASS, DISABLED, Requirement, Test


class LootAction(enum.StrEnum):
    """They are in the order of their numbers in a file."""

    NO_LOOT = "no_loot"
    KEEP = "keep"
    SALVAGE = "salvage"
    SELL = "sell"
    READ = "read"
    USER1 = "user1"
    USER2 = "user2"
    USER3 = "user3"
    USER4 = "user4"
    USER5 = "user5"
    KEEP_UP_TO = "keep_up_to"


_KEEPING = LootAction.KEEP, LootAction.KEEP_UP_TO
_PARTING = LootAction.SALVAGE, LootAction.SELL


@attrs.frozen(eq=False)
class Rule:
    """`number` counts from 1. `keep` is the most to own, for the action `keep_up_to`."""

    number: int
    name: str
    action: LootAction
    keep: int | None
    requirements: tuple[Requirement, ...] = attrs.field(repr=False)
    streak: int = attrs.field(repr=False)
    """Neighbouring rules that have the same action share this number."""

    def __str__(self) -> str:
        return f"rule {self.number} ({self.name[:80]!r})"

    @property
    def is_enabled(self) -> bool:
        return DISABLED not in self.requirements

    def holds(self, item: Item) -> bool:
        """Raises CannotJudge if that depends on a requirement that cannot be judged."""
        doubt = None
        for requirement in self.requirements:
            try:
                if not requirement.holds(item):
                    return False
            except CannotJudge as error:
                doubt = error
        if doubt is not None:
            raise doubt
        return True

    def before_appraisal(self, item: Item) -> bool | None:
        """Whether it holds, or None if only an appraisal can tell."""
        is_open = is_doubtful = False
        for requirement in self.requirements:
            try:
                if not (requirement.is_open or requirement.holds)(item):
                    return False
            except CannotJudge:
                is_doubtful = True
            if requirement.is_open is not None:
                is_open = True
        return None if is_open else not is_doubtful


@attrs.frozen
class Verdict:
    """What to do with an item. As text, it says which rule decided and why.

    `doubts` has a sentence for each earlier rule that could not be judged, and was passed over.
    """

    action: LootAction
    rule: Rule | None = None
    doubts: tuple[str, ...] = ()
    needs_appraisal: bool = False
    """True if the item has not been appraised, and an appraisal might change the action."""

    @property
    def takes_it(self) -> bool:
        return self.action in (*_KEEPING, *_PARTING) and not self.needs_appraisal

    def __str__(self) -> str:
        if self.rule is None:
            decision = f"{self.action}: no rule matches."
        else:
            rule, most = self.rule, "" if self.rule.keep is None else f" {self.rule.keep}"
            reasons = " and ".join(each.text for each in rule.requirements) or "it takes anything"
            decision = f"{self.action}: {rule} says {rule.action}{most}, since {reasons}."
        unappraised = ["An appraisal may change this."] if self.needs_appraisal else []
        return " ".join([decision, *self.doubts, *unappraised])


def decide(rules: Sequence[Rule], item: Item) -> Verdict:
    """The first rule that holds decides. An item that a doubtful rule might keep is never sold."""
    doubts, is_protected, decider = [], False, None
    for rule in rules:
        try:
            if rule.holds(item):
                decider = rule
                break
        except CannotJudge as error:
            doubts.append(f"It passed over {rule}, because {error}.")
            is_protected |= rule.action not in _PARTING
    action = decider.action if decider else LootAction.NO_LOOT
    if is_protected and action in _PARTING:
        action = LootAction.KEEP
    return Verdict(action, decider, tuple(doubts))


def needs_appraisal(rules: Sequence[Rule], item: Item) -> bool:
    """VTank does without one if a rule holds, and the open rules before it would do the same."""
    open_streak = None
    for rule in rules:
        if open_streak not in (None, rule.streak):
            return True
        holds = rule.before_appraisal(item)
        if holds:
            return False
        if holds is None:
            open_streak = rule.streak
    return open_streak is not None


class Shortlist:
    """Strikes out, in one quick pass, the rules that an item fails whatever an appraisal says."""

    def __init__(self, rules: Sequence[Rule]) -> None:
        self._rules = [rule for rule in rules if rule.is_enabled]
        self._by_class: dict[int, list[tuple[Rule, list[Test]]]] = {}

    def _for_class_of(self, item: Item) -> list[tuple[Rule, list[Test]]]:
        """Most rules ask for a class, and that is answered once for all the items of one."""
        if item.object_class not in self._by_class:
            self._by_class[item.object_class] = [
                (rule, _quick_tests(rule))
                for rule in self._rules
                if all(it.holds(item) for it in rule.requirements if it.kind == CLASS)
            ]
        return self._by_class[item.object_class]

    def for_item(self, item: Item) -> list[Rule]:
        rules = []
        for rule, tests in self._for_class_of(item):
            try:
                for holds in tests:
                    if not holds(item):
                        break
                else:
                    rules.append(rule)
            except CannotJudge:
                rules.append(rule)
        return rules


def _quick_tests(rule: Rule) -> list[Test]:
    return [each.holds for each in rule.requirements if not each.is_open and each.kind != CLASS]
