"""An action as a short procedure: a generator that sends, then reads what the server answers.

Each `yield` gives the next change, or `None` when the procedure is merely woken. Yielding a time
asks to be woken then.
"""

import abc
import enum
from collections.abc import Callable, Generator
from typing import TYPE_CHECKING, ClassVar, TypeAlias, TypeVar

import attrs

from portalspace.actors.entity import Entity
from portalspace.actors.errors import ActionError, TargetGone
from portalspace.actors.protocol.hosts import Action, Change, Steered
from portalspace.actors.protocol.steering import Order, Target
from portalspace.actors.snapshot import WorldView
from portalspace.net import messages as m

if TYPE_CHECKING:
    from portalspace.actors.character.runner import Runner

T = TypeVar("T")
Steps: TypeAlias = Generator[float | None, Change | None, T]


class Lane(enum.Enum):
    """The actions of one lane take turns, since the server's answers do not say whose they are."""

    HANDS = enum.auto()
    VOICE = enum.auto()


@attrs.frozen
class Procedure(Action, abc.ABC):
    lane: ClassVar[Lane | None] = None
    patience: ClassVar[float] = 10.0
    """The default deadline, in seconds from the start of its turn."""

    def __str__(self) -> str:
        return type(self).__name__

    @abc.abstractmethod
    def steps(self, me: "Doer") -> Steps[object]:
        """Returns the result, or raises an ActionError."""

    def targets(self) -> tuple[Target, ...]:
        """The action fails the moment one of these is gone, unless the procedure releases it."""
        return ()


class Interrupted(ActionError):
    """Ends a procedure that wants to act after its outcome was given."""


class Doer:
    """One procedure's view of the character, and its means of acting."""

    def __init__(self, runner: "Runner", serial: int, targets: tuple[Target, ...]) -> None:
        self._runner = runner
        self.serial = serial
        self.watched = {target.guid: target for target in targets}
        self.settled = False
        self.approaching = False
        self.undo: Callable[[], None] | None = None
        """Stops what is under way, if the outcome is given before the procedure's end."""

    @property
    def world(self) -> WorldView:
        return self._runner.world

    @property
    def guid(self) -> int:
        return self.world.player_guid

    def entity(self, target: Target) -> Entity:
        entity = self.world.entities.get(target.guid)
        if entity is None or entity.incarnation != target.incarnation:
            raise TargetGone(f"0x{target.guid:08X} is no longer there")
        return entity

    def release(self, target: Target) -> None:
        """From now on the target may vanish, as food does when it is eaten."""
        self.watched.pop(target.guid, None)

    def send(self, message: m.ClientMessage) -> None:
        if self.settled:
            raise Interrupted
        self._runner.transmit(message)

    def until(self, condition: Callable[[], object]) -> Steps[None]:
        while not condition():
            yield None

    def sleep_until(self, due: float) -> Steps[None]:
        while self._runner.now < due:
            yield due

    def pace(self) -> Steps[None]:
        """Waits until the next line of chat may be sent."""
        yield from self.sleep_until(self._runner.next_line)
        self._runner.spoke()

    def ask(self, message: m.ClientMessage) -> Steps[list[Change]]:
        """Sends, and returns all that came until the server had dealt with the message.

        The server takes a client's messages in order, so the answer to a ping marks that moment.
        """
        self.send(message)
        ping = self._runner.ping()
        answers = []
        while not self._runner.has_answered(ping):
            if (change := (yield None)) is not None:
                answers.append(change)
        return answers

    def steer(self, order: Order) -> Steps[None]:
        """Has the body carry out an order."""
        if self.settled:
            raise Interrupted
        request = self._runner.steer(order)
        self.undo = lambda: self._runner.stop_steering(request)
        while True:
            change = yield None
            if isinstance(change, Steered) and change.request == request:
                self.undo = None
                if change.error is not None:
                    raise change.error
                return

    def give_way(self) -> Steps[None]:
        """Waits out a walk that the server leads, which any move of our own would cancel."""
        yield from self.until(lambda: not self._runner.approaching)
