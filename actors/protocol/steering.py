"""Orders for the player's own body: host, Character, Directory, Movement."""

import attrs

from portalspace.runtime import Versioned
from portalspace.world.motion.formulas import Abilities
from portalspace.world.motion.orders import Order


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
