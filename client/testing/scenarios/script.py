"""The people and places of the scenarios, and what a server might say of them."""

from functools import cache

from portalspace.net import messages as m
from portalspace.net.names import ItemType, ObjectFlag, PhysicsState
from portalspace.world.geometry import NoGeometry
from portalspace.world.motion.commands import DEAD
from portalspace.world.position import Position
from portalspace.world.terrain import LAND, Landblock
from portalspace.world.vectors import Vec3

PLAYER = 0x5000_0001
STRANGER = 0x5000_0002
RAT = 0x8000_0001
ARROW = 0x8000_0002

HERE = Position(0x7F7F_0025, Vec3(100.0, 100.0, 0.0))
THERE, YONDER = HERE.moved(Vec3(20, 0)), HERE.moved(Vec3(0, 20))
NEARBY, AHEAD = HERE.moved(Vec3(-3, 0)), HERE.moved(Vec3(0, 3.5))
ELSEWHERE = HERE.moved(Vec3(-9, -9))
UNMAPPED = HERE.moved(Vec3(200, 0))

SOLID = PhysicsState.GRAVITY
FROZEN = SOLID | PhysicsState.FROZEN
FLYING = SOLID | PhysicsState.MISSILE

_DESCRIPTIONS = {
    PLAYER: m.WeenieDesc(name="Player", item_type=ItemType.CREATURE, flags=ObjectFlag.PLAYER),
    STRANGER: m.WeenieDesc(name="Stranger", item_type=ItemType.CREATURE, flags=ObjectFlag.PLAYER),
    RAT: m.WeenieDesc(name="Rat", item_type=ItemType.CREATURE, flags=ObjectFlag.ATTACKABLE),
    ARROW: m.WeenieDesc(name="Arrow"),
}


class Meadow(NoGeometry):
    """One level landblock, with nothing known around it."""

    has_terrain = True
    _LANDBLOCK = Landblock.sampled(HERE.landblock, lambda x, y: 0.0, lambda x, y: LAND)

    def terrain(self, landblock: int) -> Landblock | None:
        return self._LANDBLOCK if landblock == HERE.landblock else None


@cache
def identify(guid: int = PLAYER) -> bytes:
    return m.encode(m.PlayerCreate(guid))


@cache
def create(guid: int, at: Position = HERE, *, instance: int = 0, state: int = SOLID) -> bytes:
    physics = m.PhysicsDesc(state=state, position=at, instance_seq=instance)
    return m.encode(m.CreateObject(guid=guid, physics=physics, weenie=_DESCRIPTIONS[guid]))


@cache
def delete(guid: int, *, instance: int = 0) -> bytes:
    return m.encode(m.DeleteObject(guid, instance))


@cache
def set_state(guid: int, state: int, *, stamp: int = 1, instance: int = 0) -> bytes:
    return m.encode(m.SetState(guid, state, instance, stamp))


@cache
def announce_teleport(*, stamp: int = 1) -> bytes:
    return m.encode(m.PlayerTeleport(stamp))


@cache
def move(
    guid: int, to: Position, *, stamp: int, teleports: int = 0, forces: int = 0, instance: int = 0
) -> bytes:
    position = m.UpdatePosition(
        guid=guid,
        position=to,
        instance_seq=instance,
        position_seq=stamp,
        teleport_seq=teleports,
        force_position_seq=forces,
    )
    return m.encode(position)


def teleport(guid: int, to: Position, *, stamp: int = 1) -> bytes:
    return move(guid, to, stamp=stamp, teleports=stamp)


@cache
def learn(spell: int) -> bytes:
    return m.encode(m.MagicUpdateSpell(spell))


@cache
def pick_up(guid: int, *, stamp: int = 1, instance: int = 0) -> bytes:
    return m.encode(m.PickupEvent(guid, instance, stamp))


@cache
def approach(guid: int, goal: Position, *, stamp: int = 1, instance: int = 0) -> bytes:
    motion = m.MoveToPosition(cell=goal.cell, origin=goal.origin)
    order = m.UpdateMotion(guid=guid, instance_seq=instance, movement_seq=stamp, motion=motion)
    return m.encode(order)


@cache
def die(guid: int, *, stamp: int = 1) -> bytes:
    motion = m.InterpretedMotion(state=m.MotionState(forward_command=DEAD & 0xFFFF))
    order = m.UpdateMotion(guid=guid, movement_seq=stamp, server_control_seq=stamp, motion=motion)
    return m.encode(order)
