"""Founding, filling, leading and leaving a fellowship."""

import re

import attrs

from portalspace.actors.character.arguments import check_type, to_person, to_target
from portalspace.actors.character.claims import Answers
from portalspace.actors.character.context import Context, Waits
from portalspace.actors.character.procedure import Procedure
from portalspace.actors.entity import Kind
from portalspace.actors.errors import ActionRefused
from portalspace.actors.features.chat.events import Notice
from portalspace.actors.features.chat.state import is_meant
from portalspace.actors.features.fellowship.state import Fellowship
from portalspace.actors.features.reasons import bars_olthoi, last_reply
from portalspace.classes import frozen
from portalspace.net import messages as m
from portalspace.net.names import ErrorCode
from portalspace.world.flags import to_flag
from portalspace.world.motion.orders import Target

FELLOWSHIP = Answers(
    codes={
        ErrorCode.FELLOWSHIP_DECLINED,
        ErrorCode.FELLOWSHIP_TIMEOUT,
        ErrorCode.YOUR_FELLOWSHIP_IS_FULL,
    },
    phrases=(" your offer of fellowship", " declines your invite"),
)


@frozen
class CreateFellowship(Procedure[Fellowship]):
    claims = (FELLOWSHIP,)
    name: str = attrs.field(validator=check_type)
    share_experience: bool = attrs.field(default=True, converter=to_flag)

    def run(self, me: Context) -> Waits[Fellowship]:
        # ACE would make a second one, and leave the first with a ghost for a member.
        if current := me.state.fellowship:
            raise ActionRefused(f"The character is already in the fellowship {current.name}.")
        yield from me.ask(m.FellowshipCreate(self.name, self.share_experience))
        if me.state.fellowship is None:
            raise last_reply(me, "The server did not create the fellowship.")
        return me.state.fellowship


@frozen
class Recruit(Procedure[None]):
    claims = (FELLOWSHIP,)
    deadline = 40.0  # The other player has 30 seconds to answer.
    player: Target = attrs.field(converter=to_target)

    def run(self, me: Context) -> Waits[None]:
        player = me.entity(self.player)
        if player.kind is not Kind.PLAYER:
            raise ActionRefused(f"{player.name} is no player.")
        subject = re.compile(rf"{re.escape(player.name)} (is|has declined|did not|declines) ")

        def has_joined() -> bool:
            if me.state.fellowship is None:
                raise ActionRefused("The character is in no fellowship.")
            return player.guid in me.state.fellowship.members

        def failures() -> list[Notice]:
            """An earlier invitation may be declined now, so a late refusal must name the player."""
            replies = me.replies(Notice)
            at_once = [each for each in replies if each.kind == "error" or bars_olthoi(each)]
            return at_once + [
                each
                for each in me.heard(Notice)
                if subject.match(each.text) or each.code == ErrorCode.YOUR_FELLOWSHIP_IS_FULL
            ]

        if not has_joined():
            yield from me.ask(m.FellowshipRecruit(player.guid))
            yield from me.until(lambda: has_joined() or failures())
        if not has_joined():
            raise ActionRefused(failures()[0].text, failures()[0].code)


@frozen
class QuitFellowship(Procedure[None]):
    claims = (FELLOWSHIP,)
    disband: bool = attrs.field(default=False, converter=to_flag)

    def run(self, me: Context) -> Waits[None]:
        if me.state.fellowship is None:
            return
        if self.disband:
            _led(me, "disband the fellowship")
        yield from me.ask(m.FellowshipQuitRequest(self.disband))
        if me.state.fellowship is not None:
            raise last_reply(me, "The server did not let the character leave the fellowship.")


def _led(me: Context, deed: str) -> Fellowship:
    """ACE ignores in silence most of what only a leader may ask for."""
    if me.state.fellowship is None:
        raise ActionRefused("The character is in no fellowship.")
    if me.state.fellowship.leader_guid != me.guid:
        code = ErrorCode.YOU_MUST_BE_LEADER_OF_FELLOWSHIP
        raise ActionRefused(f"Only the leader can {deed}.", code)
    return me.state.fellowship


def _fellow(fellowship: Fellowship, who: str | int) -> m.Fellow:
    for fellow in fellowship.members.values():
        if is_meant(who, fellow.guid, fellow.name):
            return fellow
    raise ActionRefused(f"{who} is not in the fellowship.")


@frozen
class Dismiss(Procedure[None]):
    claims = (FELLOWSHIP,)
    who: str | int = attrs.field(converter=to_person)

    def run(self, me: Context) -> Waits[None]:
        fellow = _fellow(_led(me, "dismiss a fellow"), self.who)
        yield from me.ask(m.FellowshipDismissRequest(fellow.guid))
        if not any(each.guid == fellow.guid for each in me.replies(m.FellowshipDismiss)):
            raise last_reply(me, f"The server did not dismiss {fellow.name}.")


@frozen
class PassLeadership(Procedure[None]):
    claims = (FELLOWSHIP,)
    who: str | int = attrs.field(converter=to_person)

    def run(self, me: Context) -> Waits[None]:
        fellow = _fellow(_led(me, "pass the leadership on"), self.who)
        if fellow.guid != me.guid:
            yield from me.ask(m.FellowshipAssignNewLeader(fellow.guid))
            if not any(e.leader_guid == fellow.guid for e in me.replies(m.FellowshipFullUpdate)):
                raise last_reply(me, f"The server did not make {fellow.name} the leader.")


@frozen
class SetFellowshipOpen(Procedure[None]):
    claims = (FELLOWSHIP,)
    on: bool = attrs.field(default=True, converter=to_flag)

    def run(self, me: Context) -> Waits[None]:
        _led(me, "open or close the fellowship")
        yield from me.ask(m.FellowshipChangeOpenness(self.on))
        if not any(each.open == self.on for each in me.replies(m.FellowshipFullUpdate)):
            raise last_reply(me, "The server did not change the fellowship.")
