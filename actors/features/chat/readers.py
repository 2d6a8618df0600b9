"""Turns every kind of line into a Chat, a Tell or a Notice."""

from portalspace.actors.character.mappings import ENTRY_LIMIT, by_name
from portalspace.actors.character.tracker import Tracker, on_route
from portalspace.actors.features.chat.events import Chat, Notice, SquelchesChanged, Tell
from portalspace.actors.features.chat.state import OLTHOI_MARKS, ROOMS
from portalspace.classes import define
from portalspace.net import messages as m
from portalspace.net.names import Channel, ChatType, TurbineChatType, describe_error, name_of
from portalspace.net.names import ErrorCode as E
from portalspace.net.names import TextErrorCode as T

reads = on_route("social")

_PLAYER_GUIDS = range(0x5000_0001, 0x6000_0000)

# The server sends good news, and news of what others do, as errors too.
NEWS = frozenset(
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
        T.YOU_HAVE_PASSED_FELLOWSHIP_LEADERSHIP_TO_X,
        T.YOU_HAVE_ENTERED_THE_X_CHANNEL,
        T.YOU_HAVE_LEFT_THE_X_CHANNEL,
        *(code for code in T if "SUCCEEDED" in code.name or "AFFECT_YOU" in code.name),
    }
)


@define
class LastTell:
    """Only a player can be replied to, so the tells of NPCs do not count."""

    sender: str | None = None


def _hear(tracker: Tracker, text: str, sender: str, guid: int, channel: str) -> None:
    sender = sender.rstrip(OLTHOI_MARKS)
    tracker.tell(Chat(text, sender, guid, channel, own=guid == tracker.world.player_guid))


@reads(m.HearSpeech, m.HearRangedSpeech)
def _speech(tracker: Tracker, line: m.HearSpeech | m.HearRangedSpeech) -> None:
    channel = "spell" if line.chat_type == ChatType.SPELLCASTING else "say"
    _hear(tracker, line.text, line.sender, line.sender_guid, channel)


@reads(m.EmoteText, m.SoulEmote)
def _emote(tracker: Tracker, line: m.EmoteText | m.SoulEmote) -> None:
    _hear(tracker, line.text, line.sender, line.sender_guid, "emote")


@reads(m.TurbineChat)
def _room(tracker: Tracker, line: m.TurbineChat) -> None:
    _hear(
        tracker, line.text, line.sender, line.sender_guid, name_of(TurbineChatType, line.chat_type)
    )


@reads(m.ChannelBroadcast)
def _channel(tracker: Tracker, line: m.ChannelBroadcast) -> None:
    """A line with no sender is the echo of our own, or an announcement to the fellowship."""
    if line.channel == Channel.FELLOW_BROADCAST and not line.sender:
        tracker.tell(Notice(line.text, "fellowship"))
        return
    sender = line.sender.rstrip(OLTHOI_MARKS) or tracker.state.name
    own = sender == tracker.state.name
    tracker.tell(Chat(line.text, sender, 0, name_of(Channel, line.channel), own))


@reads(m.Tell)
def _tell(tracker: Tracker, line: m.Tell) -> None:
    own = line.sender_guid == tracker.world.player_guid
    tracker.tell(Tell(line.text, line.sender.rstrip(OLTHOI_MARKS), line.sender_guid, own=own))
    if line.sender_guid in _PLAYER_GUIDS and not own:
        tracker.memory(LastTell).sender = line.sender


@reads(m.SystemChat)
def _system(tracker: Tracker, line: m.SystemChat) -> None:
    tracker.tell(Notice(line.text, name_of(ChatType, line.chat_type)))


@reads(m.CommunicationTransientString)
def _transient(tracker: Tracker, line: m.CommunicationTransientString) -> None:
    tracker.tell(Notice(line.text, "transient"))


@reads(m.PopupString)
def _popup(tracker: Tracker, line: m.PopupString) -> None:
    tracker.tell(Notice(line.text, "popup"))


@reads(m.WeenieError, m.WeenieErrorWithString)
def _error(tracker: Tracker, message: m.WeenieError | m.WeenieErrorWithString) -> None:
    if message.error:
        text = describe_error(message.error, getattr(message, "text", ""))
        tracker.tell(Notice(text, "status" if message.error in NEWS else "error", message.error))


@reads(m.SetTurbineChatChannels)
def _rooms(tracker: Tracker, message: m.SetTurbineChatChannels) -> None:
    rooms = {name: number for name in ROOMS if (number := getattr(message, name))}
    tracker.update(rooms=by_name(rooms))


@reads(m.SetSquelchDB)
def _squelches(tracker: Tracker, message: m.SetSquelchDB) -> None:
    names = tuple(sorted(each.name for each in message.characters.values())[:ENTRY_LIMIT])
    if names != tracker.state.squelched:
        tracker.update(squelched=names)
        tracker.tell(SquelchesChanged(names))


# The game's own client puts these three answers into words.


@reads(m.QueryAgeResponse)
def _age(tracker: Tracker, message: m.QueryAgeResponse) -> None:
    tracker.tell(Notice(f"Time played: {message.age}", "broadcast"))


@reads(m.AllegianceInfoResponse)
def _allegiance_info(tracker: Tracker, message: m.AllegianceInfoResponse) -> None:
    nodes = message.profile.nodes
    for asked in (node for node in nodes if node.member.guid == message.guid):
        patron = next((n.member.name for n in nodes if n.member.guid == asked.patron_guid), "none")
        vassals = ", ".join(n.member.name for n in nodes if n.patron_guid == message.guid)
        text = f"{asked.member.name}. Patron: {patron}. Vassals: {vassals or 'none'}."
        tracker.tell(Notice(text, "broadcast"))
        return


@reads(m.UpdateHAR)
def _guest_list(tracker: Tracker, message: m.UpdateHAR) -> None:
    names = (each.name + " (storage)" * each.may_use_storage for each in message.guests.values())
    tracker.tell(Notice(f"Guests: {', '.join(names) or 'none'}.", "broadcast"))
