"""The blows that follow one request to attack. The server repeats them if AutoRepeatAttacks is set.

It sends an AttackDone without an error between two blows, and one with an error after the last.
"""

from portalspace.actors.character.context import Condition, Context, Waits
from portalspace.actors.entity import Entity
from portalspace.actors.features.chat.events import Notice
from portalspace.actors.features.combat.events import AttackMissed, DamageDealt, Killed
from portalspace.actors.features.combat.stances import held
from portalspace.actors.features.combat.state import AttackResult
from portalspace.actors.features.hands import being_led, distance_to, stand_still
from portalspace.net import messages as m
from portalspace.net.names import EquipMask

OUT_OF_AMMUNITION = "You are out of ammunition!"

_FLIGHT = 3.0
_CLEAVING_RANGE = 5.0
_THE_ENVIRONMENT = "missile attack hit the environment"


class Bout:
    def __init__(self, me: Context, foe: Entity, shooting: bool) -> None:
        self._me, self._foe = me, foe
        quiver = held(me, EquipMask.MISSILE_AMMO)
        weapon = held(me, EquipMask.MISSILE_WEAPON) if shooting else None
        self._missile = quiver if weapon and weapon.description.ammo_type else weapon
        self._may_cleave = not shooting and any(
            each.guid != foe.guid and distance_to(me, each) < _CLEAVING_RANGE
            for each in me.world.having(lambda it: it.name == foe.name and it.kind is foe.kind)
        )

    def fight(self, request: m.ClientMessage, is_enough: Condition) -> Waits[None]:
        """Calls the attack off when the blows are enough, and waits until the last has landed."""
        me = self._me

        def call_off() -> None:
            me.requests.send(m.CancelAttack())

        def undo() -> None:
            me.requests.led.add(me)
            call_off()

        with being_led(me, undo):
            yield from stand_still(me)
            me.send(m.QueryHealth(self._foe.guid))
            try:
                yield from me.exchange(request, lambda: self.has_struck or me.heard(m.AttackDone))
                if not me.settled:
                    me.requests.led.discard(me)
                while not (self._is_over() or is_enough() or me.settled):
                    yield None
            finally:
                # An end that we hear of need not be the end of the blows, so we always say so.
                if not me.settled:
                    call_off()
            yield from me.await_answer(self._is_over)
        yield from me.outwait(lambda: self._reports() + self.blocked >= self._shots(), _FLIGHT)

    @property
    def has_struck(self) -> bool:
        return bool(self._reports() or self._shots() or self.blocked)

    @property
    def blocked(self) -> int:
        """How many shots hit the ground or a wall."""
        return sum(_THE_ENVIRONMENT in line.text for line in self._me.heard(m.SystemChat))

    @property
    def ran_out(self) -> bool:
        """Whether the last of the ammunition has been shot."""
        return any(OUT_OF_AMMUNITION in line.text for line in self._me.heard(Notice))

    def result(self) -> AttackResult:
        """A shot of which nothing more is heard has missed."""
        blows = self._blows()
        hits = [each for each in blows if isinstance(each, DamageDealt)]
        landed = len(hits) + self._has_killed()
        return AttackResult(
            landed,
            max(len(blows) - len(hits) + self.blocked, self._shots() - landed),
            sum(hit.damage for hit in hits),
            self._has_killed() or self._foe.guid in self._me.state.fallen,
        )

    def _is_over(self) -> bool:
        if self._has_killed() or self._foe.guid in self._me.state.fallen:
            self._me.release(self._foe)
        return any(done.error for done in self._me.heard(m.AttackDone))

    def _has_killed(self) -> bool:
        me, guid = self._me, self._foe.guid
        return bool(me.heard(Killed)) and (guid in me.state.fallen or guid not in me.world.entities)

    def _reports(self) -> int:
        return len(self._blows()) + self._has_killed()

    def _blows(self) -> list[DamageDealt | AttackMissed]:
        """A cleaving weapon hits bystanders too, in the same instant and after its target."""
        blows, instant = [], None
        for heard in self._me.history.of(DamageDealt, AttackMissed, m.AttackDone):
            if isinstance(heard.change, m.AttackDone):
                instant = None
            elif heard.change.target == self._foe.name:
                if not (self._may_cleave and heard.time == instant):
                    blows.append(heard.change)
                instant = heard.time
        return blows

    def _shots(self) -> int:
        """Another archer's arrows look like ours, so we count the ammunition that is spent."""
        if self._missile is None:
            return 0
        me, guid = self._me, self._missile.guid
        return sum(each.guid == guid for each in me.heard(m.SetStackSize)) + self.ran_out
