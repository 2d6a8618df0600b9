"""Events as lines of the chat panel."""

from typing import NamedTuple

from portalspace.actors.events.base import Event, Outcome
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
            return Line("error" if kind == "error" else "notice", text.strip())
        case Question(text, kind):
            return Line("notice", f"The server asks about {kind.replace('_', ' ')}: {text}")
        case ItemReceived(item):
            return Line("notice", f"Received: {item.name}")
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
        case Outcome(error=error) if error is not None:
            return Line("error", str(error))
        case Disconnected(error):
            return Line("session", f"Disconnected: {error}" if error else "Logged off.")
    return None
