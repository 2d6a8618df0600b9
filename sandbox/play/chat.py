"""Speech, emotes, tells, channels and chat rooms."""

from portalspace.net import messages as m
from portalspace.net.names import Channel, CharacterOption, ChatType, ErrorCode, TextErrorCode
from portalspace.net.names import TurbineChatType as Room
from portalspace.sandbox.model.things import Player, Thing
from portalspace.sandbox.play.handlers import Refused, handles

EARSHOT = 96.0
ROOMS: dict[int, CharacterOption] = {
    Room.GENERAL: CharacterOption.LISTEN_TO_GENERAL_CHAT,
    Room.TRADE: CharacterOption.LISTEN_TO_TRADE_CHAT,
    Room.LFG: CharacterOption.LISTEN_TO_LFG_CHAT,
    Room.ROLEPLAY: CharacterOption.LISTEN_TO_ROLEPLAY_CHAT,
}

_ROOM_NAMES = dict(zip(ROOMS.values(), ("General", "Trade", "LFG", "Roleplay"), strict=True))


def speak(speaker: Thing, text: str, kind: ChatType = ChatType.SPEECH) -> None:
    speaker.broadcast(m.HearSpeech(text, speaker.name, speaker.guid, kind), EARSHOT, kind)


def tell(speaker: Thing, listener: Player, text: str) -> None:
    listener.send(m.Tell(text, speaker.name, speaker.guid, listener.guid))


def announce_room(player: Player, option: CharacterOption) -> None:
    joined, left = (
        TextErrorCode.YOU_HAVE_ENTERED_THE_X_CHANNEL,
        TextErrorCode.YOU_HAVE_LEFT_THE_X_CHANNEL,
    )
    code = joined if player.has_option(option) else left
    player.send(m.WeenieErrorWithString(code, _ROOM_NAMES[option]), rooms_of(player))


def rooms_of(player: Player) -> m.SetTurbineChatChannels:
    return m.SetTurbineChatChannels(allegiance=player.monarch.guid if player.allies else 0)


@handles(m.Emote)
def _emote(player: Player, request: m.Emote) -> None:
    player.broadcast(m.EmoteText(player.guid, player.name, request.text), EARSHOT, ChatType.EMOTE)


@handles(m.SoulEmoteRequest)
def _soul_emote(player: Player, request: m.SoulEmoteRequest) -> None:
    player.broadcast(m.SoulEmote(player.guid, player.name, request.text), EARSHOT, ChatType.EMOTE)


@handles(m.TellRequest)
def _tell_by_name(player: Player, request: m.TellRequest) -> None:
    online, name = player.realm.online, request.target.strip().lower()
    _confide(player, online.get(name) or online.get(f"+{name}"), request.text)


@handles(m.TalkDirect)
def _tell_by_guid(player: Player, request: m.TalkDirect) -> None:
    _confide(player, player.realm.things.get(request.target_guid), request.text)


def _confide(player: Player, listener: Thing | None, text: str) -> None:
    if listener is None:
        raise Refused(ErrorCode.CHARACTER_NOT_AVAILABLE)
    if listener is not player:
        player.inform(f'You tell {listener.name}, "{text}"', ChatType.OUTGOING_TELL)
    if not isinstance(listener, Player):
        return
    if listener.ignores(player, ChatType.TELL):
        blocked = TextErrorCode.MESSAGE_BLOCKED_X
        raise Refused(m.WeenieErrorWithString(blocked, f"{listener.name} has you squelched."))
    if listener.visit.away:
        word = f"{listener.name} is away: {listener.away_message or 'back soon'}"
        player.send(m.WeenieErrorWithString(TextErrorCode.AFK, word))
    tell(player, listener, text)


@handles(m.ChatChannel)
def _say_on_channel(player: Player, request: m.ChatChannel) -> None:
    for member in dict.fromkeys((*_listeners(player, request.channel), player)):
        if not member.ignores(player, ChatType.CHANNEL):
            sender = "" if member is player else player.name
            member.send(m.ChannelBroadcast(request.channel, sender, request.text))


def _listeners(player: Player, channel: int) -> list[Player]:
    if channel == Channel.FELLOW:
        if player.visit.fellowship is None:
            raise Refused(ErrorCode.YOU_DO_NOT_BELONG_TO_A_FELLOWSHIP)
        return player.visit.fellowship.members
    patron = player.patron
    circles: dict[int, list[Player]] = {
        Channel.VASSALS: player.vassals,
        Channel.PATRON: [patron] if patron else [],
        Channel.MONARCH: [player.monarch] if patron else [],
        Channel.CO_VASSALS: [patron, *patron.vassals] if patron else [],
        Channel.ALLEGIANCE_BROADCAST: [] if patron else player.allies,
    }
    if channel in circles and not player.allies:
        raise Refused(ErrorCode.YOU_ARE_NOT_IN_ALLEGIANCE)
    if not circles.get(channel):
        raise Refused(ErrorCode.YOU_CANT_USE_THAT_CHANNEL)
    return circles[channel]


@handles(m.TurbineChatRequest)
def _say_in_room(player: Player, request: m.TurbineChatRequest) -> None:
    if option := ROOMS.get(request.room):
        is_open = _ROOM_NAMES[option].lower() not in player.realm.settings.closed_channels
        kind, audience = request.room, list(player.realm.online.values()) if is_open else []
    elif player.allies and request.room == player.monarch.guid:
        option = CharacterOption.LISTEN_TO_ALLEGIANCE_CHAT
        kind, audience = Room.ALLEGIANCE, player.allies
    else:
        return
    line = m.TurbineChat(
        room=request.room,
        sender=player.name,
        text=request.text,
        sender_guid=player.guid,
        chat_type=kind,
    )
    for listener in audience:
        if listener.has_option(option) and not listener.ignores(player, ChatType.CHANNEL):
            listener.send(line)
    player.send(m.TurbineChatResponse(context=request.context))
