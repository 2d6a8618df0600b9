"""Speech, tells, channels and server commands."""

from collections.abc import Callable

import attrs

from portalspace.actors.character.procedure import Context, Lane, Procedure, Steps
from portalspace.actors.errors import ActionRefused
from portalspace.actors.features.chat.events import Chat, Notice
from portalspace.actors.features.chat.state import ROOMS
from portalspace.actors.features.reasons import CHAT_FAILURES, GAGGED, last_line
from portalspace.net import messages as m
from portalspace.net.names import Channel, TurbineChatType
from portalspace.world.motion.orders import Target

CHAT_INTERVAL = 0.5
_COMMAND_FAILURES = ("Unknown command", "Invalid parameter count")


@attrs.frozen
class _Line(Procedure):
    lane = Lane.VOICE
    text: str

    def pace(self, me: Context) -> Steps[None]:
        if not self.text.strip():
            raise ActionRefused("there is nothing to say")
        yield from me.sleep_until(me.runner.next_line)
        me.runner.next_line = me.now + CHAT_INTERVAL

    def echoed(self, me: Context, channel: str) -> bool:
        return any(each.own and each.channel == channel for each in me.heard(Chat))

    def aloud(self, me: Context, message: m.ClientMessage, channel: str) -> Steps[None]:
        yield from self.pace(me)
        yield from me.exchange(message, lambda: self.echoed(me, channel) or _silenced(me))
        if not self.echoed(me, channel):
            _check(me)

    def afar(
        self, me: Context, message: m.ClientMessage, sent: Callable[[], object]
    ) -> Steps[None]:
        yield from self.pace(me)
        yield from me.ask(message)
        _check(me)
        if not sent():
            raise last_line(me, "The server did not pass the line on.")


def _silenced(me: Context) -> list[Notice]:
    return [
        notice
        for notice in me.heard(Notice)
        if notice.code in CHAT_FAILURES
        or (notice.kind == "transient" and (GAGGED in notice.text or "disabled" in notice.text))
    ]


def _check(me: Context) -> None:
    for notice in _silenced(me):
        raise ActionRefused(notice.text, notice.code)


@attrs.frozen
class Say(_Line):
    def steps(self, me: Context) -> Steps[None]:
        if self.text.startswith("@"):
            raise ActionRefused("the server takes a line that starts with @ for a command")
        yield from self.aloud(me, m.Talk(self.text), "say")


@attrs.frozen
class Emote(_Line):
    def steps(self, me: Context) -> Steps[None]:
        yield from self.aloud(me, m.Emote(self.text), "emote")


@attrs.frozen
class SendTell(_Line):
    to: str | Target

    def steps(self, me: Context) -> Steps[None]:
        to = self.to
        yield from self.afar(
            me,
            m.TellRequest(self.text, to)
            if isinstance(to, str)
            else m.TalkDirect(self.text, to.guid),
            lambda: me.heard(m.Tell) or any(n.kind == "outgoing_tell" for n in me.heard(Notice)),
        )


@attrs.frozen
class SayOn(_Line):
    channel: str

    def steps(self, me: Context) -> Steps[None]:
        if self.channel not in ROOMS:
            message = m.ChatChannel(Channel[self.channel.upper()], self.text)
            yield from self.afar(me, message, lambda: self.echoed(me, self.channel))
        elif room := me.state.rooms.get(self.channel):
            kind = TurbineChatType[self.channel.upper()]
            line = m.TurbineChatRequest(
                room=room, text=self.text, sender_guid=me.guid, chat_type=kind
            )
            yield from self.afar(me, line, lambda: me.heard(m.TurbineChatResponse))
        else:
            raise ActionRefused(f"The character has no {self.channel} channel.")


@attrs.frozen(repr=False)
class Command(_Line):
    def __repr__(self) -> str:
        return "Command(...)"  # Some commands take a password.

    def steps(self, me: Context) -> Steps[list[str]]:
        yield from self.pace(me)
        yield from me.ask(m.Talk(f"@{self.text}"))
        lines = [each.text for each in me.heard(m.SystemChat)]
        for line in lines:
            if line.startswith(_COMMAND_FAILURES):
                raise ActionRefused(line)
        return lines
