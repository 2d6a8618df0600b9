"""Events as lines of the chat panel."""

from collections.abc import Iterable
from typing import NamedTuple

from portalspace.actors.events.base import Event
from portalspace.actors.events.session import Disconnected
from portalspace.actors.features.chat.events import Chat, Notice
from portalspace.actors.features.combat.events import (
    AttackEvaded,
    AttackMissed,
    DamageDealt,
    DamageTaken,
    Died,
    Killed,
    PlayerDied,
)
from portalspace.actors.features.inventory.events import ItemReceived
from portalspace.actors.features.using.events import Question


class Line(NamedTuple):
    """The map also shows the speech, or the `damage`, over the entity that it is `about`."""

    style: str
    text: str
    sender: str = ""
    channel: str = ""
    own: bool = False
    about: int = 0
    damage: int | None = None


def line_of(event: Event, player: int, foe: int) -> Line | None:
    match event:
        case Chat(text, sender, guid, channel, own):
            style = channel if channel in ("tell", "emote", "spell") else "say"
            return Line(style, text, sender, channel, own, about=guid if channel == "say" else 0)
        case Notice(text, kind):
            return Line("error" if kind in ("error", "transient") else "notice", text.strip())
        case Question():
            return Line("notice", wording_of(event))
        case ItemReceived(item):
            amount = f" ({item.stack_size:,})" if item.stack_size > 1 else ""
            return Line("notice", f"Received: {item.name}{amount}")
        case DamageDealt(target, damage):
            return Line("dealt", f"You hit {target} for {damage}.", about=foe, damage=damage)
        case DamageTaken(attacker, damage):
            return Line("taken", f"{attacker} hits you for {damage}.", about=player, damage=damage)
        case AttackMissed(target):
            return Line("dealt", f"{target} evades you.")
        case AttackEvaded(attacker):
            return Line("dealt", f"You evade {attacker}.")
        case Killed(text):
            return Line("dealt", text)
        case Died(text) | PlayerDied(text):
            return Line("taken", text)
        case Disconnected(error):
            return Line("session", f"Disconnected: {error}" if error else "Logged off.")
    return None


def wording_of(question: Question) -> str:
    """For an invitation, the server sends nothing but the name of the player who makes it."""
    if question.kind == "fellowship":
        return f"{question.text} invites you to a fellowship."
    if question.kind == "swear_allegiance":
        return f"{question.text} would like to swear allegiance to you."
    return question.text


def line_of_failure(error: Exception, since: Iterable[Line]) -> Line | None:
    """An error often quotes the server, whose own line is already among those written `since`."""
    text = str(error)
    for line in since:
        if line.style in ("error", "notice") and line.text:
            text = text.removeprefix(line.text).strip()
    return Line("error", text) if text else None
