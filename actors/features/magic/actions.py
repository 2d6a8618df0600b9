"""Casting spells."""

import math

import attrs

from portalspace.actors.character.arguments import check_type, to_optional_target
from portalspace.actors.character.context import Context, Waits
from portalspace.actors.entity import Entity, Kind
from portalspace.actors.errors import ActionRefused
from portalspace.actors.events.entities import Spawned
from portalspace.actors.features.chat.events import Notice
from portalspace.actors.features.combat.stances import take_stance
from portalspace.actors.features.combat.state import CombatMode
from portalspace.actors.features.hands import HandAction, check_alive, player, reach
from portalspace.actors.features.sheet.events import VitalChanged
from portalspace.actors.features.using.activation import use_done
from portalspace.net import messages as m
from portalspace.net.names import ErrorCode
from portalspace.world.motion.orders import Target

_FAILURES = ("disrupted spell casting",)
_COMPONENTS = "consumed the following components"
_LONGEST_FLIGHT = 5.0
_RECOIL = 1.5


@attrs.define
class _LastBolt:
    target: int = 0
    landed_by: float = -math.inf


@attrs.frozen
class Cast(HandAction[None]):
    spell: int = attrs.field(validator=check_type)
    target: Target | None = attrs.field(default=None, converter=to_optional_target)

    def do(self, me: Context) -> Waits[None]:
        target = me.entity(self.target) if self.target else player(me)
        message = self._request(me, target)
        with me.preparing():
            yield from take_stance(me, CombatMode.MAGIC)
        me.release(target)  # The spell may be the end of it.
        yield from reach(me, player(me), lambda: _cast(me, message))
        if me.replies(m.UseDone):
            raise ActionRefused("The server did not begin the spell.")
        _check_effect(me, target)

    def _request(self, me: Context, target: Entity) -> m.ClientMessage:
        tables = me.state.sheet.tables
        row = tables.spells.get(self.spell) if tables else None
        if self.spell not in me.state.spells:
            what = row.name if row else f"Spell {self.spell}"
            code = ErrorCode.YOU_DONT_KNOW_THAT_SPELL
            raise ActionRefused(f"{what} is not in the character's spell book.", code)
        if row and row.needs_target and self.target is None:
            raise ActionRefused(f"{row.name} needs a target.")
        if row and not row.target_types:
            return m.MagicCastUntargetedSpell(self.spell)
        return m.MagicCastTargetedSpell(target.guid, self.spell)


def _cast(me: Context, message: m.ClientMessage) -> Waits[None]:
    try:
        yield from use_done(me, message, *_FAILURES)
    except ActionRefused as error:
        # If the target gets out of range during the gestures, ACE ends the cast twice.
        if error.code == ErrorCode.MISSILE_OUT_OF_RANGE and not me.replies(m.UseDone):
            yield from me.outwait(lambda: len(me.heard(m.UseDone)) > 1, _RECOIL)
        raise


def _check_effect(me: Context, target: Entity) -> None:
    """The mana is spent as the spell is released, and the first line after that tells its effect.

    A bolt's line comes when it lands, which may be during the next cast.
    """
    mana = [each for each in me.history.of(VitalChanged) if each.change.vital == "mana"]
    lines = [
        each.change.text
        for each in me.history.of(Notice)
        if each.change.kind == "magic"
        and _COMPONENTS not in each.change.text
        and not (mana and each.number < mana[-1].number)
    ]
    if not lines:
        check_alive(me)
    last = me.memory(_LastBolt)
    if any(each.entity.kind is Kind.PROJECTILE for each in me.heard(Spawned)):
        may_be_the_last = last.target == target.guid and me.now < last.landed_by
        last.target, last.landed_by = target.guid, me.now + _LONGEST_FLIGHT
        if may_be_the_last:
            return
    failures = (f"{target.name} resists your spell", f"You fail to affect {target.name}")
    if lines and lines[0].startswith(failures):
        last.landed_by = -math.inf
        raise ActionRefused(lines[0])
