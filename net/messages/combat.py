"""Attacks, their results, and death."""

from portalspace.net.messages.base import GameAction, GameEvent, ServerMessage
from portalspace.net.messages.codec.fields import (
    F32,
    F64,
    U32,
    U64,
    Bool,
    Guid,
    Str,
    record,
)


@record
class ChangeCombatMode(GameAction):
    subtype = 0x0053
    mode: U32


@record
class TargetedMeleeAttack(GameAction):
    subtype = 0x0008
    target_guid: Guid
    height: U32 = 2
    power: F32 = 0.5


@record
class TargetedMissileAttack(GameAction):
    subtype = 0x000A
    target_guid: Guid
    height: U32 = 2
    accuracy: F32 = 0.5


@record
class CancelAttack(GameAction):
    subtype = 0x01B7


@record
class QueryHealth(GameAction):
    """Selects a creature, whose health the server then keeps reporting; 0 selects none."""

    subtype = 0x01BF
    guid: Guid


@record
class UpdateHealth(GameEvent):
    subtype = 0x01C0
    guid: Guid
    fraction: F32


@record
class CombatCommenceAttack(GameEvent):
    subtype = 0x01B8


@record
class AttackDone(GameEvent):
    subtype = 0x01A7
    error: U32 = 0


@record
class AttackerNotification(GameEvent):
    """The player hit `name`, for `fraction` of its health."""

    subtype = 0x01B1
    name: Str
    damage_type: U32
    fraction: F64
    damage: U32
    critical: Bool = False
    conditions: U64 = 0


@record
class DefenderNotification(GameEvent):
    """`name` hit the player."""

    subtype = 0x01B2
    name: Str
    damage_type: U32
    fraction: F64
    damage: U32
    location: U32 = 0
    critical: Bool = False
    conditions: U64 = 0


@record
class EvasionAttackerNotification(GameEvent):
    """`name` evaded the player."""

    subtype = 0x01B3
    name: Str


@record
class EvasionDefenderNotification(GameEvent):
    """The player evaded `name`."""

    subtype = 0x01B4
    name: Str


@record
class VictimNotification(GameEvent):
    """The player died."""

    subtype = 0x01AC
    text: Str


@record
class KillerNotification(GameEvent):
    subtype = 0x01AD
    text: Str


@record
class PlayerKilled(ServerMessage):
    opcode = 0x019E
    text: Str
    victim_guid: Guid
    killer_guid: Guid


@record
class Suicide(GameAction):
    subtype = 0x0279


@record
class EnterPkLite(GameAction):
    subtype = 0x028F
