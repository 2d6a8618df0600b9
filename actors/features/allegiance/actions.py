"""Swearing and breaking allegiance."""

import attrs

from portalspace.actors.character.arguments import to_person, to_target
from portalspace.actors.character.claims import Answers
from portalspace.actors.character.context import Context, Waits
from portalspace.actors.character.procedure import Procedure
from portalspace.actors.entity import Entity, Kind
from portalspace.actors.errors import ActionRefused, ActionTimedOut
from portalspace.actors.events.entities import ApproachEnded
from portalspace.actors.features.allegiance.state import Allegiance
from portalspace.actors.features.chat.events import Notice
from portalspace.actors.features.chat.state import is_meant
from portalspace.actors.features.friends.state import Person
from portalspace.actors.features.hands import HANDS, HandAction, was_led
from portalspace.actors.features.reaching import reach
from portalspace.actors.features.reasons import last_reply
from portalspace.classes import frozen
from portalspace.net import messages as m
from portalspace.world.motion.orders import Target

ALLEGIANCE = Answers(phrases=(" your offer of allegiance",))

_WALK_TIME = 15.0
_THINKING_TIME = 35.0  # The patron has 30 seconds to answer.


@frozen
class SwearAllegiance(HandAction[Allegiance]):
    claims = (HANDS, ALLEGIANCE)
    patron: Target = attrs.field(converter=to_target)

    def do(self, me: Context) -> Waits[Allegiance]:
        patron = me.entity(self.patron)
        if patron.kind is not Kind.PLAYER or patron.guid == me.guid:
            raise ActionRefused("Only another player can be a patron.")

        def sworn() -> Allegiance | None:
            known = me.state.allegiance
            return known if known and known.patron and known.patron.guid == patron.guid else None

        def is_over() -> object:
            return sworn() or _refusals(me, patron)

        def exchange() -> Waits[None]:
            yield from me.ask(m.SwearAllegiance(patron.guid))
            if not sworn() and any(each.kind == "error" for each in me.replies(Notice)):
                raise last_reply(me, "")
            if was_led(me):
                yield from me.expect(lambda: me.heard(ApproachEnded) or is_over(), _WALK_TIME)

        if not sworn():
            yield from reach(me, patron, exchange)
            me.allow(_THINKING_TIME + self.deadline)
            yield from me.expect(is_over, _THINKING_TIME)
        if allegiance := sworn():
            return allegiance
        if refusals := _refusals(me, patron):
            raise ActionRefused(refusals[0])
        raise ActionTimedOut(f"the oath did not reach {patron.name}")


def _refusals(me: Context, patron: Entity) -> list[str]:
    """An earlier oath may be declined now, so a late refusal must name the patron."""
    late = tuple(f"{patron.name} {words} " for words in ("is", "has declined", "did not respond"))
    at_once = [each.text for each in me.replies(Notice) if each.kind == "broadcast"]
    return at_once + [each.text for each in me.heard(Notice) if each.text.startswith(late)]


def _to_ally(who: str | Entity | Target | int | None) -> str | int | None:
    return None if who is None else to_person(who)


@frozen
class BreakAllegiance(Procedure[None]):
    """With the patron, or with the vassal or patron `who` is named."""

    claims = (ALLEGIANCE,)
    who: str | int | None = attrs.field(default=None, converter=_to_ally)

    def run(self, me: Context) -> Waits[None]:
        ally = self._ally(me)
        if ally is None:
            whom = "patron" if self.who is None else f"patron or vassal {self.who}"
            raise ActionRefused(f"The character has no {whom}.")
        yield from me.ask(m.BreakAllegiance(ally.guid))
        if self._ally(me) is not None:
            raise last_reply(me, f"The server did not break the allegiance with {ally.name}.")

    def _ally(self, me: Context) -> Person | None:
        known = me.state.allegiance
        if known is None or self.who is None:
            return known.patron if known else None
        allies = filter(None, (known.patron, *known.vassals))
        return next((each for each in allies if is_meant(self.who, each.guid, each.name)), None)
