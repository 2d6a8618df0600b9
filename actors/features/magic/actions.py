"""Casting spells."""

import attrs

from portalspace.actors.character.procedure import Context, Steps
from portalspace.actors.errors import ActionRefused
from portalspace.actors.features.combat.stances import take_stance
from portalspace.actors.features.combat.state import CombatMode
from portalspace.actors.features.hands import HandAction, activate, player
from portalspace.net import messages as m
from portalspace.net.names import ErrorCode
from portalspace.world.motion.orders import Target

_SPELL_FAILURES = (" resists your spell", "disrupted spell casting", "You fail to affect ")


@attrs.frozen
class Cast(HandAction):
    spell: int
    target: Target | None

    def do(self, me: Context) -> Steps[None]:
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
        yield from activate(me, player(me), message, *_SPELL_FAILURES)
