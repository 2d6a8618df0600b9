"""Recalls, dying on purpose, and seeing a teleport through."""

import attrs

from portalspace.actors.character.arguments import choose
from portalspace.actors.character.context import ANSWER_TIME, Context, Waits
from portalspace.actors.character.procedure import Procedure
from portalspace.actors.errors import ActionError, ActionRefused
from portalspace.actors.events.entities import Arrived, EnteredPortalSpace
from portalspace.actors.features.chat.events import Notice
from portalspace.actors.features.combat.events import Died
from portalspace.actors.features.diversions import count_diversions
from portalspace.actors.features.hands import HandAction, check_alive, stand_still
from portalspace.actors.features.reasons import complaint, last_reply, refusal
from portalspace.actors.features.sheet.events import VitalChanged
from portalspace.classes import frozen
from portalspace.net import messages as m
from portalspace.net.names import ErrorCode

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


def pass_through(me: Context) -> Waits[None]:
    """Sees the use of a portal through. ACE marks a portal's own teleport with an error code."""

    def is_through() -> bool:
        return any(each.error == ErrorCode.I_TELEPORTED for each in me.heard(m.WeenieError))

    me.allow(TRAVEL_DEADLINE)
    if not (yield from me.expect(lambda: is_through() or complaint(me), PORTAL_DELAY)):
        check_alive(me)
    if not is_through():
        raise refusal(me, "The portal did not teleport the character.")
    yield from me.until(lambda: me.heard(Arrived) and not me.world.in_portal_space)


def _to_destination(name: str) -> str:
    return choose("place to recall to", name, {each: each for each in RECALLS})


@frozen
class Recall(HandAction[None]):
    to: str = attrs.field(default="lifestone", converter=_to_destination)

    def do(self, me: Context) -> Waits[None]:
        yield from stand_still(me)
        diversions = count_diversions(me)
        yield from me.ask(RECALLS[self.to]())
        if not any(notice.kind == "recall" for notice in me.replies(Notice)):
            raise last_reply(me, "The server did not begin the recall.")

        def is_too_far() -> bool:
            return any(each.code == ErrorCode.YOU_HAVE_MOVED_TOO_FAR for each in me.heard(Notice))

        # A recall cannot be called off, and the character is busy until its end. An earlier
        # teleport may be someone else's doing: ACE then says at the end that it has moved too far.
        me.allow(TRAVEL_DEADLINE)
        over_at = me.now + _RECALL_TIME
        yield from me.outwait(lambda: me.heard(EnteredPortalSpace) or complaint(me), ANSWER_TIME)
        if me.now < over_at:
            yield from me.expect(lambda: complaint(me), over_at - me.now)
        if diversions().deaths and not is_too_far():
            raise ActionError("The character died during the recall.")
        if is_too_far():
            check_alive(me)
            raise refusal(me, "", ErrorCode.YOU_HAVE_MOVED_TOO_FAR)
        yield from travel(me, 0.0)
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
