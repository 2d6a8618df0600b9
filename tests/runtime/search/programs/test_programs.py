"""Plain pykka programs: what works in them, what counts as a failure, and what is refused."""

import contextlib
import dataclasses
import queue
import random
import threading
import time
from time import sleep

import pykka
import pytest

from portalspace.runtime.search import Run, ScenarioError, Schedule, exhaustive, explore, replay
from portalspace.runtime.search.exhaustive import Exhaustive
from portalspace.runtime.search.moves import oldest
from tests.runtime.search.programs.support import Helper, overdraft, seen
from tests.runtime.search.support import Enumeration, every_run


def outcomes(program, strategy=None):
    runs = [run for run in every_run(program, strategy or Exhaustive()) if run.over]
    assert [run.violation for run in runs if run.violation] == []
    return {run.fingerprint() for run in runs}


@pytest.mark.parametrize("strategy", ["pct", "random", "exhaustive"])
def test_a_race_is_found_shrunk_explained_and_replayed(strategy, tmp_path):
    failure = explore(overdraft, strategy).failure
    assert failure.violation.invariant == "assert account.balance.get() >= 0"
    assert {failure.race.delivered.text, failure.race.overtaken.text} == {
        ".balance",
        "withdraw(70)",
    }
    failure.schedule.save(tmp_path / "saved.json")
    assert str(replay(overdraft, Schedule.load(tmp_path / "saved.json"))) == str(failure)
    assert explore(overdraft, strategy, parameters={"price": 50}, schedules=30)
    assert (pykka.ActorRegistry.get_all(), time.sleep) == ([], sleep)


def test_only_orders_that_pykka_can_produce_are_tried():
    def relayed(first):
        sink, relay = Helper.start(), Helper.start()
        if first:
            sink.tell("direct")
        done = relay.ask(lambda _: sink.tell("relayed"), block=False)
        if not first:
            sink.tell("direct")
        done.get()
        return sink.ask(seen)

    assert outcomes(lambda: relayed(first=True)) == {"['direct', 'relayed']"}
    assert len(outcomes(lambda: relayed(first=False))) == 2


def generated(seed):
    """Actors that tell, ask with and without a timeout, write to a shared list, and stop."""
    draw = random.Random(seed)
    verbs = ["tell", "tell", "ask", "hurry", "share", "stop", "alive"]
    script = [(draw.choice(verbs), draw.choice(verbs), draw.randrange(2)) for _ in range(2)]

    def program():
        refs, shared, logs = [Helper.start(), Helper.start()], [], []

        def obey(log, verb, ref, message):
            with contextlib.suppress(pykka.ActorDeadError):
                if verb == "tell":
                    ref.tell(message)
                elif verb in ("ask", "hurry"):
                    try:
                        log.append(ref.ask(message, timeout=1 if verb == "hurry" else 9))
                    except pykka.Timeout:
                        log.append("late")
                elif verb == "share":
                    shared.append(len(log))
                    ref.tell(message)
                elif verb == "stop":
                    ref.stop(block=False)
                else:
                    log.append(ref.is_alive())

        def errand(verb, other):
            def run(me):
                obey(me.seen, verb, other, verb)
                return len(me.seen)

            return run

        for verb, inner, to in script:
            obey(logs, verb, refs[to], errand(inner, refs[1 - to]))
        for ref in refs:
            obey(logs, "ask", ref, seen) if seed % 2 else None
        return str((logs, shared))

    return Run(program).subject.using(delays=seed % 4 == 0)


@pytest.mark.parametrize("seed", range(8))
def test_the_reduction_reaches_what_plain_enumeration_does(seed):
    program = generated(seed)
    assert outcomes(program) == outcomes(program, Enumeration())


def test_state_that_the_program_shares_is_raced_on():
    def forgets_to_wait():
        log = []
        Helper.start().tell(lambda _: log.append(1))
        return len(log)

    assert outcomes(forgets_to_wait) == {"0", "1"}


@pytest.mark.parametrize(
    ("kind", "give", "take"),
    [
        (threading.Event, lambda it: it.set(), lambda it: it.wait()),
        (pykka.ThreadingFuture, lambda it: it.set(), lambda it: it.get()),
        (queue.Queue, lambda it: it.put(1), lambda it: it.get()),
        (queue.SimpleQueue, lambda it: it.put(1), lambda it: it.get()),
    ],
)
def test_a_task_that_is_woken_may_overtake_the_one_that_woke_it(kind, give, take):
    def program():
        signal, log = kind(), []
        done = Helper.start().ask(lambda _: (take(signal), log.append("woken")), block=False)
        give(signal)
        log.append("waker")
        done.get()
        return log[0]

    assert outcomes(program) == {"'waker'", "'woken'"}


def peeks_at_an_inbox():
    ref = Helper.start()
    was_alone = ref.ask(lambda me: me.actor_inbox.empty(), block=False)
    ref.tell("next")
    return was_alone.get()


def peeks_at_a_future():
    def peek(_):
        with contextlib.suppress(pykka.Timeout):
            return future.get(timeout=0)
        return False

    first, second = Helper.start(), Helper.start()
    future = first.ask(lambda _: True, block=False)
    return pykka.get_all([future, second.ask(peek, block=False)])[1]


def peeks_through_a_proxy():
    class Grower(pykka.ThreadingActor):
        def on_receive(self, message):
            self.late = 1

    grower, reader = Grower.start(), Helper.start()
    grower.tell("grow")
    return reader.ask(lambda _: "late" in dir(grower.proxy()))


@pytest.mark.parametrize("program", [peeks_at_an_inbox, peeks_at_a_future, peeks_through_a_proxy])
def test_a_look_at_another_tasks_progress_is_raced_on(program):
    assert outcomes(program) == {"False", "True"}


def test_hooks_futures_and_the_registry():
    class Mortal(Helper):
        def on_start(self):
            self.seen.append("started")

        def on_stop(self):
            self.seen[0] = "stopped"

    def program():
        ref = Mortal.start()
        assert pykka.ActorRegistry.get_by_class(Mortal) == [ref]
        pykka.ActorRegistry.broadcast("hello")
        live, count = ref.ask(lambda me: me.seen), ref.ask(seen, block=False).map(len)
        assert (live, count.get()) == (["started", "hello"], 2)
        with pytest.raises(ZeroDivisionError):
            ref.ask(lambda me: 1 / 0)
        assert pykka.ActorRegistry.stop_all() == [True]
        assert (live[0], ref.is_alive(), ref.stop()) == ("stopped", False, False)

    assert explore(program, "exhaustive").complete


def test_time_is_virtual_for_sleeps_timeouts_events_and_queues():
    def program():
        done, results, promise = threading.Event(), queue.Queue(), pykka.ThreadingFuture()
        ref, began = Helper.start(), time.monotonic()
        with pytest.raises(pykka.Timeout):
            ref.ask(lambda _: sleep(3_600), timeout=60)
        ref.tell(lambda _: (results.put(1), promise.set(2), done.set()))
        assert not done.wait(60)
        assert (results.get(), promise.get(timeout=60), done.wait(1)) == (1, 2, True)
        return round(time.monotonic() - began)

    assert outcomes(program) == {"3600"}


def test_the_clock_always_moves_on_even_after_an_early_timeout():
    def program():
        ref, began = Helper.start(), time.time()
        sleep(0.1)
        assert time.time() - began >= 0.1
        with contextlib.suppress(pykka.Timeout):
            ref.ask("hurry", timeout=1)
        assert time.time() < ref.ask(lambda _: time.time())

    assert explore(program, "exhaustive").complete


def test_a_clock_or_lock_that_was_captured_before_the_search_is_replaced_too():
    @dataclasses.dataclass
    class Kit:
        lock: object = dataclasses.field(default_factory=threading.Lock)
        clock = time.monotonic

    def program(first=time.monotonic, *, second=time.monotonic):
        kit = Kit()
        assert type(kit.lock) is not type(LOCK)
        sleep(60)
        return [round(clock()) for clock in (first, second, kit.clock)]

    assert outcomes(program) == {"[60, 60, 60]"}
    assert (Kit.clock, *program.__defaults__) == (time.monotonic, time.monotonic)


def test_a_clock_that_was_captured_during_one_search_serves_in_the_next():
    kept = []

    def program():
        kept.append(time.monotonic)
        return round(kept[0]())

    assert outcomes(program) == {"0"}
    assert explore(program, schedules=2)


def test_a_daemon_that_swallows_everything_does_not_hold_up_the_search():
    class Stubborn(pykka.ThreadingActor):
        use_daemon_thread = True

        def on_start(self):
            while True:
                with contextlib.suppress(BaseException):
                    sleep(1)

    assert explore(Stubborn.start, "exhaustive").complete


@pytest.mark.parametrize("strategy", ["pct", "exhaustive"])
def test_a_reply_races_a_timeout_that_is_caught_but_not_one_that_only_guards(strategy):
    def retry():
        shop = Helper.start()
        try:
            shop.ask("pay", timeout=1)
        except pykka.Timeout:
            shop.ask("pay", timeout=1)
        assert shop.ask(seen, timeout=1) == ["pay"]

    def guard():
        assert Helper.start().ask(seen, timeout=1) == []

    failure = explore(retry, strategy).failure
    assert "timeout of the wait for Helper to answer 'pay'" in str(failure)
    assert explore(retry, strategy, parameters={"delays": 0}, schedules=20)
    report = explore(guard, strategy, schedules=20)
    assert report
    assert "timeouts that nothing catches" in report.bounds[-1]


def test_a_deadlock_says_who_waits_for_whom_though_the_program_sleeps_on():
    def program():
        first, second = Helper.start(), Helper.start()
        first.tell(lambda _: second.ask("ping"))
        second.tell(lambda _: first.ask("pong"))
        for _ in range(10**9):
            sleep(1)

    assert explore(program, parameters={"step_limit": 50}, seed=1, schedules=50).failure
    run = Run(program)
    while not run.over:
        run.take(oldest(run.moves()[0]))
    assert run.violation.detail.splitlines() == [
        "Helper waits for Helper#2 to answer 'ping'",
        "Helper#2 waits for Helper to answer 'pong'",
    ]


def fails(me):
    assert me.seen


@pytest.mark.parametrize(
    ("program", "invariant"),
    [
        (lambda: {}["key"], "main does not raise KeyError"),
        (lambda: Helper.start().tell(lambda _: 1 / 0), "Helper does not raise ZeroDivisionError"),
        (lambda: Helper.start().ask(lambda _: sleep(2), timeout=1), "main does not raise Timeout"),
        (lambda: Helper.start().ask(fails, block=False), "assert me.seen"),
        (lambda: Helper.start().ask(lambda _: pytest.fail("no")), "pytest.fail"),
        (lambda: sleep(-1), "main does not raise ValueError"),
        (lambda: threading.Event().wait(), "there is no deadlock"),
    ],
)
def test_what_counts_as_a_failure(program, invariant):
    assert invariant in explore(program, schedules=5).failure.violation.invariant


@pytest.mark.parametrize("strategy", ["pct", "exhaustive"])
def test_polling_starves_nobody(strategy, monkeypatch):
    monkeypatch.setattr(exhaustive, "STARVATION", 50)

    def program():
        flag, setter = Helper.start(), Helper.start()
        setter.tell(lambda _: flag.tell("up"))
        while not flag.ask(seen):
            pass

    report = explore(program, strategy, schedules=30)
    assert (report.failure, report.complete) == (None, False)


def test_sets_of_refs_and_random_draws_repeat():
    def program():
        sink, refs = Helper.start(), {Helper.start() for _ in range(4)}
        for ref in refs:
            ref.tell(lambda _, number=random.random(): sink.tell(number))  # noqa: B008
        return sink.ask(seen)

    state = random.getstate()
    assert explore(program, schedules=20).digest == explore(program, schedules=20).digest
    assert random.getstate() == state


async def coroutine(*_): ...


LOCK = threading.Lock()


def holds_a_lock():
    with LOCK:
        Helper.start().tell(1)


def swallows_the_refusal():
    with contextlib.suppress(Exception):
        threading.Timer(1, print).start()


@pytest.mark.parametrize(
    ("program", "words"),
    [
        (swallows_the_refusal, "main starts a Timer of its own"),
        (lambda: Helper.start().tell(coroutine), "coroutine is async"),
        (coroutine, "coroutine is async"),
        (holds_a_lock, "holds a lock that was made before the search"),
        (lambda price: None, "missing a required argument: 'price'"),
    ],
)
def test_what_cannot_be_searched_is_refused(program, words):
    with pytest.raises((ScenarioError, TypeError), match=words):
        explore(program)
    assert not LOCK.locked()


def test_an_actor_on_a_real_thread_is_refused_and_left_alone():
    real = Helper.start()
    try:
        with pytest.raises(ScenarioError, match="Helper was started outside this run"):
            explore(lambda: real.ask(seen))
        assert explore(pykka.ActorRegistry.stop_all, schedules=1)
        assert real.ask(seen, timeout=30) == []
    finally:
        real.stop()
