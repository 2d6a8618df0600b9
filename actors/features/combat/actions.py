"""Melee and missile attacks."""

import attrs

from portalspace.actors.character.procedure import Context, Steps
from portalspace.actors.entity import Entity, Kind
from portalspace.actors.errors import ActionRefused, TargetGone
from portalspace.actors.events.entities import Spawned
from portalspace.actors.features.combat.events import AttackMissed, DamageDealt, Killed
from portalspace.actors.features.combat.stances import held, take_stance
from portalspace.actors.features.combat.state import AttackResult, CombatMode
from portalspace.actors.features.hands import HAND_DEADLINE, HandAction, approach, distance_to
from portalspace.actors.features.reasons import refusal
from portalspace.net import messages as m
from portalspace.net.names import AttackHeight, EquipMask, ErrorCode
from portalspace.world.motion.orders import Target

FIGHT_DEADLINE = 300.0
_CHARGE_RANGE = 8.0
"""From further off we run up ourselves, since the server's charge gives up after 15 metres."""

_FLIGHT = 3.0


@attrs.frozen
class Attack(HandAction):
    target: Target
    power: float
    height: AttackHeight
    to_the_death: bool

    def do(self, me: Context) -> Steps[AttackResult]:
        foe = me.entity(self.target)
        if foe.guid in me.state.fallen:
            raise TargetGone(f"{foe.name} is already dead")
        shooting = held(me, EquipMask.MISSILE_WEAPON) is not None
        yield from take_stance(me, CombatMode.MISSILE if shooting else CombatMode.MELEE)
        if not shooting and distance_to(me, foe) > _CHARGE_RANGE:
            yield from approach(me, foe, within=1.0)
        total, due = AttackResult(), me.now + FIGHT_DEADLINE
        while True:
            bout = yield from self._bout(me, foe, shooting, due)
            hits, misses, damage = (
                a + b
                for a, b in zip(attrs.astuple(total)[:3], attrs.astuple(bout)[:3], strict=True)
            )
            total = AttackResult(hits, misses, damage, bout.killed)
            if total.killed or not self.to_the_death:
                return total

    def _bout(self, me: Context, foe: Entity, shooting: bool, due: float) -> Steps[AttackResult]:
        """One request's blows. The server repeats them if AutoRepeatAttacks is set.

        It sends an AttackDone without an error between two blows, and one with an error last.
        """

        def is_over() -> bool:
            if _tally(me, foe).killed:
                me.release(foe)
            return any(done.error for done in me.heard(m.AttackDone))

        def shots() -> int:
            fired = (event.entity.kind is Kind.PROJECTILE for event in me.heard(Spawned))
            return sum(fired) if shooting else 0

        def has_struck() -> object:
            return any(attrs.astuple(_tally(me, foe))) or shots() or me.heard(m.AttackDone)

        request = m.TargetedMissileAttack if shooting else m.TargetedMeleeAttack
        me.send(m.QueryHealth(foe.guid))
        me.undo = lambda: me.runner.transmit(m.CancelAttack())
        if self.to_the_death:
            me.allow(min(HAND_DEADLINE, due - me.now))  # The server may ignore the request.
        yield from me.exchange(request(foe.guid, self.height, self.power), has_struck)
        if self.to_the_death:
            me.allow(due - me.now)
        elif not (me.settled or is_over()):
            me.send(m.CancelAttack())
        while not is_over():
            yield None
        me.undo = None
        if shots():
            yield from me.expect(lambda: any(attrs.astuple(_tally(me, foe))), _FLIGHT)
        result = _tally(me, foe)
        if me.state.dead and not result.killed:
            raise ActionRefused("The character is dead.", ErrorCode.DEAD)
        if not result.killed:
            me.entity(self.target)  # Another may have killed it meanwhile.
        if not (any(attrs.astuple(result)) or shots()):
            raise refusal(me, f"The server would not let the character attack {foe.name}.")
        return result if any(attrs.astuple(result)) else AttackResult(misses=1)


def _tally(me: Context, foe: Entity) -> AttackResult:
    hits, kills = me.heard(DamageDealt), me.heard(Killed)
    is_gone = foe.guid not in me.world.entities
    return AttackResult(
        len(hits) + len(kills),
        len(me.heard(AttackMissed)),
        sum(hit.damage for hit in hits),
        foe.guid in me.state.fallen or (is_gone and bool(kills)),
    )
