"""Every kind of line, as a Chat, a Tell or a Notice."""

from types import MappingProxyType

from portalspace.actors.character.ledger import Ledger, reads
from portalspace.actors.events.chat import Chat, Notice, Tell
from portalspace.net import messages as m
from portalspace.net.names import Channel, ChatType, TurbineChatType, describe_error, name_of
from portalspace.net.names import ErrorCode as E
from portalspace.net.names import TextErrorCode as T

ROOMS = ("allegiance", "general", "trade", "lfg", "roleplay", "society", "olthoi")

# The server sends good news, and news of what others do, as errors too.
_NEWS = frozenset(
    {
        E.I_TELEPORTED,
        E.LIFESTONE_MAGIC_PROTECTS_YOU,
        E.PORTAL_ENERGY_PROTECTS_YOU,
        E.TRADE_CLOSED,
        E.TRADE_COMPLETE,
        E.TURBINE_CHAT_IS_ENABLED,
        E.YOU_ARE_NON_PK_AGAIN,
        E.YOU_ARE_NOW_PK_LITE,
        E.YOU_ARE_PK_AGAIN,
        E.YOU_HAVE_SUCCEEDED_TRANSFERRING_ATTRIBUTES,
        E.YOU_SUCCESSFULLY_LINK_WITH_LIFESTONE,
        E.YOU_SUCCESSFULLY_LINK_WITH_PORTAL,
        T.AFK,
        T.CANNOT_UNTRAIN_X_SKILL_BUT_RECOVERED_XP,
        T.X_IS_NOW_CLOSED_FELLOWSHIP,
        T.X_IS_NOW_LEADER_OF_FELLOWSHIP,
        T.X_IS_NOW_OPEN_FELLOWSHIP,
        T.YOU_HAVE_ENTERED_THE_X_CHANNEL,
        T.YOU_HAVE_LEFT_THE_X_CHANNEL,
        *(code for code in T if "SUCCEEDED" in code.name or "AFFECT_YOU" in code.name),
    }
)


def _hear(ledger: Ledger, text: str, sender: str, guid: int, channel: str) -> None:
    ledger.tell(Chat(text, sender, guid, channel, own=guid == ledger.world.player_guid))


@reads(m.HearSpeech, m.HearRangedSpeech)
def _speech(ledger: Ledger, line: m.HearSpeech | m.HearRangedSpeech) -> None:
    channel = "spell" if line.chat_type == ChatType.SPELLCASTING else "say"
    _hear(ledger, line.text, line.sender, line.sender_guid, channel)


@reads(m.EmoteText, m.SoulEmote)
def _emote(ledger: Ledger, line: m.EmoteText | m.SoulEmote) -> None:
    _hear(ledger, line.text, line.sender, line.sender_guid, "emote")


@reads(m.TurbineChat)
def _room(ledger: Ledger, line: m.TurbineChat) -> None:
    _hear(
        ledger, line.text, line.sender, line.sender_guid, name_of(TurbineChatType, line.chat_type)
    )


@reads(m.ChannelBroadcast)
def _channel(ledger: Ledger, line: m.ChannelBroadcast) -> None:
    sender = line.sender or ledger.state.name
    own = sender == ledger.state.name
    ledger.tell(Chat(line.text, sender, 0, name_of(Channel, line.channel), own))


@reads(m.Tell)
def _tell(ledger: Ledger, line: m.Tell) -> None:
    own = line.sender_guid == ledger.world.player_guid
    ledger.tell(Tell(line.text, line.sender, line.sender_guid, own=own))


@reads(m.SystemChat)
def _system(ledger: Ledger, line: m.SystemChat) -> None:
    ledger.tell(Notice(line.text, name_of(ChatType, line.chat_type)))


@reads(m.CommunicationTransientString)
def _transient(ledger: Ledger, line: m.CommunicationTransientString) -> None:
    ledger.tell(Notice(line.text, "transient"))


@reads(m.PopupString)
def _popup(ledger: Ledger, line: m.PopupString) -> None:
    ledger.tell(Notice(line.text, "popup"))


@reads(m.WeenieError, m.WeenieErrorWithString)
def _error(ledger: Ledger, message: m.WeenieError | m.WeenieErrorWithString) -> None:
    if message.error:
        text = describe_error(message.error, getattr(message, "text", ""))
        ledger.tell(Notice(text, "status" if message.error in _NEWS else "error", message.error))


@reads(m.SetTurbineChatChannels)
def _rooms(ledger: Ledger, message: m.SetTurbineChatChannels) -> None:
    rooms = {name: number for name in ROOMS if (number := getattr(message, name))}
    ledger.update(rooms=MappingProxyType(rooms))
