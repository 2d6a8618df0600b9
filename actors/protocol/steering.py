"""Messages that take a host's orders through the Character and the Directory to Movement."""

from portalspace.classes import frozen
from portalspace.runtime import Versioned
from portalspace.world.motion.formulas import Abilities
from portalspace.world.motion.orders import Order


@frozen
class Steer(Versioned):
    """An order, which ends in one `Steered`. It waits while a body in it is being placed."""

    request: int
    order: Order


@frozen
class StopSteering(Versioned):
    request: int


@frozen
class SetAbilities(Versioned):
    """The Character tells Publication and Movement how well the player can run and jump."""

    abilities: Abilities
