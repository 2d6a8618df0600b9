"""What the actions of the hands share: walking within reach, and waiting for the answer."""

import abc
from collections.abc import Callable

import attrs

from portalspace.actors.character.procedure import Context, Lane, Procedure, Steps
from portalspace.actors.entity import Entity, Kind
from portalspace.actors.errors import ActionRefused, TargetGone
from portalspace.actors.events.entities import ApproachEnded, EnteredPortalSpace
from portalspace.actors.features.inventory.possessions import is_carried, root_of
from portalspace.actors.features.movement.actions import WALK_DEADLINE
from portalspace.actors.features.reasons import complaint, refusal
from portalspace.net import messages as m
from portalspace.net.names import ErrorCode
from portalspace.world.motion.orders import MoveTo, Target

HAND_DEADLINE = 30.0
REACH = 3.0
"""The server walks the last metres. It would give up on a long walk after 15 seconds."""

_USE_RADIUS = 0.6
_PORTAL_RADIUS = 2.0
_STOOP = 2.0
_BUSY_PAUSE = 0.25


@attrs.frozen
class HandAction(Procedure):
    lane = Lane.HANDS
    deadline = HAND_DEADLINE

    @abc.abstractmethod
    def do(self, me: Context) -> Steps[object]: ...

    def steps(self, me: Context) -> Steps[object]:
        yield from me.until(lambda: not me.world.in_portal_space)
        if me.state.dead:
            raise ActionRefused("The character is dead.", ErrorCode.DEAD)
        return (yield from self.do(me))


def target_of(entity: Entity) -> Target:
    return Target(entity.guid, entity.incarnation)


def carried(me: Context, target: Target) -> Entity:
    item = me.entity(target)
    if not is_carried(me.world, item):
        raise ActionRefused(f"The character does not carry {item.name}.")
    return item


def distance_to(me: Context, entity: Entity) -> float:
    player, place = me.world.player, me.world.entities.get(entity.guid, entity).position
    if place is None or player is None or player.position is None:
        raise TargetGone(f"{entity.name} is no longer within sight")
    return player.position.distance_to(place)


def _use_radius(entity: Entity) -> float:
    if entity.kind is Kind.PORTAL:
        return _PORTAL_RADIUS  # Touching a portal would use it before we do.
    return max(_USE_RADIUS, entity.description.use_radius or 0.0)


def is_near(me: Context, entity: Entity) -> bool:
    return distance_to(me, entity) <= _use_radius(entity) + REACH


def approach(me: Context, entity: Entity, within: float) -> Steps[None]:
    """Returns on arrival. A walk that is cancelled or replaced raises, and nothing follows it."""
    me.allow(WALK_DEADLINE)
    yield from me.steer(MoveTo(target_of(entity), within))
    me.allow(HAND_DEADLINE)


def reach(me: Context, thing: Entity, exchange: Callable[[], Steps[None]]) -> Steps[None]:
    """Makes an exchange about `thing` from within reach of it."""
    place = root_of(me.world, thing)
    if place.guid == me.guid:
        yield from _when_free(me, exchange)
        return
    if place.guid != thing.guid:
        me.watch(place)
    if not is_near(me, place):
        yield from approach(me, place, _use_radius(place))
    yield from me.led(_when_free(me, exchange))


def _when_free(me: Context, exchange: Callable[[], Steps[None]]) -> Steps[None]:
    """ACE reports a pick-up as done while the character is still straightening up."""
    while True:
        too_soon = me.now < me.runner.busy_until
        try:
            return (yield from exchange())
        except ActionRefused as error:
            if not (too_soon and error.code == ErrorCode.YOURE_TOO_BUSY):
                raise
        yield from me.sleep_until(me.now + _BUSY_PAUSE)


def activate(me: Context, thing: Entity, message: m.ClientMessage, *failures: str) -> Steps[None]:
    """For what ends in UseDone. That may be clean after a failure, whose reason came earlier."""

    def exchange() -> Steps[None]:
        yield from me.exchange(message, lambda: me.heard(m.UseDone))
        if error := me.heard(m.UseDone)[0].error:
            raise refusal(me, "", error)
        if notice := complaint(me, *failures):
            raise ActionRefused(notice.text, notice.code)
        if _fell_short(me, thing):
            raise ActionRefused(f"The character did not reach {thing.name}.")

    yield from reach(me, thing, exchange)


def _fell_short(me: Context, thing: Entity) -> bool:
    """A walk that ACE gives up ends like a use that succeeded."""
    was_led = any(
        each.guid == me.guid and isinstance(each.motion, m.MoveToObject | m.MoveToPosition)
        for each in me.heard(m.UpdateMotion)
    )
    arrived = any(each.arrived for each in me.heard(ApproachEnded)) or me.heard(EnteredPortalSpace)
    place = root_of(me.world, thing)
    return was_led and not arrived and place.position is not None and not is_near(me, place)


def transfer(
    me: Context, at: Entity, message: m.ClientMessage, succeeded: Callable[[], object]
) -> Steps[None]:
    """For what moves items, done within reach of `at`. It fails with InventoryServerSaveFailed."""
    stoops = root_of(me.world, at).guid != me.guid

    def exchange() -> Steps[None]:
        yield from me.exchange(
            message, lambda: succeeded() or me.heard(m.InventoryServerSaveFailed)
        )
        error = None
        if not succeeded():
            code = me.heard(m.InventoryServerSaveFailed)[0].error
            error = refusal(me, "The server would not move the item.", code)
        if stoops and not (error and error.code == ErrorCode.YOURE_TOO_BUSY):
            me.runner.busy_until = me.now + _STOOP
        if error:
            raise error

    yield from reach(me, at, exchange)


def player(me: Context) -> Entity:
    if me.world.player is None:
        raise TargetGone("the character has no body")
    return me.world.player
