"""What a search explores: fresh actors, what may go wrong for them, and what must hold."""

import abc
import math
import random
from collections.abc import Callable
from typing import ClassVar

from portalspace.runtime.address import Address, Failed
from portalspace.runtime.simulated import Key, SimulatedDispatcher


class Violation(Exception):
    """An invariant broke. Shrinking keeps `invariant` the same, so what varies goes in `detail`."""

    def __init__(self, invariant: str, detail: str = "") -> None:
        super().__init__(invariant, detail)
        self.invariant = invariant
        self.detail = detail

    def __str__(self) -> str:
        return f"{self.invariant}: {self.detail}" if self.detail else self.invariant


class ScenarioError(Exception):
    """The scenario itself is at fault: its own code raised, or two runs of it differed."""


class Fault:
    """Something that may happen once, between any two steps, or not at all."""

    kind = "fault"
    message: object = None
    """What an injected fault delivered."""

    def __init__(
        self, key: Key, action: Callable[[], object], on: Address | None, after: "Fault | None"
    ) -> None:
        self.key, self.action, self.on, self.after = key, action, on, after
        self.turn = -1
        """The dispatcher's turn in which it landed."""

    @property
    def landed(self) -> bool:
        return self.turn >= 0

    @property
    def cause(self) -> int:
        return -1 if self.after is None else self.after.turn


class Scenario(abc.ABC):
    """Subclass it, with a docstring. Every schedule runs on a new instance.

    Checks and observers raise `Violation`, or use `assert`.
    """

    horizon: ClassVar[float] = math.inf
    """Seconds after `build` in which orders are searched and faults land.

    The default runs until no timer is left, so a scenario with a periodic timer must set it.
    """
    settle: ClassVar[float] = 0.0
    """Further seconds before `check_end`, with no faults and in one fixed order."""
    slack: ClassVar[float] = 0.0
    """How late a message may be: a timer due within this many seconds may overtake it."""
    step_limit: ClassVar[int] = 20_000
    """A schedule longer than this is a livelock."""
    schedules: ClassVar[int] = 1_000
    """How many schedules a search samples, unless it is told."""

    def __init__(self, dispatcher: SimulatedDispatcher, seed: int) -> None:
        self.dispatcher = dispatcher
        self.random = random.Random(seed)
        """For `build` to draw from. Each sampled schedule has its own seed."""
        self.faults: dict[str, Fault] = {}
        self.touched: list[str] = []
        self.passed_by = False

    @abc.abstractmethod
    def build(self) -> None:
        """Spawns the actors and declares the faults. The search starts from what is left queued."""

    def check(self) -> None:  # noqa: B027
        """Safety: called after `build` and after every step."""

    def check_end(self) -> None:  # noqa: B027
        """Progress: called at the end, when all is quiet, whichever of the faults have landed."""

    def fingerprint(self) -> object:
        """The final state as plain values, for counting outcomes and comparing runs."""
        return None

    def expects(self, failure: Failed) -> bool:
        """Whether this exception from a handler is part of the story. Any other is a violation."""
        return False

    def fault(
        self,
        name: str,
        action: Callable[[], object],
        *,
        on: Address | None = None,
        after: Fault | None = None,
    ) -> Fault:
        """Lets `action` run between any two steps, though only once `after` has landed.

        `on` promises that it reads and changes that actor alone, which spares an exhaustive search
        from ordering it against the others. It may `tell` anyone.
        """
        if name in self.faults:
            raise ValueError(f"two faults are named {name}")
        key = (Fault.kind, name, "" if on is None else self.dispatcher.name_of(on))
        fault = self.faults[name] = Fault(key, action, on, after)
        return fault

    def inject(
        self, name: str, to: Address, make: Callable[[], object], *, after: Fault | None = None
    ) -> Fault:
        """A fault that has `to` handle the message `make()` there and then, as from outside."""

        def deliver() -> None:
            fault.message = make()
            to.told += 1
            self.dispatcher.deliver(None, to, fault.message)

        fault = self.fault(name, deliver, on=to, after=after)
        return fault

    def touch(self, shared: str) -> None:
        """Says that the current step reads or changes something that several actors' steps do.

        An exhaustive search tries both orders of two steps only if they belong to one actor or
        touch the same name. A check that looks across actors needs this to see every case.
        """
        self.touched.append(shared)

    def pass_by(self, because: str) -> None:
        """Promises that the current message changed nothing, as when it is refused as stale.

        It is then not reordered with its receiver's other steps, only with those that touch
        `because`. Every step that decides whether it changes anything must do so: otherwise the
        search may never try the order in which it is accepted.
        """
        self.touch(because)
        self.passed_by = True
