"""Virtual time, and a caller that chooses which message or timer comes next.

Time moves in windows. A timer due inside the window may fire ahead of waiting messages, and each
actor then keeps its own clock: the latest of its last turn, the sending of its message and the
due time of its timer. So turns of different actors commute even when they read the time, and
sorting any run by time gives one that a single clock could have produced.
"""

import itertools
import math
import threading
from collections import Counter, deque
from collections.abc import Callable, Iterator
from typing import NamedTuple

from portalspace.runtime.address import MAILBOX_LIMIT, Address
from portalspace.runtime.dispatcher import Dispatcher, Receiver
from portalspace.runtime.timers import Timer, TimerHeap

OUTSIDE = "outside"
"""The sender's name for `tell`."""

COPY = " (copy)"
"""Ends the sender's name for a message that was doubled."""

Key = tuple[str, str, str]
"""Names a choice in any run of the same actors: its kind, sender and receiver."""

TURN_LIMIT = 1_000_000
"""`run_until_idle` gives up after this many turns at one instant."""


class NeverIdle(Exception):
    """Actors kept each other busy without letting time pass."""


class Letter(NamedTuple):
    order: int
    time: float
    turn: int
    """The turn that sent it."""
    sender: Address | None
    message: object


class Channel:
    """The messages on their way from one sender to one receiver."""

    __slots__ = ("key", "letters", "seat", "sender")
    kind = "message"

    def __init__(self, sender: str, seat: "Seat") -> None:
        self.sender = sender
        self.seat = seat
        self.key = (self.kind, sender, seat.name)
        self.letters: deque[Letter] = deque()

    def __repr__(self) -> str:
        waiting = type(self.message).__name__ if self.letters else "nothing"
        return f"<{waiting} from {self.sender} to {self.receiver}>"

    @property
    def receiver(self) -> str:
        return self.seat.name

    @property
    def message(self) -> object:
        return self.letters[0].message

    @property
    def cause(self) -> int:
        return self.letters[0].turn

    @property
    def age(self) -> tuple[float, int]:
        """Sorts messages before timers, and each oldest first."""
        return -math.inf, self.letters[0].order


class Seat:
    """One actor's place in the simulation. As a choice, it stands for its earliest timer."""

    __slots__ = ("address", "channels", "clock", "key", "name", "next_timer", "timers")
    kind = "timer"
    cause = -1
    next_timer: tuple[float, int, Timer]

    def __init__(self, address: Address, name: str, order: Iterator[int]) -> None:
        self.address = address
        self.name = name
        self.key = (self.kind, name, name)
        self.clock = -math.inf
        self.channels: dict[str, Channel] = {}
        self.timers = TimerHeap(order)

    def __repr__(self) -> str:
        return f"<{self.name}'s next timer>"

    @property
    def receiver(self) -> str:
        return self.name

    sender = receiver

    @property
    def message(self) -> object:
        return self.next_timer[2].message

    @property
    def age(self) -> tuple[float, int]:
        return self.next_timer[:2]


Choice = Channel | Seat


class SimulatedDispatcher(Dispatcher):
    """Nothing happens until it is asked for. Of actors that share a name, the second is `name#2`.

    A message for a stopped actor is still a choice, and is dropped when chosen.
    """

    def __init__(self, start: float = 0.0) -> None:
        super().__init__()
        self.turns = 0
        self.bystanders: list[str] = []
        """The actors that the last turn spawned or stopped."""
        self._now = self._latest = self._window_start = self._window_end = start
        self._thread = threading.get_ident()
        self._origin = OUTSIDE
        self._order = itertools.count()
        self._names = Counter({OUTSIDE: 1})
        self._seats: dict[Address, Seat] = {}
        self._waiting: dict[Channel, None] = {}
        self._ringing: dict[Seat, None] = {}

    def now(self) -> float:
        return self._now

    def name_of(self, address: Address) -> str:
        return self._seat(address).name

    def runs_here(self, address: Address) -> bool:
        return threading.get_ident() == self._thread

    def _run_next(self, address: Address, hook: Callable[[], None]) -> None:
        hook()

    def _admit(self, actor: Receiver) -> None:
        seat = self._seat(actor.address)
        seat.clock = self._now
        self.bystanders.append(seat.name)
        self._waiting.update((each, None) for each in seat.channels.values() if each.letters)
        super()._admit(actor)

    def stop(self, address: Address) -> None:
        super().stop(address)
        self.bystanders.append(self.name_of(address))

    def crash(self, address: Address) -> None:
        """Ends an actor with no `on_stop`. Mail that reaches it before a `restart` is lost."""
        seat = self._seat(address)
        address.stopped = True
        if (actor := self._actors.pop(address, None)) is not None:
            actor._mark_stopped()
        seat.timers = TimerHeap(self._order)
        self.bystanders.append(seat.name)

    def restart(self, address: Address, make: Callable[[], Receiver]) -> None:
        """Puts a new actor at an address that has had one. Mail still on its way reaches it."""
        self.crash(address)
        waiting = sum(len(each.letters) for each in self._seat(address).channels.values())
        address.delivered = address.posted + address.told - waiting
        address.stopped, address.actor_class = False, None
        self.spawn(make(), address, address.supervisor)

    def channel(self, sender: Address | None, receiver: Address) -> Channel:
        origin, seat = self.name_of(sender) if sender else OUTSIDE, self._seat(receiver)
        return seat.channels.setdefault(origin, Channel(origin, seat))

    def drop(self, channel: Channel) -> None:
        """Loses the channel's oldest message."""
        channel.letters.popleft()
        channel.seat.address.posted -= 1
        if not channel.letters:
            self._waiting.pop(channel, None)

    def double(self, channel: Channel) -> None:
        """Copies the channel's oldest message to another, so that it can arrive at any time."""
        letter, to = channel.letters[0], channel.seat.address
        to.posted += 1
        self._queue(f"{channel.sender}{COPY}", letter.sender, to, letter.message)

    def letters(self) -> Iterator[tuple[Channel, Letter]]:
        """Every message on its way."""
        for seat in self._seats.values():
            for channel in seat.channels.values():
                for letter in channel.letters:
                    yield channel, letter

    def timers(self) -> Iterator[tuple[str, Timer]]:
        """Every pending timer, with its owner's name."""
        return ((seat.name, timer) for seat in self._seats.values() for timer in seat.timers)

    def vacancies(self) -> dict[str, bool]:
        """For each address in use, whether it is still without its first actor."""
        return {
            seat.name: address.actor_class is None and not address.stopped
            for address, seat in self._seats.items()
            if address.actor_class or address.posted or address.dropped
        }

    def tell(self, to: Address, message: object) -> bool:
        if to.actor_class is None:
            self._seat(to).address.dropped += 1
        return super().tell(to, message)

    def post(self, sender: Address, to: Address, message: object) -> None:
        if to.posted + to.told - to.delivered < MAILBOX_LIMIT or not self._overflows(to, message):
            to.posted += 1
            self._queue((self._seats.get(sender) or self._seat(sender)).name, sender, to, message)

    def _take_in(self, to: Address, message: object) -> None:
        self._queue(self._origin, None, to, message)

    def schedule(self, timer: Timer) -> None:
        seat = self._seat(timer.owner)
        seat.timers.add(timer)
        if timer.due <= self._window_end:
            self._ringing[seat] = None

    def next_due(self) -> float | None:
        times = (seat.timers.next_due() for seat in self._seats.values())
        return min((due for due in times if due is not None), default=None)

    def choices(self) -> list[Choice]:
        """What may happen next, each with a `kind`, `sender`, `receiver` and `message`."""
        choices: list[Choice] = list(self._waiting)
        if self._ringing:
            for seat in list(self._ringing):
                first = seat.timers.first()
                if first is not None and first[0] <= self._window_end:
                    seat.next_timer = first
                    choices.append(seat)
                else:
                    del self._ringing[seat]
        return choices

    def perform(self, choice: Choice) -> None:
        """Runs the turn for one of the latest `choices`."""
        if isinstance(choice, Channel):
            _, sent, _, sender, message = choice.letters.popleft()
            if not choice.letters:
                del self._waiting[choice]
            seat = choice.seat
            self._begin_turn(seat, sent, seat.name)
            try:
                self.deliver(sender, seat.address, message)
            finally:
                self._now, self._origin = self._latest, OUTSIDE
        else:
            timer = choice.timers.pop()
            self.intervene(choice.name, lambda: self.fire(timer), timer.owner, timer.due)

    def intervene(
        self, name: str, action: Callable[[], object], on: Address | None, at: float = -math.inf
    ) -> None:
        """Runs `action` as a turn of `on`, or of everyone. What it tells is sent by `name`."""
        if on is None:
            self._window_start = self._latest
        self._begin_turn(None if on is None else self._seat(on), at, name)
        try:
            action()
        finally:
            self._now, self._origin = self._latest, OUTSIDE

    def step(self, sender: Address | str | None, receiver: Address | str) -> object:
        """Delivers the oldest message from `sender` (`None`: outside) to `receiver`; returns it."""
        pair = [
            self.name_of(end) if isinstance(end, Address) else end or OUTSIDE
            for end in (sender, receiver)
        ]
        choices = self.choices()
        for choice in choices:
            if [choice.sender, choice.receiver] == pair:
                message = choice.message
                self.perform(choice)
                return message
        waiting = ", ".join(f"{each.sender} -> {each.receiver}" for each in choices) or "nothing"
        raise LookupError(f"no message from {pair[0]} to {pair[1]}; waiting: {waiting}")

    def move_to(self, time: float, slack: float = 0.0) -> None:
        """Sets the clock, and makes a choice of every timer due within `slack` of it."""
        self._now = self._latest = self._window_start = max(time, self._latest)
        self._window_end = self._now + slack
        self._ringing = dict.fromkeys(self._seats.values())

    def run_until_idle(self, limit: int = TURN_LIMIT) -> None:
        """Delivers everything that needs no time to pass, oldest first."""
        last = self.turns + limit
        while choices := self.choices():
            if self.turns >= last:
                busy = ", ".join(sorted({choice.receiver for choice in choices}))
                raise NeverIdle(f"still busy after {limit} turns: {busy}")
            self.perform(choices[0] if len(choices) == 1 else min(choices, key=_age))

    def advance(self, seconds: float) -> None:
        """Lets time pass, stopping at each timer to run until idle."""
        end = self._latest + seconds
        self.run_until_idle()
        while (due := self.next_due()) is not None and due <= end:
            self.move_to(due)
            self.run_until_idle()
        self.move_to(end)

    def _seat(self, address: Address) -> Seat:
        seat = self._seats.get(address)
        if seat is None:
            self._names[address.name] += 1
            count = self._names[address.name]
            name = address.name if count == 1 else f"{address.name}#{count}"
            seat = self._seats[address] = Seat(address, name, self._order)
        return seat

    def _queue(self, origin: str, sender: Address | None, to: Address, message: object) -> None:
        seat = self._seats.get(to) or self._seat(to)
        channel = seat.channels.get(origin)
        if channel is None:
            channel = seat.channels[origin] = Channel(origin, seat)
        fields = next(self._order), self._now, self.turns, sender, message
        channel.letters.append(tuple.__new__(Letter, fields))  # thrice as fast as `Letter(...)`
        if to.actor_class is not None or to.stopped:
            self._waiting[channel] = None

    def _begin_turn(self, seat: Seat | None, earliest: float, origin: str) -> None:
        self.turns += 1
        self._origin = origin
        if self.bystanders:
            self.bystanders = []
        if seat is not None and self._window_end > self._window_start:
            self._now = seat.clock = max(self._window_start, seat.clock, earliest)
            self._latest = max(self._latest, self._now)


def _age(choice: Choice) -> tuple[float, int]:
    return choice.age
