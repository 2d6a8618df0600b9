"""A player's own movement, which the server checks a little, echoes and relays."""

import math

from portalspace.net import messages as m
from portalspace.net.names import ChatType, Vital
from portalspace.sandbox.model import descriptions, sight, walls
from portalspace.sandbox.model.ground import floor_below
from portalspace.sandbox.model.things import Player
from portalspace.sandbox.play import approach, creatures, harm, motions, travel, vitals
from portalspace.sandbox.play.handlers import handles
from portalspace.sandbox.schedule import Routine
from portalspace.world.cells import landblocks_apart
from portalspace.world.motion import commands, formulas
from portalspace.world.motion.states import interpret
from portalspace.world.position import Position

_LONGEST_STEP = 50.0
_HIGHEST_RISE = 10.0
_JUMP_GRACE = 1.0
_RELAY_INTERVAL = 1.0
_MAX_EMOTES = 6
_SAFE_LANDING_SPEED = 15.75
_DAMAGE_PER_SPEED = 7.76


@handles(m.AutonomousPosition)
def _report(player: Player, report: m.AutonomousPosition) -> None:
    if _accept(player, report.position, report.contact):
        _relay_position(player)


@handles(m.MoveToState)
def _steer(player: Player, report: m.MoveToState) -> None:
    approach.interrupt(player)
    motions.order(player, _as_seen(player, report), autonomous=True)
    if not _accept(player, report.position, report.contact):
        return
    # Onlookers get this position only if they have had none for a second.
    if player.realm.now - player.visit.shown_at >= _RELAY_INTERVAL:
        _relay_position(player)
    else:
        player.send(descriptions.position(player))


@handles(m.Jump)
def _jump(player: Player, jump: m.Jump) -> None:
    speed = jump.velocity.length
    if not math.isfinite(speed + jump.extent):
        return
    approach.interrupt(player)
    player.visit.jumped_at = player.realm.now
    cost = formulas.jump_stamina(min(max(jump.extent, 0.0), 1.0), player.load)
    vitals.change(player, Vital.STAMINA, -cost)
    capped = jump.velocity.scaled(formulas.MAX_SPEED / max(speed, formulas.MAX_SPEED))
    motions.order(player, m.InterpretedMotion(stance=0), autonomous=True)
    player.motion = motions.standing(player)
    player.broadcast(
        m.VectorUpdate(
            guid=player.guid,
            velocity=player.position.rotation.rotate(capped),
            instance_seq=player.instance,
            vector_seq=player.stamps.advance("vector"),
        )
    )
    player.tasks.start(_fall(player, capped.z))


def _fall(player: Player, rising: float) -> Routine:
    """The server flies a jump itself, from the height that the client last claimed."""
    start, teleports = player.position, player.stamps["teleport"]
    drop = max(start.origin.z - floor_below(player.realm.geometry, start).origin.z, 0.0)
    speed = math.sqrt(rising**2 + 2 * formulas.GRAVITY * drop)
    if (damage := round((speed - _SAFE_LANDING_SPEED) * _DAMAGE_PER_SPEED)) > 0:
        yield (rising + speed) / formulas.GRAVITY
        if player.stamps["teleport"] == teleports:
            player.inform(f"The fall does you {damage} points of impact damage.", ChatType.COMBAT)
            harm.wound(player, damage, None)


def _accept(player: Player, position: Position, contact: bool) -> bool:
    visit = player.visit
    if visit.in_portal_space or not position.is_valid:
        return False
    position = position.normalised()
    if _is_a_leap(player.position, position):
        return False
    if not contact and visit.last_ground and _is_flying(player, visit.last_ground, position):
        travel.force(player, visit.last_ground)
        return False
    walls.note_trespass(player, position)
    visit.airborne = not contact
    if contact:
        visit.last_ground = position
    sight.move(player, position)
    creatures.alert(player)
    return True


def _is_a_leap(old: Position, new: Position) -> bool:
    apart = landblocks_apart(old.cell, new.cell)
    too_far = apart > 1 and old.distance_to(new) > _LONGEST_STEP
    return too_far or (apart > 0 and old.indoors and new.indoors)


def _is_flying(player: Player, ground: Position, new: Position) -> bool:
    return (
        new.landblock == ground.landblock
        and new.origin.z - ground.origin.z > _HIGHEST_RISE
        and player.realm.now - player.visit.jumped_at > _JUMP_GRACE
    )


def _relay_position(player: Player) -> None:
    player.visit.shown_at = player.realm.now
    player.broadcast(descriptions.position(player))


def _as_seen(player: Player, report: m.MoveToState) -> m.InterpretedMotion:
    """The keys that a player holds, as the motion that others see. Its own speeds are ignored."""
    raw = report.raw_state
    running = raw.hold_key == commands.HoldKey.RUN
    hold_key = commands.HoldKey.RUN if running else commands.HoldKey.NONE
    run_rate = player.run_rate if running else 1.0

    def axis(command: int | None, *, held_back: bool) -> tuple[int | None, float | None]:
        if not command or held_back:
            return None, None
        command, speed = interpret(command, 1.0, hold_key, run_rate)
        return motions.short(command), None if speed == 1 else speed

    forward, forward_speed = axis(raw.forward_command, held_back=report.standing_long_jump)
    sidestep, sidestep_speed = axis(raw.sidestep_command, held_back=report.standing_long_jump)
    turn, turn_speed = axis(raw.turn_command, held_back=False)
    stance = motions.short(raw.style or commands.NON_COMBAT)
    emotes = [
        item.command
        for item in raw.commands[:_MAX_EMOTES]
        if commands.widen(item.command) & commands.CHAT_EMOTE and item.speed == 1
    ]
    state = m.MotionState(
        style=stance,
        forward_command=forward,
        sidestep_command=sidestep,
        turn_command=turn,
        forward_speed=forward_speed,
        sidestep_speed=sidestep_speed,
        turn_speed=turn_speed,
        commands=tuple(motions.numbered(player, emote, autonomous=True) for emote in emotes),
    )
    return m.InterpretedMotion(
        standing_long_jump=report.standing_long_jump, stance=stance, state=state
    )
