"""What a search explores: fresh actors, what may go wrong for them, and what must hold."""

import abc
import math
import random
from collections.abc import Callable, Mapping
from types import MappingProxyType
from typing import Any, ClassVar, Self

from portalspace.runtime.actor import Actor, require_plain
from portalspace.runtime.address import Address, Failed
from portalspace.runtime.search.faults import Fault, LinkFault
from portalspace.runtime.simulated import SimulatedDispatcher

STEP_LIMIT = 20_000
SCHEDULES = 1_000
DELAYS = 2

_CALLED_BY_THE_SEARCH = ("build", "check", "check_end", "expects", "fingerprint")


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
    slack: ClassVar[float | None] = None
    """How late a message may be: a timer due within this many seconds may overtake it.

    By default a message may be late enough for any timer to overtake it, `delays` times in a run.
    """
    delays: ClassVar[int] = DELAYS
    isolated: ClassVar[bool] = False
    """A promise that spares an exhaustive search from watching what the steps share.

    It says that no two actors share mutable state, and that `check`, the observers and the faults
    each read one actor at a time, except in steps that call `touch`.
    """
    step_limit: ClassVar[int] = STEP_LIMIT
    """A schedule longer than this is a livelock."""
    schedules: ClassVar[int] = SCHEDULES
    """How many schedules a search samples, unless it is told."""
    parameters: ClassVar[Mapping[str, Any]] = MappingProxyType({})
    """What `using` has set."""

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        for name in _CALLED_BY_THE_SEARCH:
            require_plain(getattr(cls, name))

    def __init__(self, dispatcher: SimulatedDispatcher, seed: int) -> None:
        self.dispatcher = dispatcher
        self.random = random.Random(seed)
        """For `build` to draw from. Each sampled schedule has its own seed."""
        self.faults: dict[str, Fault] = {}
        self.touched: list[str] = []
        self.passed_by = False

    @classmethod
    def using(cls, **parameters: object) -> type[Self]:
        """This scenario with other values for some class attributes. Schedules record them."""
        for name in parameters:
            declared = any(name in getattr(base, "__annotations__", ()) for base in cls.__mro__)
            if not (declared or hasattr(cls, name)):
                raise TypeError(f"{cls.__name__} has no parameter {name}")
        members = {
            name: staticmethod(value) if callable(value) else value
            for name, value in parameters.items()
        }
        members |= {name: getattr(cls, name) for name in ("__doc__", "__module__", "__qualname__")}
        members["parameters"] = MappingProxyType({**cls.parameters, **parameters})
        return type(cls.__name__, (cls,), members)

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
        require_plain(action)
        key = (Fault.kind, name, "" if on is None else self.dispatcher.name_of(on))
        return _declared(self, Fault(key, action, on, after))

    def inject(
        self, name: str, to: Address, make: Callable[[], object], *, after: Fault | None = None
    ) -> Fault:
        """A fault that has `to` handle the message `make()` there and then, as from outside."""
        require_plain(make)

        def deliver() -> None:
            fault.carried = make()
            to.told += 1
            self.dispatcher.deliver(None, to, fault.carried)

        fault = self.fault(name, deliver, on=to, after=after)
        return fault

    def crash(self, name: str, address: Address, *, after: Fault | None = None) -> Fault:
        """A fault that ends an actor without `on_stop`. Its timers and its mail are lost."""
        return self.fault(name, lambda: self.dispatcher.crash(address), on=address, after=after)

    def restart(
        self, name: str, address: Address, make: Callable[[], Actor], *, after: Fault | None = None
    ) -> Fault:
        """A fault that puts the new actor `make()` at `address`, crashing any that is there.

        If the actor is still down when the faults stop, the restart lands then.
        """
        require_plain(make)
        restart = self.dispatcher.restart
        fault = self.fault(name, lambda: restart(address, make), on=address, after=after)
        fault.is_repair = True
        return fault

    def drop(
        self,
        name: str,
        sender: Address | None,
        receiver: Address,
        only: type = object,
        *,
        after: Fault | None = None,
    ) -> Fault:
        """A fault that loses one message, of the class `only`, on its way from `sender`."""
        link = self.dispatcher.channel(sender, receiver)
        return _declared(self, LinkFault(name, link, self.dispatcher.drop, only, after))

    def double(
        self,
        name: str,
        sender: Address | None,
        receiver: Address,
        only: type = object,
        *,
        after: Fault | None = None,
    ) -> Fault:
        """A fault that copies one such message. The copy may arrive at any later time."""
        link = self.dispatcher.channel(sender, receiver)
        return _declared(self, LinkFault(name, link, self.dispatcher.double, only, after))

    def touch(self, shared: str) -> None:
        """Says that the current step reads or changes something that several actors' steps do.

        An exhaustive search tries both orders of any two steps that touch the same name. Only an
        `isolated` scenario has to say so.
        """
        self.touched.append(shared)

    def pass_by(self, because: str) -> None:
        """Promises that the current message changed nothing, as when it is refused as stale.

        It is then not reordered with its receiver's other steps, only with those that touch
        `because`. Every step that decides whether it changes anything must do so: otherwise the
        search may never try the order in which it is accepted.
        """
        self.touched.append(because)
        self.passed_by = True


def _declared(scenario: Scenario, fault: Fault) -> Fault:
    name = fault.key[1]
    if name in scenario.faults:
        raise ValueError(f"two faults are named {name}")
    scenario.faults[name] = fault
    return fault
