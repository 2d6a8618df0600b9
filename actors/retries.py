"""The one rule for trying again: each wait is twice the last, up to a longest."""

import math

from portalspace.classes import frozen


@frozen
class Retries:
    first: float = 0.05
    longest: float = math.inf
    limit: int | None = None
    """How many retries there may be in a row. None means any number."""

    def allows(self, retry: int) -> bool:
        """Retries are counted from 1."""
        return self.limit is None or retry <= self.limit

    def delay(self, retry: int) -> float:
        """The seconds to wait before that retry."""
        return min(self.first * 2.0 ** min(retry - 1, 64), self.longest)
