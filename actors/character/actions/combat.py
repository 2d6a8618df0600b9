"""Melee and missile attacks, and spells."""

from typing import NamedTuple

import attrs

from portalspace.actors.character.actions import deeds
from portalspace.actors.character.actions.deeds import Deed
from portalspace.actors.character.actions.reasons import refusal
from portalspace.actors.character.actions.stances import held, take_stance
from portalspace.actors.character.procedure import Doer, Steps
from portalspace.actors.character.state.character import CombatMode
from portalspace.actors.entity import Entity, Kind
from portalspace.actors.errors import ActionRefused, TargetGone
from portalspace.actors.events.combat import AttackMissed, DamageDealt, Killed
from portalspace.actors.events.entities import Spawned
from portalspace.actors.protocol.steering import Target
from portalspace.net import messages as m
from portalspace.net.names import AttackHeight, EquipMask, ErrorCode

FIGHT_PATIENCE = 300.0
_CHARGE_RANGE = 8.0
"""From further off we run up ourselves, since the server's charge gives up after 15 metres."""

_FLIGHT = 3.0
_SPELL_FAILURES = (" resists your spell", "disrupted spell casting", "You fail to affect ")


class AttackResult(NamedTuple):
    """`damage` leaves out a killing blow, whose size the server does not tell."""

    hits: int = 0
    misses: int = 0
    damage: int = 0
    killed: bool = False


@attrs.frozen
class Attack(Deed):
    target: Target
    power: float
    height: AttackHeight
    to_the_death: bool

    def do(self, me: Doer) -> Steps[AttackResult]:
        foe = me.entity(self.target)
        if foe.guid in me.state.fallen:
            raise TargetGone(f"{foe.name} is already dead")
        shooting = held(me, EquipMask.MISSILE_WEAPON) is not None
        yield from take_stance(me, CombatMode.MISSILE if shooting else CombatMode.MELEE)
        if not shooting and deeds.distance_to(me, foe) > _CHARGE_RANGE:
            yield from deeds.approach(me, foe, within=1.0)
        total, due = AttackResult(), me.now + FIGHT_PATIENCE
        while True:
            bout = yield from self._bout(me, foe, shooting, due)
            hits, misses, damage = (a + b for a, b in zip(total[:3], bout[:3], strict=True))
            total = AttackResult(hits, misses, damage, bout.killed)
            if total.killed or not self.to_the_death:
                return total

    def _bout(self, me: Doer, foe: Entity, shooting: bool, due: float) -> Steps[AttackResult]:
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
            return any(_tally(me, foe)) or shots() or me.heard(m.AttackDone)

        request = m.TargetedMissileAttack if shooting else m.TargetedMeleeAttack
        me.send(m.QueryHealth(foe.guid))
        me.undo = lambda: me.runner.transmit(m.CancelAttack())
        if self.to_the_death:
            me.allow(min(deeds.PATIENCE, due - me.now))  # The server may ignore the request.
        yield from me.exchange(request(foe.guid, self.height, self.power), has_struck)
        if self.to_the_death:
            me.allow(due - me.now)
        elif not (me.settled or is_over()):
            me.send(m.CancelAttack())
        while not is_over():
            yield None
        me.undo = None
        if shots():
            yield from me.expect(lambda: any(_tally(me, foe)), _FLIGHT)
        result = _tally(me, foe)
        if me.state.dead and not result.killed:
            raise ActionRefused("The character is dead.", ErrorCode.DEAD)
        if not result.killed:
            me.entity(self.target)  # Another may have killed it meanwhile.
        if not (any(result) or shots()):
            raise refusal(me, f"The server would not let the character attack {foe.name}.")
        return result if any(result) else AttackResult(misses=1)


def _tally(me: Doer, foe: Entity) -> AttackResult:
    hits, kills = me.heard(DamageDealt), me.heard(Killed)
    is_gone = foe.guid not in me.world.entities
    return AttackResult(
        len(hits) + len(kills),
        len(me.heard(AttackMissed)),
        sum(hit.damage for hit in hits),
        foe.guid in me.state.fallen or (is_gone and bool(kills)),
    )


@attrs.frozen
class Cast(Deed):
    spell: int
    target: Target | None

    def do(self, me: Doer) -> Steps[None]:
        tables = me.state.sheet.tables
        row = tables.spells.get(self.spell) if tables else None
        if self.spell not in me.state.spells:
            what = row.name if row else f"Spell {self.spell}"
            code = ErrorCode.YOU_DONT_KNOW_THAT_SPELL
            raise ActionRefused(f"{what} is not in the character's spell book.", code)
        if row and row.needs_target and self.target is None:
            raise ActionRefused(f"{row.name} needs a target.")
        yield from take_stance(me, CombatMode.MAGIC)
        message: m.ClientMessage
        if row and not row.target_types:
            message = m.MagicCastUntargetedSpell(self.spell)
        else:
            message = m.MagicCastTargetedSpell(
                self.target.guid if self.target else me.guid, self.spell
            )
        yield from deeds.activate(me, deeds.player(me), message, *_SPELL_FAILURES)
