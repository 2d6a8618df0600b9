"""What came of using one item on another."""

from portalspace.actors.entity import Entity
from portalspace.actors.values import Value
from portalspace.classes import frozen


@frozen
class Crafted(Value):
    """`said` is the recipe's own account, and `made` the new items.

    `chance` is what the server put the odds at, from 0 to 1, or None if it did not ask.
    """

    said: tuple[str, ...] = ()
    made: tuple[Entity, ...] = ()
    chance: float | None = None
