"""A scenario on the simulated dispatcher: its moves, its passing of time, and its checks."""

import contextlib
import math
from collections.abc import Callable, Iterator, Mapping, Sequence

import attrs

from portalspace.runtime.actor import require_plain
from portalspace.runtime.address import Failed
from portalspace.runtime.authority import Rejected, Versioned
from portalspace.runtime.dispatcher import refuse_coroutine
from portalspace.runtime.search.faults import Delay, Fault, LinkFault
from portalspace.runtime.search.moves import END, WAIT, Footprint, Move
from portalspace.runtime.search.scenario import Scenario
from portalspace.runtime.search.sharing import Sharing
from portalspace.runtime.search.step import Step
from portalspace.runtime.search.values import text_of
from portalspace.runtime.search.violations import ScenarioError, Violation, unexpected
from portalspace.runtime.simulated import COPY, Channel, Key, Seat, SimulatedDispatcher
from portalspace.runtime.trace import Trace, type_name

_CHOICES = (Channel, Seat)
_NAMING = "the naming of new actors"


class ScenarioSystem:
    scenario: Scenario

    def __init__(self, kind: type[Scenario], seed: int) -> None:
        self.bounds: set[str] = set()
        self.dispatcher = SimulatedDispatcher()
        self._kind, self._seed = kind, seed
        self._failures: list[Failed] = []
        self.dispatcher.on_failure = self._failures.append
        self._horizon = math.inf
        self.delays_left = kind.delays if kind.slack is None else 0
        self._waiting_faults: list[Fault] = []
        self._has_link_faults = False
        self._last: Move = WAIT
        self._sharing: Sharing | None = None
        self._trace: Trace | None = None

    @property
    def turns(self) -> int:
        return self.dispatcher.turns

    def begin(self) -> None:
        dispatcher = self.dispatcher
        self.scenario = self._kind(dispatcher, self._seed)
        refuse_coroutine(self.scenario.build())
        for observer in dispatcher.observers:
            require_plain(observer.before)
            require_plain(observer.after)
        self._check()
        self._horizon = dispatcher.now() + self._kind.horizon
        self._open_window(dispatcher.now())
        self._unlock_faults()

    def moves(self) -> tuple[Sequence[Move], Sequence[Move]]:
        faults: Sequence[Move] = self._waiting_faults
        if self._has_link_faults:
            faults = [f for f in faults if not isinstance(f, LinkFault) or f.is_possible]
        if choices := self.dispatcher.choices():
            if self._kind.slack is None:
                faults = [*faults, *self._delays()]
            return choices, faults
        due = self.dispatcher.next_due()
        return (END if due is None or due > self._horizon else WAIT,), faults

    def perform(self, move: Move) -> None:
        dispatcher, scenario = self.dispatcher, self.scenario
        scenario.touched.clear()
        scenario.passed_by = False
        self._last = move
        if isinstance(move, _CHOICES):
            dispatcher.perform(move)
        elif isinstance(move, Fault):
            move.turn = dispatcher.turns + 1
            dispatcher.intervene(move.key[1], lambda: refuse_coroutine(move.action()), move.on)
            self._unlock_faults()
        elif isinstance(move, Delay):
            self.delays_left -= 1
            dispatcher.intervene(move.kind, lambda: self._open_window(move.due), None)
        elif move is WAIT and (due := dispatcher.next_due()) is not None:
            self._open_window(due)
        if self._sharing is None:
            self._check()
        else:
            self._sharing.after_step(move)
            self._check()
            self._sharing.after_check()

    def settle(self) -> Iterator[Move]:
        """Goes by name, since age would tell apart runs that the reduction takes to be the same."""
        dispatcher = self.dispatcher
        self._sharing = None
        self._note_bounds()
        while repair := next(filter(_is_owed, self._waiting_faults), None):
            yield repair
        end = self._horizon + self.scenario.settle
        while True:
            while choices := dispatcher.choices():
                yield min(choices, key=lambda choice: choice.key)
            if (due := dispatcher.next_due()) is None or due > end:
                break
            yield WAIT
        if end < math.inf:
            dispatcher.move_to(end)

    def check_end(self) -> None:
        _call_check(self.scenario.check_end)

    def close(self) -> None:
        pass

    def fingerprint(self) -> object:
        return self.scenario.fingerprint()

    def vacancies(self) -> Mapping[str, bool]:
        return self.dispatcher.vacancies()

    def watch(self) -> None:
        if self._kind.isolated:
            self.bounds.add("the scenario's promise to be isolated")
        else:
            self._sharing = Sharing(self.scenario)

    def footprint(self) -> Footprint:
        move, scenario = self._last, self.scenario
        kind, sender, actor = move.key
        if not actor or (isinstance(move, LinkFault) and move.after):
            return None
        names = [f"{sender} -> {actor}", *scenario.touched]
        if isinstance(move, LinkFault):
            names.append(f"{move.link.sender} -> {actor}")
        if not (scenario.passed_by and kind == Channel.kind):
            names.append(actor)
        if bystanders := self.dispatcher.bystanders:
            names += [*bystanders, _NAMING]
        if self._sharing is None:
            return frozenset(names)
        shared = self._sharing.footprint
        return None if shared is None else shared.union(names)

    def narrate(self, move: Move, steps: list[Step]) -> None:
        if self._trace is None:
            self._trace = Trace(limit=1)
            # First, so that it sees the end of a delivery at which a checker raises.
            self.dispatcher.observers = (self._trace, *self.dispatcher.observers)
        kind, sender, receiver = move.key
        step = _step((kind, sender.removesuffix(COPY), receiver), move.message)
        if sender.endswith(COPY):
            step = attrs.evolve(step, text=(step.text or step.message) + COPY)
        deliveries = self._trace.count
        try:
            self.perform(move)
        finally:
            if isinstance(move, Fault):
                step = _step(move.key, move.carried)
            step = attrs.evolve(step, number=len(steps) + 1, time=self.dispatcher.now())
            if self._trace.count > deliveries:
                [turn] = self._trace.deliveries
                step = attrs.evolve(
                    step, time=turn.time, rejected=turn.rejected, failed=turn.failed
                )
            steps.append(step)

    def queued(self) -> list[Step]:
        return [_step(channel.key, letter.message) for channel, letter in self.dispatcher.letters()]

    def versions(self, actor: str, message: object) -> Mapping[str, int]:
        dispatcher, versions = self.dispatcher, dict[str, int]()
        owners = (each for each in dispatcher.addresses if dispatcher.name_of(each) == actor)
        for owner in map(dispatcher.actor_at, owners):
            for each in (*(letter.message for _, letter in dispatcher.letters()), message):
                if isinstance(each, Versioned):
                    # An actor need not be able to say how another's message bears on it.
                    with contextlib.suppress(Exception):
                        versions |= owner.versions(each)
        return versions

    def _delays(self) -> list[Delay]:
        """One for each actor's earliest timer of each type, of those that are not yet due."""
        now, delays = self.dispatcher.now(), dict[Key, Delay]()
        for owner, timer in self.dispatcher.timers():
            if now < timer.due <= self._horizon:
                delay = Delay(owner, timer)
                if delay.due <= delays.setdefault(delay.key, delay).due:
                    delays[delay.key] = delay
        if delays and self.delays_left <= 0:
            self.bounds.add(f"{self._kind.delays} delays in a run")
            return []
        return sorted(delays.values(), key=lambda delay: delay.key)

    def _note_bounds(self) -> None:
        if self.dispatcher.next_due() is not None:
            self.bounds.add(f"a horizon of {self._kind.horizon:g} s")
        if self._kind.slack is not None:
            self.bounds.add(f"a slack of {self._kind.slack:g} s")

    def _open_window(self, time: float) -> None:
        room = self._horizon - max(time, self.dispatcher.now())
        self.dispatcher.move_to(time, max(0.0, min(self._kind.slack or 0.0, room)))

    def _unlock_faults(self) -> None:
        self._waiting_faults = [
            fault
            for fault in self.scenario.faults.values()
            if not fault.landed and (fault.after is None or fault.after.landed)
        ]
        self._has_link_faults = any(isinstance(each, LinkFault) for each in self._waiting_faults)

    def _check(self) -> None:
        while self._failures:
            failure = self._failures.pop(0)
            if isinstance(failure.error, Violation):
                raise failure.error
            if not self.scenario.expects(failure):
                doing = f"handling {type_name(failure.message)}, "
                raise unexpected(failure.actor.name, failure.error, doing)
        _call_check(self.scenario.check)


def _call_check(check: Callable[[], object]) -> None:
    refuse_coroutine(result := check())
    if result is False:
        raise ScenarioError(f"{check.__name__} returned False: it must raise Violation, or assert")


def _is_owed(fault: Fault) -> bool:
    return fault.is_repair and fault.on is not None and fault.on.stopped


def _step(key: Key, message: object) -> Step:
    subject = message.message if isinstance(message, Rejected) else message
    return Step(
        0,
        0.0,
        *key,
        message="" if message is None else type_name(message),
        authority=subject.authority.claims if isinstance(subject, Versioned) else (),
        text=text_of(message),
    )
