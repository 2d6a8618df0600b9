"""What the actions of the hands share: their turns, and being led up to a thing."""

import abc
import contextlib
import itertools
import math
from collections.abc import Callable, Iterator
from typing import ClassVar, TypeVar

from portalspace.actors.character.claims import Answers
from portalspace.actors.character.context import Context, Waits
from portalspace.actors.character.procedure import Procedure
from portalspace.actors.entity import Entity, Kind
from portalspace.actors.errors import ActionRefused, TargetGone
from portalspace.actors.features.combat.events import Died
from portalspace.actors.features.inventory.possessions import is_carried, root_of
from portalspace.classes import define, frozen
from portalspace.net import messages as m
from portalspace.net.names import ErrorCode
from portalspace.world.motion.orders import Stop, Target

T = TypeVar("T", covariant=True)

HANDS = Answers(
    messages=(m.UseDone, m.AttackDone, m.InventoryServerSaveFailed),
    codes=(ErrorCode.I_TELEPORTED,),
    phrases=("You give ", "You allow "),
    other_lines=True,
)
"""ACE has hundreds of ways to say why a use failed, so the hands get whatever is not known."""

HAND_DEADLINE = 30.0
REACH = 3.0
"""The server walks the last metres. It would give up on a long walk after 15 seconds."""

_USE_RADIUS = 0.6
_PORTAL_RADIUS = 2.0
_BUSY_PAUSE = 0.25


@frozen
class HandAction(Procedure[T]):
    """It waits until the character is out of portal space, and is refused while it is dead."""

    claims: ClassVar[tuple[Answers, ...]] = (HANDS,)
    deadline = HAND_DEADLINE

    @abc.abstractmethod
    def do(self, me: Context) -> Waits[T]: ...

    def run(self, me: Context) -> Waits[T]:
        yield from me.until(lambda: not me.world.in_portal_space)
        check_alive(me)
        return (yield from self.do(me))


@define
class _Busy:
    until: float = -math.inf
    """Until when the server may still count the last action as under way."""


def check_alive(me: Context) -> None:
    if me.state.dead or me.heard(Died):
        raise ActionRefused("The character is dead.", ErrorCode.DEAD)


def player(me: Context) -> Entity:
    if me.world.player is None:
        raise TargetGone("the character has no body")
    return me.world.player


def carried(me: Context, target: Target) -> Entity:
    item = me.entity(target)
    if not is_carried(me.world, item):
        raise ActionRefused(f"The character does not carry {item.name}.")
    return item


def distance_to(me: Context, entity: Entity) -> float:
    """Infinite if either is nowhere."""
    return me.world.distance_to(me.world.entities.get(entity.guid, entity).position)


def use_radius(entity: Entity) -> float:
    if entity.kind is Kind.PORTAL:
        return _PORTAL_RADIUS  # Touching a portal would use it before we do.
    return max(_USE_RADIUS, entity.description.use_radius or 0.0)


def is_near(me: Context, entity: Entity) -> bool:
    return distance_to(me, entity) <= use_radius(entity) + REACH


def from_here(me: Context, thing: Entity, exchange: Callable[[], Waits[None]]) -> Waits[None]:
    """Makes an exchange about `thing`, which is near enough for the server to lead the way."""
    if root_of(me.world, thing).guid == me.guid:
        yield from _when_free(me, exchange)
        return
    with being_led(me, undo=lambda: me.requests.steer(Stop())):
        yield from stand_still(me)
        yield from _when_free(me, exchange)


def stand_still(me: Context) -> Waits[None]:
    """The next report of a walk of our own would call off whatever the server begins."""
    if me.requests.moving or me.requests.walker not in (None, me):
        yield from me.steer(Stop())


@contextlib.contextmanager
def being_led(me: Context, undo: Callable[[], object]) -> Iterator[None]:
    """In the block the server may walk the character, and so orders for the body wait."""
    me.requests.led.add(me)
    me.undo = undo
    try:
        yield
    finally:
        me.requests.led.discard(me)
        me.undo = None


def was_led(me: Context) -> bool:
    """Whether the server has ordered the character to walk since the request."""
    return bool(_motions_since_led(me))


def broke_off(me: Context) -> bool:
    """ACE calls its walk off at any report of the keys, and echoes that report."""
    return any(each.autonomous for each in _motions_since_led(me))


def _motions_since_led(me: Context) -> list[m.UpdateMotion]:
    def is_no_order(update: m.UpdateMotion) -> bool:
        return not isinstance(update.motion, m.MoveToObject | m.MoveToPosition)

    own = (each for each in me.heard(m.UpdateMotion) if each.guid == me.guid)
    return list(itertools.dropwhile(is_no_order, own))


def expect_to_be_busy(me: Context, seconds: float) -> None:
    """ACE reports a pick-up, or the use of a scroll, as done while the character is still at it."""
    me.memory(_Busy).until = me.now + seconds


def _when_free(me: Context, exchange: Callable[[], Waits[None]]) -> Waits[None]:
    """Tries again for as long as the server is expected to say that the character is busy."""
    while True:
        too_soon = me.now < me.memory(_Busy).until
        try:
            return (yield from exchange())
        except ActionRefused as error:
            if not (too_soon and error.code == ErrorCode.YOURE_TOO_BUSY):
                raise
        yield from me.sleep(_BUSY_PAUSE)
