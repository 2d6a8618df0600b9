"""A player's attacks. Only monsters can be attacked."""

import math
from collections.abc import Callable

from portalspace.net import messages as m
from portalspace.net.names import (
    CharacterOption,
    CombatMode,
    DamageType,
    EquipMask,
    ErrorCode,
    Vital,
)
from portalspace.sandbox.model import descriptions
from portalspace.sandbox.model.templates import Role
from portalspace.sandbox.model.things import Attack, Creature, Player
from portalspace.sandbox.play import (
    belongings,
    chat,
    creatures,
    harm,
    motions,
    projectiles,
    stances,
    trade,
    vitals,
)
from portalspace.sandbox.play.approach import approach, within_reach
from portalspace.sandbox.play.handlers import Refused, handles, require_idle
from portalspace.sandbox.schedule import Routine

_STICKY_REACH = 4.0
_HALF_SWING = 0.5
_HIT_CHANCE = 0.9
_FIST_DAMAGE = 4
_STAMINA_COST = 2
_FAREWELL_TIME = 15.0


def _attack_done(player: Player, request: object, code: int) -> tuple[m.ServerMessage, ...]:
    return (m.AttackDone(ErrorCode.ACTION_CANCELLED),)


@handles(m.ChangeCombatMode)
def _change_mode(player: Player, request: m.ChangeCombatMode) -> None:
    if request.mode in tuple(CombatMode):
        stances.take(player, CombatMode(request.mode))
        if player.visit.combat_mode is not CombatMode.NON_COMBAT:
            trade.break_off_for_combat(player)


@handles(m.CancelAttack)
def _cancel(player: Player, request: m.CancelAttack) -> None:
    stances.cancel_attack(player)


@handles(m.QueryHealth)
def _select(player: Player, request: m.QueryHealth) -> None:
    creature = belongings.find_anywhere(player, request.guid)
    player.visit.selected = request.guid
    if isinstance(creature, Creature):
        player.send(vitals.health_of(creature))


@handles(m.Suicide)
def _suicide(player: Player, request: m.Suicide) -> None:
    if not player.alive or player.visit.in_portal_space:
        raise Refused(ErrorCode.YOURE_TOO_BUSY)
    if not player.visit.dying.running:
        player.visit.dying = player.tasks.start(_say_farewell(player))


def _say_farewell(player: Player) -> Routine:
    deaths = player.deaths
    chat.speak(player, "Farewell.")
    yield _FAREWELL_TIME
    if player.deaths == deaths:
        harm.wound(player, player.health, player)


@handles(m.TargetedMeleeAttack, _attack_done)
def _melee(player: Player, request: m.TargetedMeleeAttack) -> None:
    _begin(player, CombatMode.MELEE, request.target_guid, request.power, _swing_at)


@handles(m.TargetedMissileAttack, _attack_done)
def _missile(player: Player, request: m.TargetedMissileAttack) -> None:
    _begin(player, CombatMode.MISSILE, request.target_guid, request.accuracy, _shoot_at)


def _begin(
    player: Player,
    mode: CombatMode,
    guid: int,
    power: float,
    fight: Callable[[Player, Attack], Routine],
) -> None:
    """A request made during an attack only sets the power of its next blow."""
    if player.visit.combat_mode is not mode:
        raise Refused
    require_idle(player)
    power = min(power, 1.0) if power > 0 else 0.0
    if player.visit.attack:
        player.visit.attack.power = power
        return
    target = player.visit.known.get(guid)
    if not (isinstance(target, Creature) and target.alive):
        raise Refused
    if target.role is not Role.MONSTER:
        raise Refused(f"{target.name} is not to be attacked.")
    player.visit.attacks_begun += 1
    attack = player.visit.attack = Attack(target, power)

    def steps() -> Routine:
        yield from fight(player, attack)
        stances.end_attack(player)

    attack.task = player.tasks.start(steps())


def _swing_at(player: Player, attack: Attack) -> Routine:
    target = attack.target
    if (yield from approach(player, target, turn=False, reach=_STICKY_REACH)):
        yield from _repeat(
            player, attack, _swing, lambda: within_reach(player, target, _STICKY_REACH)
        )


def _shoot_at(player: Player, attack: Attack) -> Routine:
    def in_range() -> bool:
        near = player.position.distance_to(attack.target.position) <= projectiles.RANGE
        if not near:
            player.send(m.WeenieError(ErrorCode.MISSILE_OUT_OF_RANGE))
        return near

    yield motions.turn_to(player, attack.target)
    if in_range():
        yield from _repeat(player, attack, _shoot, in_range)


def _repeat(
    player: Player,
    attack: Attack,
    blow: Callable[[Player, Attack], Routine],
    in_range: Callable[[], bool],
) -> Routine:
    def can_go_on() -> bool:
        return attack.target.alive and not player.busy and not attack.cancelled

    while can_go_on():
        attack.swinging = True
        vitals.change(player, Vital.STAMINA, -_STAMINA_COST)
        yield from blow(player, attack)
        attack.swinging = False
        if not (player.has_option(CharacterOption.AUTO_REPEAT_ATTACKS) and can_go_on()):
            return
        if not in_range():
            return
        player.send(m.AttackDone())
        attack.next_blow_at = player.realm.now + attack.power
        yield attack.power
        if can_go_on():
            player.send(m.CombatCommenceAttack())


def _swing(player: Player, attack: Attack) -> Routine:
    weapon = player.in_hand
    gesture = motions.Gesture.SLASH if weapon else motions.Gesture.STRIKE
    motions.gesture(player, gesture, stick_to=attack.target)
    yield _HALF_SWING
    if player.alive and attack.target.alive:
        damage = weapon.template.damage if weapon else _FIST_DAMAGE
        for victim in _victims(player, attack.target):
            _strike(player, victim, damage * (0.5 + attack.power), DamageType.SLASH)
    yield _HALF_SWING


def _victims(player: Player, target: Creature) -> list[Creature]:
    """A cleaving weapon also strikes the nearest other monster in reach."""
    if not (player.in_hand and player.in_hand.template.cleaves):
        return [target]
    others = (
        thing
        for thing in player.visit.known.values()
        if isinstance(thing, Creature) and thing.role is Role.MONSTER and thing is not target
        if thing.alive and player.gap_to(thing) <= _STICKY_REACH
    )
    return [target, *sorted(others, key=player.gap_to)[:1]]


def _shoot(player: Player, attack: Attack) -> Routine:
    motions.hold(player, motions.Pose.AIMING)
    yield _HALF_SWING
    bow, arrows = player.worn_at(EquipMask.MISSILE_WEAPON), player.worn_at(EquipMask.MISSILE_AMMO)
    if not (bow and arrows and player.alive) or player.visit.in_portal_space:
        attack.cancelled = True
        return

    def hit() -> None:
        _strike(player, attack.target, bow.template.damage, DamageType.PIERCE)

    if projectiles.is_stopped(player, attack.target) or player.fails_check():
        player.inform("Your missile attack hit the environment.")
    else:
        projectiles.launch(arrows.template, player, attack.target, hit, arcs=True)
    player.send(descriptions.pickup(arrows))
    belongings.consume(player, arrows, 1)
    if arrows.holder is None:
        player.send(m.CommunicationTransientString(stances.OUT_OF_AMMUNITION))
        stances.make_peace(player)
        return
    motions.hold(player)
    yield _HALF_SWING
    if arrows.slot:
        player.send(descriptions.parent(player, arrows))


def _strike(player: Player, target: Creature, most: float, kind: DamageType) -> None:
    """A killing blow is reported as a kill alone."""
    random = player.realm.random
    if random.random() < _HIT_CHANCE:
        damage = math.ceil(most * random.uniform(0.5, 1))
        harm.wound(target, damage, player)
        if target.alive:
            share = damage / target.max_health
            player.send(m.AttackerNotification(target.name, kind, share, damage))
    else:
        player.send(m.EvasionAttackerNotification(target.name))
    creatures.provoke(target, player)
