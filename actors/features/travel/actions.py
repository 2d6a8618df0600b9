"""Recalls, dying on purpose, and seeing a teleport through."""

import attrs

from portalspace.actors.character.arguments import choose
from portalspace.actors.character.context import ANSWER_TIME, Context, Waits
from portalspace.actors.character.procedure import Procedure
from portalspace.actors.errors import ActionRefused
from portalspace.actors.events.entities import Arrived, EnteredPortalSpace
from portalspace.actors.features.chat.events import Notice
from portalspace.actors.features.combat.events import Died
from portalspace.actors.features.hands import HandAction, stand_still
from portalspace.actors.features.reasons import complaint, last_reply, refusal
from portalspace.actors.features.sheet.events import VitalChanged
from portalspace.net import messages as m
from portalspace.net.names import ErrorCode
from portalspace.world.frozen import frozen

TRAVEL_DEADLINE = 60.0

PORTAL_DELAY = 5.0
"""How long after its use a portal may take to begin the teleport."""

_RECALL_TIME = 16.0
"""The game's recalls take up to 15 seconds, after which ACE teleports or gives its reason."""

RECALLS: dict[str, type[m.GameAction]] = {
    "lifestone": m.TeleToLifestone,
    "hometown": m.RecallAllegianceHometown,
    "marketplace": m.TeleToMarketPlace,
    "house": m.TeleToHouse,
    "mansion": m.TeleToMansion,
    "pk_arena": m.TeleToPkArena,
    "pkl_arena": m.TeleToPklArena,
}


def travel(me: Context, within: float) -> Waits[None]:
    """Sees a teleport through that should begin `within` so many seconds."""
    me.allow(TRAVEL_DEADLINE)
    yield from me.expect(lambda: me.heard(EnteredPortalSpace) or complaint(me), within)
    if me.heard(Died):
        raise ActionRefused("The character died on the way.", ErrorCode.DEAD)
    if not me.heard(EnteredPortalSpace):
        raise refusal(me, "The server did not teleport the character.")
    yield from me.until(lambda: me.heard(Arrived))


def _to_destination(name: str) -> str:
    return choose("place to recall to", name, {each: each for each in RECALLS})


@frozen
class Recall(HandAction[None]):
    to: str = attrs.field(default="lifestone", converter=_to_destination)

    def do(self, me: Context) -> Waits[None]:
        yield from stand_still(me)
        yield from me.ask(RECALLS[self.to]())
        announced = any(notice.kind == "recall" for notice in me.replies(Notice))
        if not (announced or me.heard(EnteredPortalSpace)):
            raise last_reply(me, "The server did not begin the recall.")
        over_at = me.now + _RECALL_TIME

        def failure() -> object:
            return complaint(me) or me.heard(Died)

        # A recall cannot be called off, and the character is busy until its end.
        me.allow(TRAVEL_DEADLINE)
        yield from me.outwait(lambda: me.heard(EnteredPortalSpace) or failure(), ANSWER_TIME)
        yield from travel(me, 0.0)
        # The teleport may have been someone else's doing. If so, ACE says at the end of the recall
        # that the character has moved too far.
        if me.now < over_at:
            yield from me.expect(failure, over_at - me.now)
        if any(each.code == ErrorCode.YOU_HAVE_MOVED_TOO_FAR for each in me.heard(Notice)):
            raise refusal(me, "", ErrorCode.YOU_HAVE_MOVED_TOO_FAR)
        yield from me.until(lambda: not me.world.in_portal_space)


@frozen
class Die(Procedure[None]):
    """ACE kills the character after 15 seconds of last words, which cannot be called off."""

    deadline = TRAVEL_DEADLINE

    def run(self, me: Context) -> Waits[None]:
        yield from me.until(lambda: not (me.world.in_portal_space or me.state.dead))
        yield from me.ask(m.Suicide())
        if any(each.error == ErrorCode.YOURE_TOO_BUSY for each in me.replies(m.WeenieError)):
            raise refusal(me, "", ErrorCode.YOURE_TOO_BUSY)

        def has_died() -> bool:
            changes = me.heard(VitalChanged)
            return any(each.vital == "health" and not each.current for each in changes)

        yield from me.until(has_died)
        yield from me.until(lambda: not (me.world.in_portal_space or me.state.dead))
