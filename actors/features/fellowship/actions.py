"""Founding, filling and leaving a fellowship."""

import attrs

from portalspace.actors.character.procedure import Context, Lane, Procedure, Steps
from portalspace.actors.entity import Kind
from portalspace.actors.errors import ActionRefused
from portalspace.actors.features.chat.events import Notice
from portalspace.actors.features.fellowship.state import Fellowship
from portalspace.actors.features.reasons import last_line
from portalspace.net import messages as m
from portalspace.net.names import ErrorCode, TextErrorCode
from portalspace.world.motion.orders import Target

_RECRUITING_FAILURES = {
    ErrorCode.FELLOWSHIP_DECLINED,
    ErrorCode.FELLOWSHIP_IGNORING_REQUESTS,
    ErrorCode.FELLOWSHIP_MEMBER,
    ErrorCode.FELLOWSHIP_TIMEOUT,
    ErrorCode.YOU_MUST_BE_LEADER_OF_FELLOWSHIP,
    ErrorCode.YOUR_FELLOWSHIP_IS_FULL,
    TextErrorCode.LOCKED_FELLOWSHIP_CANNOT_RECRUIT_X,
}


@attrs.frozen
class CreateFellowship(Procedure):
    lane = Lane.COMPANY
    name: str
    share_experience: bool

    def steps(self, me: Context) -> Steps[Fellowship]:
        # ACE would make a second one, and leave the first with a ghost for a member.
        if current := me.state.fellowship:
            raise ActionRefused(f"The character is already in the fellowship {current.name}.")
        yield from me.ask(m.FellowshipCreate(self.name, self.share_experience))
        if me.state.fellowship is None:
            raise last_line(me, "The server did not create the fellowship.")
        return me.state.fellowship


@attrs.frozen
class Recruit(Procedure):
    lane = Lane.COMPANY
    deadline = 40.0  # The other player has 30 seconds to answer.
    player: Target

    def steps(self, me: Context) -> Steps[None]:
        player = me.entity(self.player)
        if player.kind is not Kind.PLAYER:
            raise ActionRefused(f"{player.name} is no player.")
        excuses = (f"{player.name} is already a member", f"{player.name} is busy")

        def has_joined() -> bool:
            if me.state.fellowship is None:
                raise ActionRefused("The character is in no fellowship.")
            return player.guid in me.state.fellowship.members

        def failures() -> list[Notice]:
            heard = me.heard(Notice)
            return [
                n for n in heard if n.code in _RECRUITING_FAILURES or n.text.startswith(excuses)
            ]

        if has_joined():
            return
        me.request(m.FellowshipRecruit(player.guid))
        yield from me.until(lambda: has_joined() or failures())
        if not has_joined():
            raise ActionRefused(failures()[0].text, failures()[0].code)


@attrs.frozen
class QuitFellowship(Procedure):
    lane = Lane.COMPANY
    disband: bool

    def steps(self, me: Context) -> Steps[None]:
        if me.state.fellowship is not None:
            request = m.FellowshipQuitRequest(self.disband)
            yield from me.exchange(request, lambda: me.state.fellowship is None)
