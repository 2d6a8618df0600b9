"""Tells whether a request that ends in UseDone really happened.

ACE sends that message without an error after most failures too. It may give a reason first. When a
stop, a death, a teleport or a stall was in the way, it gives none.
"""

from portalspace.actors.character.context import Context, Waits
from portalspace.actors.entity import Entity, Kind
from portalspace.actors.errors import ActionError, ActionRefused
from portalspace.actors.events.entities import ApproachEnded, Removed, Updated
from portalspace.actors.features.chat.events import Tell
from portalspace.actors.features.diversions import count_diversions
from portalspace.actors.features.hands import (
    broke_off,
    check_alive,
    from_here,
    is_near,
    was_led,
)
from portalspace.actors.features.inventory.possessions import root_of
from portalspace.actors.features.reasons import complaint, refusal, refused_by
from portalspace.actors.features.using.events import Question
from portalspace.net import messages as m

_CREATURES = (Kind.PLAYER, Kind.MONSTER, Kind.NPC, Kind.VENDOR)

_LONGEST_WALK = 14.5
"""After 15 seconds, ACE gives up waiting for a character to reach what it wants to use."""


def use_done(me: Context, message: m.ClientMessage, *failures: str) -> Waits[None]:
    yield from me.exchange(message, lambda: me.heard(m.UseDone))
    check_use(me, *failures)


def check_use(me: Context, *failures: str) -> None:
    """Raises the reason that the server gave, which may be a line with one of the `failures`."""
    if error := me.heard(m.UseDone)[0].error:
        raise refusal(me, "", error)
    if notice := complaint(me, *failures):
        raise refused_by(notice)


def activate_from_here(
    me: Context, thing: Entity, message: m.ClientMessage, *failures: str, tool: Entity | None = None
) -> Waits[None]:
    """Uses `thing`, which is near. If anything got in the way, some effect must show."""

    def exchange() -> Waits[None]:
        place, stops, sent_at = root_of(me.world, thing), me.requests.stops, me.now
        diversions = count_diversions(me)
        yield from use_done(me, message, *failures)
        arrived = any(each.arrived for each in me.heard(ApproachEnded))
        teleported = diversions().teleports > 0
        led = was_led(me)
        fell_short = led and not (arrived or teleported or is_near(me, place))
        was_stopped = me.requests.stops > stops or broke_off(me)
        in_doubt = led and (was_stopped or me.now - sent_at > _LONGEST_WALK)
        diverted = teleported or me.state.dead or diversions().deaths
        if thing.kind is Kind.PORTAL and not fell_short:
            return  # Whether a teleport follows will tell.
        if not (fell_short or in_doubt or diverted):
            return
        if (yield from me.expect(lambda: _shows_an_effect(me, thing, tool), 0.0)):
            return
        check_alive(me)
        if fell_short:
            raise ActionRefused(f"The character did not reach {thing.name}.")
        raise ActionError(f"The use of {thing.name} was interrupted, and has shown no effect.")

    yield from from_here(me, thing, exchange)


def _shows_an_effect(me: Context, thing: Entity, tool: Entity | None) -> bool:
    """A creature moves and changes by itself, so only what it says to the character counts."""
    objects = {each.guid for each in (thing, tool) if each and each.kind not in _CREATURES}
    changed = {each.change.entity.guid for each in me.history.of(Updated, Removed)}
    changed |= {each.guid for each in me.heard(m.UpdateMotion)}
    return bool(
        objects & changed
        or me.heard(Question)
        or any(each.container_guid == thing.guid for each in me.heard(m.ViewContents))
        or any(each.sender_guid == thing.guid for each in me.heard(Tell))
    )
