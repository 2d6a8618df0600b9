"""Speech, tells, channels and commands. The server answers each of them at once."""

import math

import attrs

from portalspace.actors.character.arguments import check_type, choose, to_target
from portalspace.actors.character.claims import Answers
from portalspace.actors.character.context import Context, Waits
from portalspace.actors.character.procedure import Procedure
from portalspace.actors.entity import Entity
from portalspace.actors.errors import ActionRefused
from portalspace.actors.events.entities import EnteredPortalSpace
from portalspace.actors.features.chat.events import Chat, Notice, Tell
from portalspace.actors.features.chat.readers import LastTell
from portalspace.actors.features.chat.state import ROOMS, plain_name
from portalspace.actors.features.reasons import check_reply, complaint, last_reply, refusal
from portalspace.classes import define, frozen
from portalspace.net import messages as m
from portalspace.net.names import Channel, TurbineChatType
from portalspace.net.passwords import hide_passwords
from portalspace.world.flags import to_flag
from portalspace.world.motion.orders import Target

CHAT_INTERVAL = 0.5

VOICE = Answers(messages=(m.TurbineChatResponse,))
_GAGGING = Answers(phrases=("chat privileges",))

_CHANNELS = {name.lower(): name.lower() for name in (*Channel.__members__, *ROOMS)}
_UNKNOWN = "Unknown command"
_COMMAND_FAILURES = (_UNKNOWN, "Invalid parameter count")


@define
class _Voice:
    next_line: float = -math.inf
    allowed: set[str] = attrs.Factory(set)
    """The commands that the account is known to have."""


def _speak(me: Context, text: str, message: m.ClientMessage) -> Waits[None]:
    if not text.strip():
        raise ActionRefused("there is nothing to say")
    voice = me.memory(_Voice)
    yield from me.sleep(voice.next_line - me.now)
    voice.next_line = me.now + CHAT_INTERVAL
    yield from me.ask(message)


def _check(me: Context, passed_on: object) -> None:
    if complaint(me) or not passed_on:
        raise last_reply(me, "The server did not pass the line on.")


def _echoed(me: Context, channel: str) -> bool:
    return any(each.own and each.channel == channel for each in me.heard(Chat))


def _aloud(me: Context, text: str, message: m.ClientMessage, channel: str) -> Waits[None]:
    yield from _speak(me, text, message)
    yield from me.await_answer(lambda: _echoed(me, channel) or complaint(me))
    if not _echoed(me, channel):
        raise refusal(me, "")


@frozen
class Say(Procedure[None]):
    claims = (VOICE,)
    text: str = attrs.field(validator=check_type, repr=lambda text: repr(hide_passwords(text)))

    def run(self, me: Context) -> Waits[None]:
        if self.text.startswith("@"):
            raise ActionRefused("the server takes a line that starts with @ for a command")
        yield from _aloud(me, self.text, m.Talk(self.text), "say")


@frozen
class Emote(Procedure[None]):
    claims = (VOICE,)
    text: str = attrs.field(validator=check_type)

    def run(self, me: Context) -> Waits[None]:
        yield from _aloud(me, self.text, m.Emote(self.text), "emote")


def _to_recipient(to: str | Entity | Target | int) -> str | Target:
    return to if isinstance(to, str) else to_target(to)


@frozen
class SendTell(Procedure[None]):
    claims = (VOICE,)
    text: str = attrs.field(validator=check_type)
    to: str | Target = attrs.field(converter=_to_recipient)

    def run(self, me: Context) -> Waits[None]:
        message: m.ClientMessage
        if isinstance(self.to, str):
            message = m.TellRequest(self.text, plain_name(self.to))
        else:
            message = m.TalkDirect(self.text, self.to.guid)
        yield from _speak(me, self.text, message)
        to_itself = any(each.own for each in me.replies(Tell))
        _check(me, to_itself or any(n.kind == "outgoing_tell" for n in me.replies(Notice)))


@frozen
class SendReply(Procedure[None]):
    claims = (VOICE,)
    text: str = attrs.field(validator=check_type)

    def run(self, me: Context) -> Waits[None]:
        sender = me.memory(LastTell).sender
        if sender is None:
            raise ActionRefused("No player has told the character anything.")
        yield from SendTell(self.text, sender).run(me)


def _to_channel(name: str) -> str:
    return choose("channel", name, _CHANNELS)


@frozen
class SayOn(Procedure[None]):
    claims = (VOICE,)
    text: str = attrs.field(validator=check_type)
    channel: str = attrs.field(converter=_to_channel)

    def run(self, me: Context) -> Waits[None]:
        channel, text = self.channel, self.text
        if channel not in ROOMS:
            yield from _speak(me, text, m.ChatChannel(Channel[channel.upper()], text))
            _check(me, _echoed(me, channel))
        elif room := me.state.rooms.get(channel):
            kind = TurbineChatType[channel.upper()]
            line = m.TurbineChatRequest(room=room, text=text, sender_guid=me.guid, chat_type=kind)
            yield from _speak(me, text, line)
            # ACE also acknowledges a line on a closed channel. A listener can tell by the echo.
            listens = f"listen_to_{channel}_chat" in me.state.options
            _check(me, _echoed(me, channel) if listens else me.heard(m.TurbineChatResponse))
        else:
            raise ActionRefused(f"The character has no {channel} channel.")


def _to_command(line: str) -> str:
    if not isinstance(line, str):
        raise TypeError(f"a command is text, not {type(line).__name__}")
    line = line.strip()
    return line[1:] if line.startswith(("@", "/")) else line


@frozen
class Command(Procedure[list[str]]):
    claims = (VOICE,)
    text: str = attrs.field(converter=_to_command, repr=False)  # Some commands take a password.

    def run(self, me: Context) -> Waits[list[str]]:
        yield from _speak(me, self.text, m.Talk(f"@{self.text}"))
        lines = [each.text for each in me.replies(m.SystemChat)]
        for line in lines:
            if line.startswith(_COMMAND_FAILURES):
                raise ActionRefused(line)
        if not me.replies(Notice) and not me.heard(EnteredPortalSpace):
            yield from _check_allowed(me, self.text.split()[0].lower())
        return lines


def _check_allowed(me: Context, command: str) -> Waits[None]:
    """ACE ignores a command that the account may not use, but its help then calls it unknown."""
    allowed = me.memory(_Voice).allowed
    if command not in allowed:
        yield from me.ask(m.Talk(f"@acehelp {command}"))
        if any(line.text == f"{_UNKNOWN}: {command}" for line in me.replies(m.SystemChat)):
            raise ActionRefused(f"This account may not use @{command}.")
        allowed.add(command)


@frozen
class ClientCommand(Procedure[list[str]]):
    """A command that the game's own client turns into a message, and whose answer is only words."""

    claims = (VOICE,)
    message: m.GameAction = attrs.field(validator=check_type)

    def run(self, me: Context) -> Waits[list[str]]:
        yield from me.ask(self.message)
        for line in me.replies(Notice):
            if line.kind == "error":
                raise ActionRefused(line.text, line.code)
        return [line.text for line in me.replies(Notice)]


@frozen
class Squelch(Procedure[None]):
    name: str = attrs.field(validator=check_type)
    on: bool = attrs.field(default=True, converter=to_flag)
    account: bool = attrs.field(default=False, converter=to_flag)

    def run(self, me: Context) -> Waits[None]:
        name = plain_name(self.name)
        if self.account:
            yield from me.ask(m.ModifyAccountSquelch(self.on, name))
        else:
            yield from me.ask(m.ModifyCharacterSquelch(self.on, name=name))
        if not me.replies(m.SetSquelchDB):
            check_reply(me, " is already squelched" if self.on else " is not squelched")


@frozen
class SetAfk(Procedure[None]):
    """`away` is None to leave it as it is, and `message` likewise."""

    away: bool | None = attrs.field(default=True, converter=attrs.converters.optional(bool))
    message: str | None = attrs.field(
        default=None, validator=attrs.validators.optional(attrs.validators.instance_of(str))
    )

    def run(self, me: Context) -> Waits[None]:
        if self.message is not None:
            yield from me.ask(m.SetAfkMessage(self.message))
        if self.away is not None:
            yield from me.ask(m.SetAfkMode(self.away))
