"""What ranks and levels cost."""

import bisect
from typing import NamedTuple

from portalspace.world.rules.skills import SPECIALIZED, TRAINED


class Ladder(NamedTuple):
    """`totals[n]` is all the experience that it takes to reach rank or level n."""

    totals: tuple[int, ...] = (0,)

    @property
    def top(self) -> int:
        return len(self.totals) - 1

    def rank(self, spent: int) -> int:
        return bisect.bisect_right(self.totals, spent) - 1

    def room(self, spent: int) -> int:
        """How much more can be spent. The server refuses a larger amount whole."""
        return max(self.totals[-1] - spent, 0)

    def cost(self, spent: int, ranks: int = 1) -> int | None:
        """What is left to pay for so many more ranks, or None if they go past the top."""
        goal = self.rank(spent) + ranks
        return self.totals[goal] - spent if goal <= self.top else None


class Experience(NamedTuple):
    """`level_credits[n]` is the skill credits that come with reaching level n."""

    attribute: Ladder
    vital: Ladder
    trained: Ladder
    specialized: Ladder
    level: Ladder
    level_credits: tuple[int, ...]

    def of_skill(self, training: int) -> Ladder | None:
        """None for a skill that is not trained, and so cannot be raised."""
        return {TRAINED: self.trained, SPECIALIZED: self.specialized}.get(training)

    def credits_between(self, old_level: int, new_level: int) -> int:
        return sum(self.level_credits[old_level + 1 : new_level + 1])
