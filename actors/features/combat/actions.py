"""Stances, and melee and missile attacks."""

import functools
from collections.abc import Callable

import attrs

from portalspace.actors.character.arguments import check_fraction, choose, to_target
from portalspace.actors.character.context import Context, Waits
from portalspace.actors.entity import Entity
from portalspace.actors.errors import ActionRefused, NoRoute, OutOfAmmunition, TargetGone
from portalspace.actors.features.combat.bouts import OUT_OF_AMMUNITION, Bout
from portalspace.actors.features.combat.stances import held, take_stance
from portalspace.actors.features.combat.state import AttackResult, CombatMode
from portalspace.actors.features.hands import (
    HAND_DEADLINE,
    HandAction,
    check_alive,
    distance_to,
    was_led,
)
from portalspace.actors.features.inventory.slots import MAIN_HAND
from portalspace.actors.features.reaching import come_into_sight, walk_up_to
from portalspace.actors.features.reasons import complaint, refusal
from portalspace.classes import define, frozen
from portalspace.net import messages as m
from portalspace.net.names import AttackHeight, EquipMask
from portalspace.world.flags import to_flag
from portalspace.world.motion.orders import Target

FIGHT_DEADLINE = 300.0

_CHARGE_RANGE = 8.0
"""From further off we run up ourselves, since the server's charge gives up after 15 metres."""

_LONGEST_BLOW = 4.0
"""ACE lets a blow land on what is in sight this far off, say on a ledge."""

_BLOCKED_SHOTS = 3
_FALSE_STARTS = 2
_REARMING_TIME = 2.0


def _to_mode(mode: CombatMode | str) -> CombatMode:
    return choose("combat mode", mode, CombatMode.__members__)


def _to_height(height: AttackHeight | str) -> AttackHeight:
    return choose("height", height, AttackHeight.__members__)


@frozen
class SetCombatMode(HandAction[None]):
    mode: CombatMode = attrs.field(converter=_to_mode)

    def do(self, me: Context) -> Waits[None]:
        yield from take_stance(me, self.mode)


@frozen
class _Fight(HandAction[AttackResult]):
    target: Target = attrs.field(converter=to_target)
    power: float = attrs.field(default=0.5, validator=check_fraction)
    height: AttackHeight = attrs.field(default=AttackHeight.MEDIUM, converter=_to_height)

    def _bout(self, me: Context, is_enough: Callable[[Bout], object]) -> Waits[Bout]:
        """Takes the stance for the weapon in hand, and fights a bout with at least one blow."""
        for _ in range(_FALSE_STARTS + 1):
            foe = me.entity(self.target)
            if foe.guid in me.state.fallen:
                raise TargetGone(f"{foe.name} is already dead")
            shooting = held(me, EquipMask.MISSILE_WEAPON) is not None
            with me.preparing():
                yield from take_stance(me, CombatMode.MISSILE if shooting else CombatMode.MELEE)
            if shooting:
                yield from come_into_sight(me, foe)
            else:
                yield from _close_with(me, foe)
            kind = m.TargetedMissileAttack if shooting else m.TargetedMeleeAttack
            bout = Bout(me, foe, shooting)
            request = kind(foe.guid, self.height, self.power)
            yield from bout.fight(request, functools.partial(is_enough, bout))
            if bout.has_struck or bout.result().killed:
                return bout
            check_alive(me)
            # An end with no reason may be left over from an attack that was called off.
            if complaint(me) or me.replies(m.AttackDone) or was_led(me):
                break
        me.entity(self.target)
        raise refusal(me, f"The server would not let the character attack {foe.name}.")


def _close_with(me: Context, foe: Entity) -> Waits[None]:
    try:
        yield from walk_up_to(me, foe, 1.0, _CHARGE_RANGE)
    except NoRoute:
        if distance_to(me, foe) > _LONGEST_BLOW:
            raise
        me.allow(HAND_DEADLINE)


@frozen
class Attack(_Fight):
    """Strikes or shoots once."""

    def do(self, me: Context) -> Waits[AttackResult]:
        return (yield from self._bout(me, lambda bout: True)).result()


@define
class _Blocked:
    """How many shots in a row at one target have hit the ground or a wall."""

    target: int = 0
    shots: int = 0


@frozen
class Kill(_Fight):
    """Attacks until the target is dead. Actions that are waiting get in between its blows.

    With `pause` it returns after one blow, so that its host can decide whether to go on.
    """

    pause: bool = attrs.field(default=False, converter=to_flag)

    def do(self, me: Context) -> Waits[AttackResult]:
        total, due = AttackResult(), me.now + FIGHT_DEADLINE
        foe, weapon, blocked = me.entity(self.target), held(me, MAIN_HAND), me.memory(_Blocked)
        if blocked.target != foe.guid or not self.pause:
            blocked.target, blocked.shots = foe.guid, 0

        def is_enough(bout: Bout) -> bool:
            me.allow(due - me.now)
            me.partial = total.plus(bout.result())
            return self.pause or _is_awaited(me) or blocked.shots + bout.blocked >= _BLOCKED_SHOTS

        while True:
            me.allow(min(HAND_DEADLINE, due - me.now))  # The server may ignore the request.
            bout = yield from self._bout(me, is_enough)
            me.partial = total = total.plus(bout.result())
            if not total.killed:
                _check_it_can_go_on(me, bout, blocked)
            if total.killed or self.pause:
                return total
            me.allow(due - me.now)
            me.release(foe)  # A spell that gets in may be the end of it.
            yield from _let_others_in(me, weapon)
            if foe.guid in me.state.fallen:
                return total.plus(AttackResult(killed=True))
            me.watch(foe)


def _check_it_can_go_on(me: Context, bout: Bout, blocked: _Blocked) -> None:
    check_alive(me)
    if bout.ran_out:
        raise OutOfAmmunition(OUT_OF_AMMUNITION)
    blocked.shots = 0 if bout.result().hits else blocked.shots + bout.blocked
    if blocked.shots >= _BLOCKED_SHOTS:
        blocked.shots = 0
        hint = " Its height is a guess: pass dats=." if me.world.height_is_guessed else ""
        raise ActionRefused(f"The character's shots hit the environment.{hint}")


def _is_awaited(me: Context) -> bool:
    """A second fight waits for the end of the first."""
    return bool(me.waiting - {Kill})


def _let_others_in(me: Context, weapon: Entity | None) -> Waits[None]:
    """Whoever takes the weapon out of the hand, say to cast a spell, gets time to put it back."""
    while _is_awaited(me):
        yield from me.give_way()
        now = held(me, MAIN_HAND)
        if (now and now.guid) == (weapon and weapon.guid):
            break
        yield from me.until(lambda: _is_awaited(me), me.now + _REARMING_TIME)
    yield from me.until(lambda: not me.world.in_portal_space)
    check_alive(me)
