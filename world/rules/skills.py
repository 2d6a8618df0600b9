"""What attributes give to skills and vitals, and what a skill costs to train."""

from collections.abc import Mapping
from typing import NamedTuple

INACTIVE, UNTRAINED, TRAINED, SPECIALIZED = range(4)

SPECIALIZED_BONUS = 10
"""A specialized skill starts this much higher."""


class Formula(NamedTuple):
    """The sum of the attributes with these ids, divided."""

    attributes: tuple[int, ...]
    divisor: int

    def apply(self, values: Mapping[int, int]) -> int:
        """`values` are by attribute id. A half rounds up, as on the server."""
        total = sum(values.get(attribute, 0) for attribute in self.attributes)
        return (2 * total + self.divisor) // (2 * self.divisor)


NOTHING = Formula((), 1)


class Price(NamedTuple):
    """The skill credits that it takes to train a skill, and then to specialize it."""

    train: int = 0
    specialize: int = 0

    def of(self, training: int) -> int:
        return {TRAINED: self.train, SPECIALIZED: self.train + self.specialize}.get(training, 0)


class SkillRule(NamedTuple):
    id: int
    name: str
    usable_untrained: bool
    formula: Formula
    price: Price = Price()
    description: str = ""

    def formula_at(self, training: int) -> Formula:
        least = UNTRAINED if self.usable_untrained else TRAINED
        return self.formula if training >= least else NOTHING
