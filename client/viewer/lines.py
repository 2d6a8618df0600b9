"""Events as lines of the chat panel."""

from typing import NamedTuple

from portalspace.actors.events import combat
from portalspace.actors.events.base import Event, Outcome
from portalspace.actors.events.chat import Chat, Notice
from portalspace.actors.events.items import ItemReceived
from portalspace.actors.events.objects import Question
from portalspace.actors.events.session import Disconnected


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
        case combat.DamageDealt(target, damage):
            return Line("dealt", f"You hit {target} for {damage}.", about=foe, damage=damage)
        case combat.DamageTaken(attacker, damage):
            return Line("taken", f"{attacker} hits you for {damage}.", about=player, damage=damage)
        case combat.AttackMissed(target):
            return Line("dealt", f"{target} evades you.")
        case combat.AttackEvaded(attacker):
            return Line("dealt", f"You evade {attacker}.")
        case combat.Killed(text):
            return Line("dealt", text)
        case combat.Died(text) | combat.PlayerDied(text):
            return Line("taken", text)
        case Outcome(error=error) if error is not None:
            return Line("error", str(error))
        case Disconnected(error):
            return Line("session", f"Disconnected: {error}" if error else "Logged off.")
    return None
