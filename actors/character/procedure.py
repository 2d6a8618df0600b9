"""An action as a short procedure: a generator that sends, then waits for the server's answer.

It is resumed after every turn that brought news, and sees the state as it is after all of that
news. Yielding a time asks to be resumed then at the latest.
"""

import abc
import enum
import functools
import math
from collections import defaultdict, deque
from collections.abc import Callable, Generator, Iterable, Sequence
from typing import TYPE_CHECKING, Any, ClassVar, TypeAlias, TypeVar

import attrs

from portalspace.actors.entity import Entity
from portalspace.actors.errors import ActionError, TargetGone
from portalspace.actors.features.state import CharacterState
from portalspace.actors.protocol.hosts import Change, Steered
from portalspace.actors.snapshot import WorldView
from portalspace.net import messages as m
from portalspace.world.motion.orders import Order, Stop, Target

if TYPE_CHECKING:
    from portalspace.actors.character.runner import Runner

T = TypeVar("T")
Steps: TypeAlias = Generator[float | None, None, T]

GRACE = 2.0
"""How long the objects that an answer names may take to follow it."""

HEARD_LIMIT = 512
"""A procedure remembers the latest so many changes of each type."""


class Lane(enum.Enum):
    """The actions of one lane take turns, since the server's answers do not say whose they are."""

    HANDS = enum.auto()
    VOICE = enum.auto()
    COMPANY = enum.auto()


@attrs.frozen
class Procedure(abc.ABC):
    lane: ClassVar[Lane | None] = None
    deadline: ClassVar[float] = 10.0
    """The default deadline, in seconds from the start of its turn."""

    def __str__(self) -> str:
        return type(self).__name__

    @abc.abstractmethod
    def steps(self, me: "Context") -> Steps[object]:
        """Returns the result, or raises an ActionError."""

    def targets(self) -> tuple[Target, ...]:
        """The action fails the moment one of these is gone, unless the procedure releases it."""
        return tuple(f for f in attrs.astuple(self, recurse=False) if isinstance(f, Target))


class Interrupted(ActionError):
    """Ends a procedure that wants to go on after its outcome was given."""


class Context:
    """One procedure's view of the character, and its means of acting."""

    def __init__(self, runner: "Runner", serial: int, targets: tuple[Target, ...]) -> None:
        self.runner = runner
        self.serial = serial
        self.watched = {(target.guid, target.incarnation) for target in targets}
        self.settled = False
        self.approaching = False
        self.undo: Callable[[], object] | None = None
        """Stops what is under way, if the outcome is given before the procedure's end."""
        self._heard: dict[type, deque[Any]] = defaultdict(lambda: deque(maxlen=HEARD_LIMIT))

    @property
    def now(self) -> float:
        return self.runner.now

    @property
    def world(self) -> WorldView:
        return self.runner.tracker.world

    @property
    def state(self) -> CharacterState:
        return self.runner.tracker.state

    @property
    def guid(self) -> int:
        return self.world.player_guid

    def entity(self, target: Target) -> Entity:
        entity = self.world.entities.get(target.guid)
        if entity is None:
            raise TargetGone(f"0x{target.guid:08X} is no longer there")
        if entity.incarnation != target.incarnation:
            raise TargetGone(
                f"that {entity.name} is from an earlier sighting or from another client; "
                "find it again, or pass its GUID"
            )
        return entity

    def watch(self, entity: Entity) -> None:
        self.watched.add((entity.guid, entity.incarnation))

    def release(self, entity: Entity) -> None:
        """From now on it may vanish, as food does when it is eaten."""
        self.watched.discard((entity.guid, entity.incarnation))

    def allow(self, seconds: float) -> None:
        """Starts the default deadline afresh. One that the host gave stays as it is."""
        self.runner.allow(self.serial, seconds)

    def hear(self, changes: Iterable[Change]) -> None:
        for change in changes:
            self._heard[type(change)].append(change)

    def heard(self, kind: type[T]) -> Sequence[T]:
        """The messages or events of exactly this type since the latest `request`."""
        return self._heard.get(kind, ())

    def send(self, message: m.ClientMessage) -> None:
        self._go_on()
        self.runner.transmit(message)

    def request(self, message: m.ClientMessage) -> None:
        """Sends, and listens afresh: nothing that came before can be the answer."""
        self.send(message)
        self._heard.clear()

    def exchange(self, message: m.ClientMessage, answered: Callable[[], object]) -> Steps[None]:
        """Requests, and waits for an answer that the server owes.

        The wait outlasts a timeout or a cancellation, so that the next action is not given it.
        """
        self.request(message)
        yield None
        while not answered():
            yield None

    def ask(self, message: m.ClientMessage) -> Steps[None]:
        """An exchange for what the server deals with at once, but may do in silence.

        It takes a client's messages in order, so the answer to a ping marks that moment.
        """
        self.request(message)
        ping = self.runner.ping()
        while not self.runner.has_answered(ping):
            yield None

    def until(self, condition: Callable[[], object], due: float = math.inf) -> Steps[None]:
        """Waits for the condition, but not past `due`."""
        while not condition():
            self._go_on()
            if self.now >= due:
                return
            yield due

    def expect(self, condition: Callable[[], object], within: float = GRACE) -> Steps[bool]:
        """Says whether the server brought the condition about in time.

        Silence may be a lost packet, so it counts only once a later ping has been answered.
        """
        yield from self.until(condition, self.now + within)
        if not condition():
            ping = self.runner.ping()
            yield from self.until(lambda: condition() or self.runner.has_answered(ping))
        return bool(condition())

    def sleep_until(self, due: float) -> Steps[None]:
        yield from self.until(lambda: False, due)

    def steer(self, order: Order) -> Steps[None]:
        """Has the body carry out an order."""
        self._go_on()
        request = self.runner.steer(order)
        self.undo = lambda: self.runner.stop_steering(request)

        def outcomes() -> list[Steered]:
            return [each for each in self.heard(Steered) if each.request == request]

        yield from self.until(outcomes)
        self.undo = None
        if error := outcomes()[0].error:
            raise error

    def led(self, steps: Steps[T]) -> Steps[T]:
        """Runs an exchange during which the server may walk the character to its target."""
        self.approaching, self.undo = True, lambda: self.runner.steer(Stop())
        try:
            return (yield from steps)
        finally:
            self.approaching, self.undo = False, None

    def _go_on(self) -> None:
        if self.settled:
            raise Interrupted


@functools.singledispatch
def as_procedure(action: object) -> Procedure | None:
    """The procedure that carries an action out. A feature registers any that are not their own."""
    return action if isinstance(action, Procedure) else None
