"""Casting spells."""

import math

import attrs

from portalspace.actors.character.arguments import check_type, to_optional_target
from portalspace.actors.character.context import Context, Waits
from portalspace.actors.character.history import Heard
from portalspace.actors.entity import Entity, Kind
from portalspace.actors.errors import ActionRefused, SpellResisted
from portalspace.actors.events.entities import Spawned
from portalspace.actors.features.chat.events import Notice
from portalspace.actors.features.combat.stances import take_stance
from portalspace.actors.features.combat.state import CombatMode
from portalspace.actors.features.hands import HandAction, check_alive, player
from portalspace.actors.features.reaching import reach
from portalspace.actors.features.sheet.events import VitalChanged
from portalspace.actors.features.using.activation import check_use
from portalspace.classes import define, frozen
from portalspace.net import messages as m
from portalspace.net.names import ErrorCode
from portalspace.world.motion.orders import Target

_COMPONENTS = "consumed the following components"
_LONGEST_FLIGHT = 5.0
_RECOIL = 1.5


@define
class _LastBolt:
    target: int = 0
    landed_by: float = -math.inf


@frozen
class Cast(HandAction[None]):
    spell: int = attrs.field(validator=check_type)
    target: Target | None = attrs.field(default=None, converter=to_optional_target)

    def do(self, me: Context) -> Waits[None]:
        target = me.entity(self.target) if self.target else player(me)
        message = self._request(me, target)
        with me.preparing():
            yield from take_stance(me, CombatMode.MAGIC)
        yield from reach(me, player(me), lambda: _cast(me, message, target))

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


def _cast(me: Context, message: m.ClientMessage, target: Entity) -> Waits[None]:
    mana = me.state.mana.current

    def is_done() -> object:
        if _releases(me, mana):
            me.release(target)  # The spell may be the end of it.
        return me.heard(m.UseDone)

    yield from me.exchange(message, is_done)
    begun = not me.replies(m.UseDone)
    if begun and me.heard(m.UseDone)[0].error == ErrorCode.MISSILE_OUT_OF_RANGE:
        # If the target gets out of range during the gestures, ACE ends the cast twice.
        yield from me.outwait(lambda: len(me.heard(m.UseDone)) > 1, _RECOIL)
    check_use(me, "disrupted spell casting")
    if not begun:
        raise ActionRefused("The server did not begin the spell.")
    _check_effect(me, target, _releases(me, mana))


def _releases(me: Context, mana: int) -> list[Heard]:
    """The falls in mana. One of them is the moment at which the spell was released."""
    falls = []
    for heard in me.history.of(VitalChanged):
        if heard.change.vital == "mana":
            if heard.change.current < mana:
                falls.append(heard)
            mana = heard.change.current
    return falls


def _check_effect(me: Context, target: Entity, releases: list[Heard]) -> None:
    """The first line after the release tells the spell's effect.

    A bolt's line comes when it lands, which may be during the next cast.
    """
    if not releases:
        check_alive(me)
    last = me.memory(_LastBolt)
    if any(each.entity.kind is Kind.PROJECTILE for each in me.heard(Spawned)):
        may_be_the_last = last.target == target.guid and me.now < last.landed_by
        last.target, last.landed_by = target.guid, me.now + _LONGEST_FLIGHT
        if may_be_the_last:
            return
    lines = [
        each
        for each in me.history.of(Notice)
        if each.change.kind == "magic" and _COMPONENTS not in each.change.text
    ]
    for release in [each.number for each in releases] or [-1]:  # Some casts cost nothing.
        line = next((each.change.text for each in lines if each.number > release), "")
        if line.startswith(f"{target.name} resists your spell"):
            last.landed_by = -math.inf
            raise SpellResisted(line)
        if line.startswith(f"You fail to affect {target.name}"):
            raise ActionRefused(line)
