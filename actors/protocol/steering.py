"""Orders for the player's own body: host, Character, Directory, Movement."""

import attrs

from portalspace.actors.protocol.hosts import Action
from portalspace.runtime import Versioned
from portalspace.world.motion.formulas import Abilities
from portalspace.world.position import Position


@attrs.frozen
class Target:
    """One incarnation of a GUID. Whatever holds the GUID later is not this target."""

    guid: int
    incarnation: int


@attrs.frozen
class Order(Action):
    pass


@attrs.frozen
class MoveTo(Order):
    goal: Position | Target
    within: float = 0.6
    run: bool = True


@attrs.frozen
class TurnTo(Order):
    goal: float | Position | Target


@attrs.frozen
class Follow(Order):
    """Ends only when it is abandoned or replaced, or its target is lost."""

    goal: Target
    within: float = 2.0


@attrs.frozen
class Leap(Order):
    """Ends on landing."""

    power: float = 1.0


@attrs.frozen
class Halt(Order):
    pass


@attrs.frozen
class HoldKeys(Order):
    """Each axis is -1, 0 or 1; right and forward are positive. Ends at once; the keys stay held."""

    forward: int = 0
    sidestep: int = 0
    turn: int = 0
    run: bool = True


@attrs.frozen
class Reposition(Order):
    """A host's own placement of the player. The server is told, and may put the player back."""

    goal: Position


@attrs.frozen
class Steer(Versioned):
    """It ends in one `Steered`. It waits while the player or its target is being placed."""

    request: int
    order: Order


@attrs.frozen
class StopSteering(Versioned):
    request: int


@attrs.frozen
class SetAbilities(Versioned):
    """Character to Publication and to Movement."""

    abilities: Abilities
