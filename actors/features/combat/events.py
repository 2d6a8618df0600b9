"""Blows and deaths. The server names the other party of a blow, and gives no GUID."""

from portalspace.actors.events.base import Event
from portalspace.actors.features.combat.state import CombatMode
from portalspace.classes import frozen


@frozen
class CombatModeChanged(Event):
    mode: CombatMode


@frozen
class DamageDealt(Event):
    """A killing blow is reported as `Killed` instead."""

    target: str
    damage: int
    damage_type: str
    critical: bool


@frozen
class DamageTaken(Event):
    attacker: str
    damage: int
    damage_type: str
    critical: bool


@frozen
class AttackMissed(Event):
    """`target` evaded the character."""

    target: str


@frozen
class AttackEvaded(Event):
    """The character evaded `attacker`."""

    attacker: str


@frozen
class HealthReported(Event):
    """The health, from 0 to 1, of the creature that the character attacked last."""

    guid: int
    fraction: float


@frozen
class Killed(Event):
    """The character killed something."""

    text: str


@frozen
class Died(Event):
    """The character died. The server will bring it back at its lifestone."""

    text: str


@frozen
class PlayerDied(Event):
    """Another player died nearby."""

    text: str
    victim_guid: int
    killer_guid: int
