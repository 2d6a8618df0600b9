"""Listens to an NPC. Its script runs on after the server's answer, and nothing marks its end."""

from portalspace.actors.character.context import Context, Waits
from portalspace.actors.entity import Entity, Kind
from portalspace.actors.events.entities import EnteredPortalSpace
from portalspace.actors.features.chat.events import Chat, Tell
from portalspace.actors.features.inventory.events import GiftReceived
from portalspace.actors.features.using.events import Question
from portalspace.actors.features.using.state import Reaction

_PAUSE = 2.0
"""An NPC that has done nothing for this long is taken to have finished."""

_LONGEST = 15.0


def reaction_of(me: Context, npc: Entity, taken: int = 0) -> Reaction:
    lines = (each.change for each in me.history.of(Chat, Tell))
    return Reaction(
        tuple(line.text for line in lines if line.sender_guid == npc.guid and not line.own),
        tuple(gift.item for gift in me.heard(GiftReceived) if gift.giver == npc.name),
        taken,
    )


def hear_out(me: Context, npc: Entity) -> Waits[Reaction]:
    """Waits until an NPC pauses, asks a question or sends the character away."""
    last_word, heard = me.now + _LONGEST, None

    def has_handed_over() -> object:
        return me.heard(Question) or me.heard(EnteredPortalSpace)

    def goes_on() -> object:
        return reaction_of(me, npc) != heard or has_handed_over()

    while npc.kind is Kind.NPC and me.now < last_word and not has_handed_over():
        heard = reaction_of(me, npc)
        if not (yield from me.expect(goes_on, _PAUSE)):
            break
    return reaction_of(me, npc)
