"""Real pre-emption: pykka's own loop on a thread for each actor, and one thread for timers."""

import contextlib
import functools
import threading
import time
from collections import defaultdict, deque
from collections.abc import Callable
from queue import Empty, SimpleQueue
from typing import Self

from portalspace.runtime.address import MAILBOX_LIMIT, Address
from portalspace.runtime.dispatcher import Call, Dispatcher, Receiver
from portalspace.runtime.pykka_bridge import DispatchedActor, Turn, run_loop
from portalspace.runtime.timers import Timer, TimerHeap

_LONGEST_WAIT = 3_600.0
"""Some platforms refuse a very long timeout."""

_Letter = tuple[Address | None, object]
_WAKE_UP: _Letter = (None, object())


class ThreadDispatcher(Dispatcher):
    """Call `close`, or use it as a context manager. Observers are called from every thread."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        super().__init__()
        self._clock = clock
        self._mailboxes: defaultdict[Address, SimpleQueue[_Letter]] = defaultdict(SimpleQueue)
        self._threads: dict[Address, threading.Thread] = {}
        self._hooks: dict[Address, deque[Turn]] = {}
        self._ending: list[threading.Thread] = []
        self._unfinished = 0
        self._idle = threading.Condition(self._lock)
        self._timers = TimerHeap()
        self._timers_changed = threading.Condition(self._lock)
        self._closed = False
        self._timekeeper = threading.Thread(target=self._keep_time, name="timers", daemon=True)
        self._timekeeper.start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def now(self) -> float:
        return self._clock()

    def spawn(
        self, actor: Receiver, at: Address | str, supervisor: Address | None = None
    ) -> Address:
        with self._lock:
            if self._closed:
                raise RuntimeError("this dispatcher is closed")
            return super().spawn(actor, at, supervisor)

    def _admit(self, actor: Receiver) -> None:
        address = actor.address
        mailbox, hooks = self._mailboxes[address], self._hooks.setdefault(address, deque())
        self._unfinished += mailbox.qsize()
        super()._admit(actor)
        self._threads[address] = thread = threading.Thread(
            target=self._live,
            args=(actor, mailbox, hooks),
            name=f"actor {address.name}",
            daemon=True,
        )
        thread.start()

    def _live(
        self, actor: DispatchedActor, mailbox: SimpleQueue[_Letter], hooks: deque[Turn]
    ) -> None:
        """The whole life of an actor's thread."""
        take_turn = functools.partial(self._take_turn, actor.address)
        while hooks:
            take_turn((None, Call(hooks.popleft())))
        run_loop(actor, lambda: functools.partial(take_turn, mailbox.get()))
        with self._lock:  # `stop` holds it until it has handed over `on_stop`
            del self._hooks[actor.address]
        while hooks:
            take_turn((None, Call(hooks.popleft())))

    def runs_here(self, address: Address) -> bool:
        return self._threads.get(address) is threading.current_thread()

    def _run_next(self, address: Address, hook: Turn) -> None:
        self._unfinished += 1
        self._hooks[address].append(hook)

    def stop(self, address: Address) -> None:
        with self._lock:
            own_turn = self.runs_here(address)
            super().stop(address)
            mailbox = self._mailboxes.pop(address, None)
            if mailbox is not None and (thread := self._threads.pop(address, None)):
                self._ending = [*(each for each in self._ending if each.is_alive()), thread]
                self._clear(address, mailbox)
                mailbox.put(_WAKE_UP)
        # Whoever waits on `ref.stop()` expects `on_stop` to have run.
        while own_turn and (hooks := self._hooks[address]):
            self._take_turn(address, (None, Call(hooks.popleft())))

    def close(self) -> None:
        """Stops every actor and waits for every thread. Turns under way finish first."""
        with self._lock:
            self._closed = True
            for address in self.addresses:
                self.stop(address)
            self._timers_changed.notify()
            threads = [self._timekeeper, *self._ending]
        for thread in threads:
            if thread is not threading.current_thread():
                thread.join()

    def post(self, sender: Address, to: Address, message: object) -> None:
        with self._lock:
            if to.depth < MAILBOX_LIMIT or not self._overflows(to, message):
                to.posted += 1
                self._queue(sender, to, message)

    def _take_in(self, to: Address, message: object) -> None:
        self._queue(None, to, message)

    def schedule(self, timer: Timer) -> None:
        with self._lock:
            earliest = self._timers.next_due()
            self._timers.add(timer)
            if earliest is None or timer.due < earliest:
                self._timers_changed.notify()

    def fire(self, timer: Timer) -> None:
        if timer.pending and not timer.owner.stopped:
            timer.pending = False
            with self._lock:
                timer.owner.posted += 1
            self._deliver_timer(timer)

    def next_due(self) -> float | None:
        with self._lock:
            return self._timers.next_due()

    def call_in_turn(self, address: Address, action: Turn) -> None:
        """Runs `action` on the actor's thread, between two of its messages."""
        with self._lock:
            self._queue(None, address, Call(lambda: None if address.stopped else action()))

    def wait_until_idle(self, timeout: float) -> bool:
        """Waits until no message or due timer is left. False if `timeout` real seconds pass."""
        with self._lock:
            return self._idle.wait_for(self._is_idle, timeout)

    def _is_idle(self) -> bool:
        self._release_due_timers()
        return self._unfinished == 0

    def _queue(self, sender: Address | None, to: Address, message: object) -> None:
        if not to.stopped:
            self._unfinished += to.actor_class is not None
            self._mailboxes[to].put((sender, message))

    def _clear(self, stopped: Address, mailbox: SimpleQueue[_Letter]) -> None:
        with contextlib.suppress(Empty):
            while True:
                self._take_turn(stopped, mailbox.get_nowait())

    def _take_turn(self, to: Address, letter: _Letter) -> None:
        if letter is _WAKE_UP:
            return
        sender, message = letter
        try:
            self.deliver(sender, to, message)
        except Exception as error:
            self.report(to, message, error)
        finally:
            with self._lock:
                self._unfinished -= 1
                if self._unfinished == 0:
                    self._idle.notify_all()

    def _release_due_timers(self) -> None:
        for timer in self._timers.pop_due(self._clock()):
            self._queue(None, timer.owner, Call(functools.partial(self.fire, timer)))

    def _keep_time(self) -> None:
        with self._lock:
            while not self._closed:
                self._release_due_timers()
                due = self._timers.next_due()
                wait = _LONGEST_WAIT if due is None else min(due - self._clock(), _LONGEST_WAIT)
                self._timers_changed.wait(wait)
