"""The server's orders to bodies."""

import enum

import attrs

from portalspace.net import messages as m
from portalspace.sandbox.model.things import Creature, Thing
from portalspace.world.motion.formulas import TURN_SPEED
from portalspace.world.motion.parameters import DEFAULT_FLAGS, MoveFlag
from portalspace.world.position import Position

ARRIVAL_GAP = 0.6

_WALK = DEFAULT_FLAGS & ~MoveFlag.CAN_RUN.value
_RUN = DEFAULT_FLAGS | MoveFlag.CAN_CHARGE.value


class Pose(enum.IntEnum):
    """Held until the next motion."""

    READY = 0x03
    OPEN = 0x0B
    SHUT = 0x0C
    DEAD = 0x11
    PICKING_UP = 0x18
    EATING = 0x1A
    AIMING = 0x1E
    CASTING = 0x2D


class Gesture(enum.IntEnum):
    """Played once."""

    SLASH = 0x5C
    STRIKE = 0x63
    LOG_OUT = 0x11E
    RECALL = 0x153


def short(command: int) -> int:
    return command & 0xFFFF


def order(thing: Thing, motion: m.Motion, *, autonomous: bool = False) -> None:
    stamps = thing.stamps
    thing.motion, thing.echoed = motion, motion if autonomous else None
    thing.broadcast(
        m.UpdateMotion(
            guid=thing.guid,
            instance_seq=thing.instance,
            movement_seq=stamps.advance("movement"),
            server_control_seq=stamps["control"] if autonomous else stamps.advance("control"),
            autonomous=autonomous,
            motion=motion,
        )
    )


def standing(thing: Thing, pose: Pose = Pose.READY) -> m.InterpretedMotion:
    stance = short(thing.stance)
    return m.InterpretedMotion(
        stance=stance, state=m.MotionState(style=stance, forward_command=pose)
    )


def hold(thing: Thing, pose: Pose = Pose.READY) -> None:
    order(thing, standing(thing, pose))


def numbered(creature: Creature, command: int, *, autonomous: bool = False) -> m.MotionItem:
    return m.MotionItem(command, creature.stamps.advance("action") & 0x7FFF, autonomous)


def gesture(creature: Creature, command: Gesture, stick_to: Thing | None = None) -> None:
    rest = standing(creature)
    state = attrs.evolve(rest.state, commands=(numbered(creature, command),))
    guid = stick_to.guid if stick_to else None
    order(creature, attrs.evolve(rest, state=state, sticky_guid=guid))
    creature.motion = rest


def go_to(creature: Creature, goal: Position, *, run: bool, run_rate: float) -> None:
    motion = m.MoveToPosition(
        stance=short(creature.stance),
        cell=goal.cell,
        origin=goal.origin,
        params=m.MoveToParameters(flags=(_RUN if run else _WALK) & ~MoveFlag.USE_SPHERES.value),
        run_rate=run_rate,
    )
    order(creature, motion)


def go_after(
    creature: Creature,
    target: Thing,
    *,
    run: bool,
    run_rate: float,
    gap: float = ARRIVAL_GAP,
    sticky: bool = False,
) -> None:
    flags = (_RUN if run else DEFAULT_FLAGS) | (MoveFlag.STICKY.value if sticky else 0)
    motion = m.MoveToObject(
        stance=short(creature.stance),
        sticky=sticky,
        target_guid=target.guid,
        cell=target.position.cell,
        origin=target.position.origin,
        params=m.MoveToParameters(flags=flags, distance_to_object=gap),
        run_rate=run_rate,
    )
    order(creature, motion)


def turning_time(creature: Creature, goal: Position) -> float:
    angle = creature.position.bearing_to(goal) - creature.position.heading
    return abs((angle + 180) % 360 - 180) / TURN_SPEED


def turn_to(creature: Creature, target: Thing) -> float:
    """Returns the time that the turn takes."""
    seconds = turning_time(creature, target.position)
    heading = creature.position.bearing_to(target.position)
    stance = short(creature.stance)
    order(creature, m.TurnToObject(stance=stance, target_guid=target.guid, target_heading=heading))
    creature.position = creature.position.facing(heading)
    creature.motion = standing(creature)
    return seconds
