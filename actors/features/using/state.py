"""What came of using something, or of giving something away."""

from portalspace.actors.entity import Entity
from portalspace.actors.values import Value
from portalspace.classes import frozen


@frozen
class Reaction(Value):
    """What an NPC said and did in the moments afterwards. Only its words can tell if it agreed.

    `received` are the items that it handed over, and `taken` is how many of a gift it kept.
    """

    said: tuple[str, ...] = ()
    received: tuple[Entity, ...] = ()
    taken: int = 0
