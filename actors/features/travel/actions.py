"""Recalls, and seeing a teleport through."""

import attrs

from portalspace.actors.character.procedure import Context, Steps
from portalspace.actors.events.entities import Arrived, EnteredPortalSpace
from portalspace.actors.features.chat.events import Notice
from portalspace.actors.features.hands import HandAction
from portalspace.actors.features.reasons import complaint, last_line, refusal
from portalspace.net import messages as m

TRAVEL_DEADLINE = 60.0


def travel(me: Context, within: float) -> Steps[None]:
    """Sees a teleport through that should begin `within` so many seconds."""
    me.allow(TRAVEL_DEADLINE)
    yield from me.expect(lambda: me.heard(EnteredPortalSpace) or complaint(me), within)
    if not me.heard(EnteredPortalSpace):
        raise refusal(me, "The server did not teleport the character.")
    yield from me.until(lambda: me.heard(Arrived))


@attrs.frozen
class Recall(HandAction):
    def do(self, me: Context) -> Steps[None]:
        yield from me.ask(m.TeleToLifestone())
        announced = any(notice.kind == "recall" for notice in me.heard(Notice))
        if not (announced or me.heard(EnteredPortalSpace)):
            raise last_line(me, "The server did not begin the recall.")
        yield from travel(me, self.deadline)
