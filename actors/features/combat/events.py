"""Blows and deaths. The server names the other party of a blow, and gives no GUID."""

import attrs

from portalspace.actors.events.base import Event
from portalspace.actors.features.combat.state import CombatMode


@attrs.frozen
class CombatModeChanged(Event):
    mode: CombatMode


@attrs.frozen
class DamageDealt(Event):
    """A killing blow is reported as `Killed` instead."""

    target: str
    damage: int
    damage_type: str
    critical: bool


@attrs.frozen
class DamageTaken(Event):
    attacker: str
    damage: int
    damage_type: str
    critical: bool


@attrs.frozen
class AttackMissed(Event):
    """`target` evaded the character."""

    target: str


@attrs.frozen
class AttackEvaded(Event):
    """The character evaded `attacker`."""

    attacker: str


@attrs.frozen
class HealthReported(Event):
    """The health, from 0 to 1, of the creature that the character attacked last."""

    guid: int
    fraction: float


@attrs.frozen
class Killed(Event):
    """The character killed something."""

    text: str


@attrs.frozen
class Died(Event):
    """The character died. The server will bring it back at its lifestone."""

    text: str


@attrs.frozen
class PlayerDied(Event):
    """Another player died nearby."""

    text: str
    victim_guid: int
    killer_guid: int
