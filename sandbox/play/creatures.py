"""What creatures do: stroll, speak, vanish and return, chase and fight."""

import math
from collections.abc import Callable, Generator

from portalspace.net import messages as m
from portalspace.net.names import DamageType, EquipMask
from portalspace.sandbox.model import descriptions, land, sight, walls
from portalspace.sandbox.model.ground import grounded, is_walkable, walked
from portalspace.sandbox.model.spells import Effect
from portalspace.sandbox.model.stamps import Stamps
from portalspace.sandbox.model.templates import Role, Template
from portalspace.sandbox.model.things import Creature, Player, Realm, Thing
from portalspace.sandbox.play import chat, doors, harm, motions, stances, vitals
from portalspace.sandbox.schedule import Routine
from portalspace.world.motion.commands import NON_COMBAT
from portalspace.world.motion.formulas import RUN_SPEED, WALK_SPEED
from portalspace.world.position import Position
from portalspace.world.shapes import HUMAN
from portalspace.world.vectors import Vec3

_PAUSE = (4.0, 40.0)
_TALKATIVENESS = 0.4
_WISP_STAYS, _WISP_IS_GONE = 20.0, 5.0

_STROLL_STEP = 1.0
_CHASE_STEP = 0.5
_RUNNING_TURN = 1.5
_STOPS_SHORT = motions.ARRIVAL_GAP / 2
_STRIKING_GAP = 1.0
_NEAR_ENOUGH = 0.01
_LEAST_HEADWAY = 0.1
_LEASH = 70.0
# A monster that cannot get this near its home by walking straight is put there.
_LOST = 3.0
_WIND_UP, _RECOVERY = 0.5, 1.5
_HIT_CHANCE = 0.75


def spawn(
    realm: Realm, template: Template, at: Position, name: str | None = None, amount: int = 1
) -> Thing:
    thing = realm.make(template, amount)
    thing.name = name or template.name
    if template.role in (Role.CHEST, Role.VENDOR):
        realm.fill(thing, template.holds)
    if isinstance(thing, Creature):
        thing.home = at
        thing.habit = (
            _flicker if template.role is Role.WISP else _stroll if template.roams else None
        )
    if template.role is Role.DOOR:
        doors.hang(thing)
    land.place(thing, at)
    _look_for_trouble(thing)
    return thing


def reincarnate(thing: Thing, *, newer: bool) -> None:
    if newer:
        thing.instance, thing.stamps = thing.instance + 1 & 0xFFFF, Stamps()
    for player in thing.audience():
        if not newer and player is not thing:
            player.send(descriptions.delete(thing))
        sight.show(player, thing)


def relocate(thing: Thing, to: Position) -> None:
    if isinstance(thing, Creature) and thing.alive:
        thing.home = to
        thing.do(_settle(thing))
    thing.stamps.advance("teleport")
    _step_to(thing, to)


def send_to(creature: Creature, goal: Position, *, run: bool) -> None:
    if creature.alive:
        creature.home, creature.habit, creature.foe = goal, None, None
        creature.do(_travel(creature, goal, run=run))


def alert(player: Player) -> None:
    """Let the monsters nearby notice a player who has moved."""
    for thing in player.visit.known.values():
        reach = thing.template.attacks_within
        is_near = reach and thing.position.distance_to(player.position) <= reach
        if is_near and walls.in_line_of_sight(thing, player):
            provoke(thing, player)


def provoke(monster: Thing, player: Player) -> None:
    if not isinstance(monster, Creature) or monster.foe:
        return
    if monster.alive and _can_hunt(monster, player):
        monster.foe = player
        monster.do(_fight(monster, player))


def _look_for_trouble(thing: Thing) -> None:
    if thing.template.attacks_within:
        for player in thing.audience():
            alert(player)


def _can_hunt(monster: Creature, player: Player) -> bool:
    present = player.alive and player.guid in monster.watchers and not player.visit.in_portal_space
    return present and monster.home.distance_to(player.position) <= _LEASH


def _stroll(creature: Creature) -> Routine:
    random, geometry, template = creature.realm.random, creature.realm.geometry, creature.template
    while True:
        yield random.uniform(*_PAUSE)
        if not creature.watchers:
            return
        if template.lines and random.random() < _TALKATIVENESS:
            chat.speak(creature, random.choice(template.lines))
        east, north = (random.uniform(-1, 1) * template.roams / math.sqrt(2) for _ in range(2))
        goal = grounded(geometry, creature.home.moved(Vec3(east, north)))
        if is_walkable(geometry, goal):
            yield from _travel(creature, goal, run=False)
        if template.attacks_within:
            creature.tasks.after(0.0, _look_for_trouble, creature)


def _flicker(wisp: Creature) -> Routine:
    """It is deleted and comes back with the same GUID and instance, as a cloaked thing does."""
    yield _WISP_STAYS
    if wisp.watchers:
        realm, wisp.when_gone = wisp.realm, None
        land.remove(wisp)
        realm.tasks.after(_WISP_IS_GONE, land.place, wisp, wisp.position)


def _settle(creature: Creature) -> Routine:
    creature.foe, creature.stance = None, NON_COMBAT
    motions.hold(creature)
    yield 0.0


def _travel(creature: Creature, goal: Position, *, run: bool) -> Routine:
    motions.go_to(creature, goal, run=run, run_rate=1.0)
    if creature.position.horizontal_distance_to(goal) > motions.ARRIVAL_GAP:
        speed = RUN_SPEED if run else WALK_SPEED
        yield from _advance(creature, lambda: goal, speed, _STOPS_SHORT, _STROLL_STEP)
    creature.motion = motions.standing(creature)


def _advance(
    creature: Creature,
    goal: Callable[[], Position | None],
    speed: float,
    distance: float,
    step: float,
) -> Generator[float, None, bool]:
    """Move as a client would have it move, until `distance` from the goal or there is no goal.

    It goes straight, and returns False if a wall or a door has stopped it.
    """
    realm = creature.realm
    if start := goal():
        creature.walking = True
        yield motions.turning_time(creature, start) / (_RUNNING_TURN if speed == RUN_SPEED else 1.0)
    while there := goal():
        left = creature.position.horizontal_distance_to(there)
        if left <= distance + _NEAR_ENOUGH:
            break
        stride = min(left - distance, speed * step)
        east, north, _ = creature.position.offset_to(there).scaled(stride / left)
        here = creature.position
        ahead = walked(realm.geometry, here, Vec3(east, north), walls.shut_doors(realm, here))
        yield stride / speed
        _step_to(creature, ahead.facing(here.bearing_to(there)))
        if left - ahead.horizontal_distance_to(there) < stride * _LEAST_HEADWAY:
            creature.walking = False
            motions.hold(creature)
            return False
    creature.walking = False
    return True


def _step_to(thing: Thing, position: Position) -> None:
    sight.move(thing, position)
    thing.broadcast(descriptions.position(thing))


def _fight(monster: Creature, player: Player) -> Routine:
    def quarry() -> Position | None:
        return player.position if _can_hunt(monster, player) else None

    monster.stance = stances.UNARMED
    motions.hold(monster)
    while quarry():
        if monster.position.horizontal_distance_to(player.position) > _reach(_STRIKING_GAP):
            motions.go_after(monster, player, run=True, run_rate=1.0, sticky=True)
            if (yield from _advance(monster, quarry, RUN_SPEED, _reach(_STOPS_SHORT), _CHASE_STEP)):
                continue
            break
        if not walls.in_line_of_sight(monster, player):
            break
        motions.gesture(monster, motions.Gesture.STRIKE, stick_to=player)
        yield _WIND_UP
        if quarry():
            _strike(monster, player)
        yield _RECOVERY
    yield from _settle(monster)
    monster.health = monster.max_health
    vitals.show_health(monster)
    yield from _travel(monster, monster.home, run=True)
    if monster.position.horizontal_distance_to(monster.home) > _LOST:
        monster.stamps.advance("teleport")
        _step_to(monster, monster.home)


def _reach(gap: float) -> float:
    return 2 * HUMAN.radius + gap


def _protects(item: Thing, player: Player, monster: Creature) -> bool:
    """A shield counts only in a fighting stance, and against a blow from the front."""
    if item.slot & EquipMask.SHIELD:
        aside = (player.position.bearing_to(monster.position) - player.position.heading) % 360
        return player.stance != NON_COMBAT and not 90 < aside < 270
    return bool(item.charge or not item.template.mana_rate)


def _strike(monster: Creature, player: Player) -> None:
    random = monster.realm.random
    if random.random() >= _HIT_CHANCE:
        player.send(m.EvasionDefenderNotification(monster.name))
        return
    working = (item for item in player.equipment if _protects(item, player, monster))
    armor = player.bonus(Effect.ARMOR) + sum(item.template.armor for item in working)
    damage = math.ceil(monster.template.damage * random.uniform(0.5, 1) * 100 / (100 + armor))
    harm.wound(player, damage, monster)
    if player.alive:
        share = damage / player.max_health
        player.send(m.DefenderNotification(monster.name, DamageType.BLUDGEON, share, damage))
