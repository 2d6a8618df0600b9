"""Squelches, filters and being away. A player is squelched on all channels or on none."""

from portalspace.net import messages as m
from portalspace.net.names import ChatType, PropertyBool
from portalspace.sandbox.model.things import Player
from portalspace.sandbox.play.handlers import Refused, handles

_ALL_CHANNELS = (0xFFFF_FFFF,) * 4
_LONGEST_MESSAGE = 256


def report(player: Player) -> None:
    characters = {
        other.guid: m.SquelchInfo(_ALL_CHANNELS, other.name, whole_account)
        for other, whole_account in player.squelched.items()
    }
    mask = sum(1 << kind for kind in player.filtered)
    everyone = m.SquelchInfo((mask,) if mask else ())
    player.send(m.SetSquelchDB(characters=characters, everyone=everyone))


def _change(player: Player, name: str, *, on: bool, whole_account: bool) -> None:
    other = player.realm.characters.get(name.lower())
    if other is None or other is player:
        raise Refused(m.SystemChat("That is you." if other else f"{name} not found."))
    if on == (player.squelched.get(other) == whole_account):
        player.inform(f"{other.name} is {'already' if on else 'not'} squelched.")
        if whole_account:
            return
    elif on:
        player.squelched[other] = whole_account
        player.inform(f"You no longer hear {other.name}.")
    else:
        del player.squelched[other]
        player.inform(f"You hear {other.name} again.")
    report(player)


@handles(m.ModifyCharacterSquelch)
def _squelch(player: Player, request: m.ModifyCharacterSquelch) -> None:
    named = player.realm.things.get(request.guid)
    _change(
        player, named.name if named else request.name, on=request.squelched, whole_account=False
    )


@handles(m.ModifyAccountSquelch)
def _squelch_account(player: Player, request: m.ModifyAccountSquelch) -> None:
    _change(player, request.name, on=request.squelched, whole_account=True)


@handles(m.ModifyGlobalSquelch)
def _filter(player: Player, request: m.ModifyGlobalSquelch) -> None:
    if request.chat_type in tuple(ChatType):
        (player.filtered.add if request.squelched else player.filtered.discard)(request.chat_type)
        player.inform(f"Those lines are now {'hidden' if request.squelched else 'shown'}.")
        report(player)


@handles(m.SetAfkMode)
def _go_away(player: Player, request: m.SetAfkMode) -> None:
    player.visit.away, key = request.away, PropertyBool.AFK
    count = player.count_change("bool", key)
    player.send(m.PrivateUpdatePropertyBool(seq=count, key=key, value=request.away))


@handles(m.SetAfkMessage)
def _leave_word(player: Player, request: m.SetAfkMessage) -> None:
    player.away_message = request.text[:_LONGEST_MESSAGE]
