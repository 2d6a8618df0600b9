"""What a running action sees of the character, and its means of acting and waiting."""

import contextlib
import math
from collections.abc import Callable, Generator, Iterable, Iterator
from typing import Any, TypeAlias, TypeVar

from portalspace.actors.character.claims import Answers
from portalspace.actors.character.history import History
from portalspace.actors.character.requests import Requests
from portalspace.actors.entity import Entity
from portalspace.actors.errors import ActionError, ActionTimedOut, TargetGone
from portalspace.actors.features.state import CharacterState
from portalspace.actors.snapshot import WorldView
from portalspace.net import messages as m
from portalspace.runtime.workers import Work, WorkDone
from portalspace.world.motion.orders import Order, Target

T = TypeVar("T")

Waits: TypeAlias = Generator[float | None, None, T]
"""Code that waits for the game, and then returns a `T`.

It is resumed after every turn that brought news, and sees the state as it is after all of that
news. Yielding a time asks to be resumed by then.
"""

Condition = Callable[[], object]

GRACE = 2.0
"""How long the objects that an answer names may take to follow it."""

ANSWER_TIME = 20.0
"""ACE answers within this time of reading a request, or never. It ends a walk after 15 seconds."""


class Abandoned(ActionError):
    """Ends an action that wants to go on after its outcome was given."""


class Context:
    """An action's code calls this `me`. The runner reads its attributes each time it has waited."""

    def __init__(self, requests: Requests, claims: tuple[Answers, ...]) -> None:
        self.requests, self.claims = requests, claims
        self.history = History()
        self.pings: tuple[int, int] | None = None
        self.due = math.inf
        """The default deadline. It does not count if the host gave a timeout."""
        self.watched: set[tuple[int, int]] = set()
        self.sent = False
        """Whether anything has been asked for that could bring the action's result about."""
        self.partial: object = None
        """What has been achieved so far. An error carries it."""
        self.result: Callable[[], object] | None = None
        """Set once the action has succeeded. If it is then cut short, this gives its result."""
        self.undo: Callable[[], object] | None = None
        """Stops what is under way, if the outcome is given before the action's end."""
        self.settled = False
        """Whether the host has its outcome. The action then only waits for what it is owed."""
        self.waiting: set[type] = set()
        """The types of the actions that are waiting for this one's turn to end."""
        self.giving_way = self.keeping_turn = False
        self._incarnations: dict[int, int] = {}
        self._orders: dict[int, ActionError | None] = {}
        self._order = 0
        self._preparing = self._tidying = False

    # Seeing

    @property
    def now(self) -> float:
        return self.requests.now

    @property
    def world(self) -> WorldView:
        return self.requests.tracker.world.at(self.now)

    @property
    def state(self) -> CharacterState:
        return self.requests.tracker.state

    @property
    def guid(self) -> int:
        return self.world.player_guid

    @property
    def has_geometry(self) -> bool:
        return self.requests.tracker.has_geometry

    def memory(self, kind: type[T]) -> T:
        """A feature's notes, which last from one action to the next."""
        return self.requests.tracker.memory(kind)

    def aim_at(self, targets: Iterable[Target]) -> None:
        """A bare GUID stands for whatever holds it now, from here on."""
        for target in targets:
            entity = self.entity(target)
            self._incarnations[entity.guid] = entity.incarnation
            self.watch(entity)

    def entity(self, target: Target) -> Entity:
        entity = self.world.entities.get(target.guid)
        if entity is None:
            raise TargetGone(f"nothing in view has the GUID 0x{target.guid:08X}")
        wanted = target.incarnation or self._incarnations.get(target.guid, entity.incarnation)
        if entity.incarnation != wanted:
            raise TargetGone(
                f"that {entity.name} is from an earlier sighting or from another client; "
                "find it again, or pass its GUID"
            )
        return entity

    def watch(self, entity: Entity) -> None:
        """The action fails the moment the entity is gone."""
        self.watched.add((entity.guid, entity.incarnation))

    def release(self, entity: Entity) -> None:
        """From now on it may vanish, as food does when it is eaten."""
        self.watched.discard((entity.guid, entity.incarnation))

    def heard(self, kind: type[T]) -> list[T]:
        """The messages or events of exactly this type that have followed the latest request."""
        return [each.change for each in self.history.of(kind)]

    def replies(self, kind: type[T]) -> list[T]:
        """Those that the server sent while it read the request. Nothing else can be among them."""
        return [each.change for each in self.history.of(kind) if each.at_once]

    # Asking the server

    def send(self, message: m.Outbound) -> None:
        """Sends a message whose answer, if it has one, the action does not wait for."""
        self._go_on()
        self.requests.send(message)

    def ask(self, message: m.Outbound) -> Waits[None]:
        """Sends a request, and waits until the server has read it."""
        self._go_on()
        self.pings = _, after = self.requests.send_between_pings(message)
        self.history = History()
        self.commit()
        while self.requests.pongs < after:
            yield None

    def commit(self) -> None:
        """From here on, a failure does not mean that nothing has happened."""
        self.sent |= not self._preparing

    def exchange(self, message: m.Outbound, answered: Condition) -> Waits[None]:
        """Sends a request, and waits for an answer that the server owes."""
        yield from self.ask(message)
        yield from self.await_answer(answered)

    def await_answer(self, answered: Condition) -> Waits[None]:
        """The wait outlasts a timeout or a cancellation, so that no other action gets the answer.

        Once the answer is overdue, it goes on only while it holds nobody up.
        """
        if not (yield from self.outwait(answered, ANSWER_TIME)):
            while not (answered() or self.settled or self.waiting):
                yield None
        if not answered():
            raise ActionTimedOut("the server never answered")

    def outwait(self, condition: Condition, within: float) -> Waits[bool]:
        """Says whether the server brought the condition about in time, even after the outcome.

        Silence may be a lost packet, so it counts only once a later ping has been answered.
        """
        due = self.now + within
        while not condition() and self.now < due:
            yield due
        ping = 0 if condition() else self.requests.ping()
        while not condition() and self.requests.pongs < ping:
            yield None
        return bool(condition())

    def expect(self, condition: Condition, within: float = GRACE) -> Waits[bool]:
        """As `outwait`, but it ends with the action's outcome."""
        yield from self.outwait(lambda: condition() or self.settled, within)
        self._go_on()
        return bool(condition())

    def until(self, condition: Condition, due: float = math.inf) -> Waits[None]:
        """Waits for the condition, but not past `due`."""
        while not condition():
            self._go_on()
            if self.now >= due:
                return
            yield due

    def sleep(self, seconds: float) -> Waits[None]:
        yield from self.until(lambda: False, self.now + seconds)

    # Moving

    def steer(self, order: Order, watch: Waits[None] | None = None) -> Waits[bool]:
        """Has the body carry out an order, and says whether it did so to the end.

        `watch` runs meanwhile. If it returns or raises, the order is stopped first.
        """
        self._go_on()
        requests, interruption = self.requests, None
        if requests.walker is not self:
            requests.walker = None
        number = self._order = requests.steer(order)
        undo, self.undo = self.undo, lambda: requests.stop_steering(number)
        if watch is not None:
            with contextlib.closing(watch):
                try:
                    while not (number in self._orders or self.settled):
                        yield next(watch)
                except Exception as cause:
                    interruption = cause
                    requests.stop_steering(number)
        yield from self.until(lambda: number in self._orders)
        self.undo, error = undo, self._orders.pop(number)
        if isinstance(interruption, StopIteration):
            return False
        if failure := interruption or error:
            raise failure
        return True

    def note_steered(self, number: int, error: ActionError | None) -> None:
        if number == self._order:
            self._orders[number] = error

    # Slow work

    def have_done(self, work: Work, check: Callable[[], None] = lambda: None) -> Waits[Any]:
        """Returns the worker's result. It is cancelled if `check` raises or the action ends."""
        self._go_on()
        number = self.requests.start_work(work)
        try:
            while self.requests.work[number] is None:
                yield None
                self._go_on()
                check()
        finally:
            answer = self.requests.end_work(number, work)
        if not isinstance(answer, WorkDone):
            raise ActionError(f"{type(work).__name__} failed: {answer and answer.reason}")
        return answer.result

    # Time and turns

    def allow(self, seconds: float) -> None:
        """Starts the default deadline afresh."""
        self.due = self.now + seconds

    def give_way(self) -> Waits[None]:
        """Lets the actions that are waiting go first."""
        self._go_on()
        self.giving_way, self.pings = True, None
        yield None
        self._go_on()

    def claiming(self, family: Answers, part: Waits[T]) -> Waits[T]:
        """Takes a family's turn for one part of the action, so that the rest holds nobody up."""
        if family in self.claims:
            return (yield from part)
        claims, self.claims = self.claims, (*self.claims, family)
        try:
            yield from self.give_way()
            return (yield from part)
        finally:
            self.claims, self.pings, self.history = claims, None, History()

    def keep_turn(self, result: object, seconds: float) -> Waits[None]:
        """Gives the result now, and keeps the turn for an action that `continues` this one."""
        self._go_on()
        self.result, self.keeping_turn, due = lambda: result, True, self.now + seconds
        while self.now < due:
            yield due

    @contextlib.contextmanager
    def preparing(self) -> Iterator[None]:
        """What is asked for in the block, such as a stance, is not yet the action's own request."""
        outer, self._preparing = self._preparing, True
        try:
            yield
        finally:
            self._preparing = outer

    @contextlib.contextmanager
    def tidying(self) -> Iterator[None]:
        """The block puts things back as they were, and so may act even after the outcome."""
        self._tidying = True
        try:
            yield
        finally:
            self._tidying = False

    def _go_on(self) -> None:
        if self.settled and not self._tidying:
            raise Abandoned("the action was given up")
