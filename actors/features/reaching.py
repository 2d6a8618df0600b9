"""Getting within reach of a thing, round walls and through doors, to do something there."""

import contextlib
from collections.abc import Callable

from portalspace.actors.character.arguments import to_target
from portalspace.actors.character.context import Condition, Context, Waits
from portalspace.actors.entity import Entity
from portalspace.actors.errors import NoRoute
from portalspace.actors.features import hands
from portalspace.actors.features.inventory.possessions import root_of
from portalspace.actors.features.movement.pilot import WALK_DEADLINE
from portalspace.actors.features.movement.planning import Destination
from portalspace.actors.features.movement.walk import Walk
from portalspace.actors.features.reasons import refusal
from portalspace.actors.features.using.activation import activate_from_here
from portalspace.net import messages as m
from portalspace.net.names import ErrorCode
from portalspace.world.motion.orders import MoveTo

_TWO_BODIES = 0.9
_STOOP = 2.0


def walk_up_to(
    me: Context, thing: Entity, within: float, led_within: float, *, over_barriers: bool = False
) -> Waits[None]:
    """The server leads the way in a straight line, and only from within `led_within` metres.

    A walk that is cancelled or replaced raises, and nothing follows it.
    """
    distance = hands.distance_to(me, thing)
    if me.has_geometry and distance > within + _TWO_BODIES:
        destination = Destination(to_target(thing), within, over_barriers=over_barriers)
        yield from _walk(me, destination, led_within)
    elif distance > led_within:
        me.allow(WALK_DEADLINE)
        yield from me.steer(MoveTo(thing, within))
        me.allow(hands.HAND_DEADLINE)


def come_into_sight(me: Context, thing: Entity) -> Waits[None]:
    """Walks until a shot has a clear line. Where there is no such place, it stays."""
    if me.has_geometry:
        with contextlib.suppress(NoRoute):
            yield from _walk(me, Destination(to_target(thing), 1.0, to_see=True), 0.0)


def _walk(me: Context, destination: Destination, led_within: float) -> Waits[None]:
    walk = Walk(me, destination)
    me.allow(WALK_DEADLINE)
    with me.preparing(), walk.pilot.in_charge():
        yield from walk.pilot.set_out()
        yield from walk.go(led_within)
    me.allow(hands.HAND_DEADLINE)


def come_near(me: Context, thing: Entity) -> Waits[None]:
    """Walks until the server can lead the rest of the way to the thing, or to what holds it."""
    place = root_of(me.world, thing)
    if place.guid == me.guid:
        return
    if place.guid != thing.guid:
        me.watch(place)
    radius = hands.use_radius(place)
    yield from walk_up_to(me, place, radius, radius + hands.REACH, over_barriers=True)


def reach(me: Context, thing: Entity, exchange: Callable[[], Waits[None]]) -> Waits[None]:
    """Makes an exchange about `thing` from within reach of it."""
    yield from come_near(me, thing)
    yield from hands.from_here(me, thing, exchange)


def activate(
    me: Context, thing: Entity, message: m.ClientMessage, *failures: str, tool: Entity | None = None
) -> Waits[None]:
    """Uses `thing` from within reach."""
    yield from come_near(me, thing)
    yield from activate_from_here(me, thing, message, *failures, tool=tool)


def transfer(me: Context, at: Entity, message: m.ClientMessage, moved: Condition) -> Waits[None]:
    """For what moves items, done within reach of `at`. It fails with InventoryServerSaveFailed."""
    stoops = root_of(me.world, at).guid != me.guid

    def exchange() -> Waits[None]:
        yield from me.exchange(message, lambda: moved() or me.heard(m.InventoryServerSaveFailed))
        error = None
        if not moved():
            code = me.heard(m.InventoryServerSaveFailed)[0].error
            error = refusal(me, "The server would not move the item.", code)
        if stoops and not (error and error.code == ErrorCode.YOURE_TOO_BUSY):
            hands.expect_to_be_busy(me, _STOOP)
        if error:
            raise error

    yield from reach(me, at, exchange)
