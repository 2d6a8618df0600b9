"""Speech, emotes, tells, channels and Turbine chat rooms."""

from collections.abc import Mapping
from typing import Annotated, ClassVar

from portalspace.net.messages.base import ClientMessage, GameAction, GameEvent, Queue, ServerMessage
from portalspace.net.messages.codec.fields import (
    EMPTY,
    F32,
    U32,
    Ascii,
    Bool,
    Guid,
    Record,
    Str,
    Trailing,
    record,
)
from portalspace.net.messages.codec.kinds import (
    SizeOfRest,
)
from portalspace.net.messages.codec.text import ClientWideText, WideText


@record
class Talk(GameAction):
    """Speech, or a server command if it starts with `@`."""

    subtype = 0x0015
    text: Ascii


@record
class HearSpeech(ServerMessage):
    opcode = 0x02BB
    text: Str
    sender: Str
    sender_guid: Guid
    chat_type: U32 = 2


@record
class HearRangedSpeech(ServerMessage):
    opcode = 0x02BC
    text: Str
    sender: Str
    sender_guid: Guid
    range: F32
    chat_type: U32 = 2


@record
class Emote(GameAction):
    subtype = 0x01DF
    text: Ascii


@record
class EmoteText(ServerMessage):
    opcode = 0x01E0
    sender_guid: Guid
    sender: Str
    text: Str


@record
class SoulEmoteRequest(GameAction):
    subtype = 0x01E1
    text: Ascii


@record
class SoulEmote(ServerMessage):
    opcode = 0x01E2
    sender_guid: Guid
    sender: Str
    text: Str


@record
class TellRequest(GameAction):
    subtype = 0x005D
    text: Ascii
    target: Ascii


@record
class TalkDirect(GameAction):
    """A tell to a creature in view."""

    subtype = 0x0032
    text: Ascii
    target_guid: Guid


@record
class Tell(GameEvent):
    subtype = 0x02BD
    text: Str
    sender: Str
    sender_guid: Guid
    target_guid: Guid
    chat_type: U32 = 3
    secret_flags: U32 = 0


@record
class ChatChannel(GameAction):
    subtype = 0x0147
    channel: U32
    text: Ascii


@record
class ChannelBroadcast(GameEvent):
    """`sender` is empty in the echo of the player's own line."""

    subtype = 0x0147
    channel: U32
    sender: Str
    text: Str


@record
class SystemChat(ServerMessage):
    opcode = 0xF7E0
    text: Str
    chat_type: U32 = 0


@record
class CommunicationTransientString(GameEvent):
    subtype = 0x02EB
    text: Str


@record
class PopupString(GameEvent):
    subtype = 0x0004
    text: Str


@record(kw_only=True)
class SetTurbineChatChannels(GameEvent):
    """The room number of each channel; 0 if the player has none."""

    subtype = 0x0295
    allegiance: U32 = 0
    general: U32 = 2
    trade: U32 = 3
    lfg: U32 = 4
    roleplay: U32 = 5
    olthoi: U32 = 10
    society: U32 = 0
    celestial_hand: U32 = 7
    eldrytch_web: U32 = 8
    radiant_blood: U32 = 9


@record(kw_only=True)
class TurbineEnvelope(Record):
    """Addresses within the original chat service, which ACE ignores."""

    target_type: U32 = 1
    target_id: U32 = 0x000B_00B5
    transport_type: U32 = 1
    transport_id: U32 = 0x000B_00B5
    cookie: U32 = 0


@record(kw_only=True)
class _TurbineBlob(ServerMessage):
    opcode = 0xF7DE
    subtype_at = 8
    queue = Queue.LOGIN
    _size: ClassVar[Annotated[int, SizeOfRest(excess=8)]]
    subtype: ClassVar[U32]
    dispatch_type: U32 = 1
    envelope: TurbineEnvelope = TurbineEnvelope()
    _body_size: ClassVar[Annotated[int, SizeOfRest(excess=8)]]


@record(kw_only=True)
class TurbineChat(_TurbineBlob):
    subtype = 1
    room: U32
    sender: Annotated[str, WideText()]
    text: Annotated[str, WideText(trailer=16)]
    _trailer_size: ClassVar[U32] = 12
    sender_guid: Guid
    result: U32 = 0
    chat_type: U32


@record(kw_only=True)
class TurbineChatResponse(_TurbineBlob):
    """Acknowledges the request with the same `context`."""

    subtype = 5
    context: U32
    _response: ClassVar[U32] = 2
    _method: ClassVar[U32] = 2
    result: U32 = 0


@record(kw_only=True)
class TurbineChatRequest(ClientMessage):
    opcode = 0xF7DE
    _size: ClassVar[Annotated[int, SizeOfRest()]]
    _blob_type: ClassVar[U32] = 3
    dispatch_type: U32 = 2
    envelope: TurbineEnvelope = TurbineEnvelope(target_id=0, transport_type=0, transport_id=0)
    _body_size: ClassVar[Annotated[int, SizeOfRest()]]
    context: U32 = 0
    _response: ClassVar[U32] = 2
    _method: ClassVar[U32] = 2
    room: U32
    text: Annotated[str, ClientWideText()]
    _trailer_size: ClassVar[U32] = 12
    sender_guid: Guid
    result: U32 = 0
    chat_type: U32


@record
class AddChannel(GameAction):
    subtype = 0x0145
    channel: U32


@record
class RemoveChannel(GameAction):
    subtype = 0x0146
    channel: U32


@record
class ListChannels(GameAction):
    subtype = 0x0148
    channel: U32


@record
class ChannelList(GameEvent):
    """The players who listen to a channel."""

    subtype = 0x0148
    names: tuple[Str, ...] = ()


@record
class IndexChannels(GameAction):
    subtype = 0x0149


@record
class ChannelIndex(GameEvent):
    """The staff's channels that the player may join."""

    subtype = 0x0149
    names: Annotated[tuple[Str, ...], Trailing()] = ()


@record
class SetAfkMode(GameAction):
    subtype = 0x000F
    away: Bool


@record
class SetAfkMessage(GameAction):
    subtype = 0x0010
    text: Ascii


@record
class ModifyCharacterSquelch(GameAction):
    """The player is named by `guid`, or by `name` if that is 0. Chat type 1 stands for all."""

    subtype = 0x0058
    squelched: Bool
    guid: Guid = 0
    name: Ascii = ""
    chat_type: U32 = 1


@record
class ModifyAccountSquelch(GameAction):
    subtype = 0x0059
    squelched: Bool
    name: Ascii


@record
class ModifyGlobalSquelch(GameAction):
    subtype = 0x005B
    squelched: Bool
    chat_type: U32


@record
class SquelchInfo(Record):
    """Each filter has bit n set if chat type n is squelched."""

    filters: tuple[U32, ...] = ()
    name: Str = ""
    whole_account: Bool = False


@record
class SetSquelchDB(GameEvent):
    """ACE leaves `accounts` empty, and lists a squelched account among the characters."""

    subtype = 0x01F4
    accounts: Mapping[Str, U32] = EMPTY
    characters: Mapping[Guid, SquelchInfo] = EMPTY
    everyone: SquelchInfo = SquelchInfo()
