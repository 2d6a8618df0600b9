"""What holds on all four dispatchers."""

import math
import sys
import threading

import pykka
import pytest

from portalspace.runtime import (
    Actor,
    Address,
    Alarm,
    Authority,
    MailboxFull,
    Rejected,
    Stale,
    Trace,
    handles,
)
from portalspace.runtime import dispatcher as dispatcher_module
from tests.runtime.support import (
    Do,
    ManualDriver,
    Note,
    Puppet,
    SimulatedDriver,
    ThreadDriver,
    TrioDriver,
    Write,
)

LIMIT = 50


@pytest.fixture(params=[ManualDriver, TrioDriver, ThreadDriver, SimulatedDriver])
async def driver(request, mock_clock):
    driver = request.param()
    async with driver.running():
        yield driver


@pytest.fixture
def small_mailboxes(monkeypatch):
    for module in ("dispatcher", "manual", "simulated", "threads"):
        monkeypatch.setattr(f"portalspace.runtime.{module}.MAILBOX_LIMIT", LIMIT)
    monkeypatch.setattr(dispatcher_module, "FAILURE_RESERVE", 5)
    monkeypatch.setattr(dispatcher_module, "INTAKE_LIMIT", 10)


def fail(_):
    raise KeyError("hunter2")


async def test_one_sender_is_heard_in_order(driver, mock_clock):
    sender, receiver = driver.spawn("sender"), driver.spawn("receiver")
    await driver.do(sender, lambda me: [me.send(receiver.address, Note(n)) for n in range(600)])
    assert receiver.seen == list(range(600))
    assert (receiver.address.depth, receiver.address.delivered) == (0, 600)


async def test_a_reply_goes_to_the_sender(driver, mock_clock):
    asker, other = driver.spawn("asker"), driver.spawn("other")
    await driver.do(asker, lambda me: me.send(other.address, Do(lambda it: it.reply(Note("hi")))))
    assert asker.seen == ["hi"]


async def test_a_stale_message_changes_nothing_and_is_rejected(driver, mock_clock):
    writer, owner = driver.spawn("writer"), driver.spawn("owner")
    stale, fresh = Write(Authority.of(epoch=0), "old"), Write(Authority.of(epoch=1, other=9), "new")
    await driver.do(writer, lambda me: [me.send(owner.address, each) for each in (stale, fresh)])
    assert owner.seen == ["new"]
    assert writer.seen == [Rejected(stale, Stale("epoch", 0, 1))]


async def test_a_failure_goes_to_the_supervisor_and_the_actor_lives(driver, mock_clock):
    boss = driver.spawn("boss")
    worker = driver.spawn("worker", boss)
    for message in (Do(fail), "unknown", Note("alive")):
        driver.dispatcher.tell(worker.address, message)
    await driver.settle()
    assert [type(failed.error) for failed in boss.seen] == [KeyError, TypeError]
    assert worker.seen == ["alive"]
    assert worker.actor_ref.is_alive()


async def test_an_unsupervised_failure_is_logged(driver, mock_clock, caplog):
    await driver.do(driver.spawn("orphan"), fail)
    assert caplog.messages == ["orphan failed on Do"]


async def test_timers_fire_in_order_and_not_early(driver, mock_clock):
    actor = driver.spawn("actor")
    delays = {"never": math.inf, "late": 2, "first": 1, "second": 1}
    await driver.do(
        actor, lambda me: [me.after(delay, Note(name)) for name, delay in delays.items()]
    )
    await driver.advance(0.9)
    assert actor.seen == []
    await driver.advance(0.2)
    assert actor.seen == ["first", "second"]
    await driver.advance(1)
    assert actor.seen == ["first", "second", "late"]
    assert (actor.address.depth, driver.dispatcher.next_due()) == (0, None)


async def test_a_timer_cancelled_when_already_due_never_arrives(driver, mock_clock):
    def arm(me):
        me.after(1, Do(lambda _: doomed.cancel()))
        doomed = me.after(1, Note("doomed"))

    actor = driver.spawn("actor")
    await driver.do(actor, arm)
    await driver.advance(2)
    assert (actor.seen, actor.address.delivered, actor.address.depth) == ([], 2, 0)


async def test_an_alarm_rings_once_for_its_earliest_deadline(driver, mock_clock):
    actor = driver.spawn("actor")
    alarm = Alarm(actor, Note("ring"))
    await driver.do(actor, lambda _: [alarm.ring_by(due) for due in (5, 1, 3)])
    await driver.advance(1.5)
    assert actor.seen == ["ring"]
    await driver.advance(10)
    assert actor.seen == ["ring"]


async def test_stopping_drops_messages_and_timers(driver, mock_clock):
    def leave(me):
        me.after(1, Note("timer"))
        me.send(me.address, Note("message"))
        me.dispatcher.stop(me.address)

    actor = driver.spawn("actor")
    await driver.do(actor, leave)
    assert driver.dispatcher.next_due() is None
    await driver.advance(2)
    assert (actor.seen, actor.address.depth, driver.dispatcher.addresses) == ([], 0, [])
    assert not driver.dispatcher.tell(actor.address, Note("late"))
    assert not actor.actor_ref.is_alive()
    with pytest.raises(ValueError, match="already had an actor"):
        driver.dispatcher.spawn(Puppet(), actor.address)


async def test_an_address_takes_mail_before_its_actor_is_spawned(driver, mock_clock):
    address, child = Address("child"), Puppet()

    def beget(me):
        me.send(address, Note("early"))
        me.dispatcher.spawn(child, address)

    await driver.do(driver.spawn("parent"), beget)
    assert child.seen == ["early"]


async def test_a_pykka_ref_tells_asks_and_stops(driver, mock_clock):
    actor = driver.spawn("actor", driver.spawn("boss"))
    ref = actor.actor_ref
    ref.tell(Note("told"))
    messages = [
        Do(lambda me: me.reply(42)),
        Note("asked"),
        Write(Authority.of(epoch=0), 0),
        Do(fail),
    ]
    replied, silent, rejected, failed = (ref.ask(each, block=False) for each in messages)
    stopped, too_late = ref.stop(block=False), ref.ask(Note("late"), block=False)
    await driver.settle()
    assert actor.seen == ["told", "asked"]
    assert (replied.get(timeout=0), silent.get(timeout=0)) == (42, None)
    assert rejected.get(timeout=0).reason == Stale("epoch", 0, 1)
    with pytest.raises(KeyError):
        failed.get(timeout=0)
    with pytest.raises(pykka.ActorDeadError):
        too_late.get(timeout=0)
    assert stopped.get(timeout=0)
    assert not ref.is_alive()
    assert pykka.ActorRegistry.get_all() == []


async def test_tells_from_many_threads_all_arrive_in_order(driver, mock_clock):
    def tell(name):
        for n in range(300):
            assert driver.dispatcher.tell(actor.address, Note((name, n)))

    actor = driver.spawn("actor")
    threads = [threading.Thread(target=tell, args=(name,)) for name in "abc"]
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    try:
        for thread in threads:
            thread.start()
        while not isinstance(driver, SimulatedDriver) and any(each.is_alive() for each in threads):
            await driver.settle()
        for thread in threads:
            thread.join()
    finally:
        sys.setswitchinterval(interval)
    await driver.settle()
    for name in "abc":
        assert [n for teller, n in actor.seen if teller == name] == list(range(300))
    assert actor.address.depth == 0


async def test_a_flood_from_outside_is_refused(driver, mock_clock, small_mailboxes):
    def flood(me):
        admitted.extend(me.dispatcher.tell(me.address, Note(n)) for n in range(15))
        me.actor_ref.tell(Note("one more"))

    admitted = []
    boss = driver.spawn("boss")
    actor = driver.spawn("actor", boss)
    await driver.do(actor, flood)
    assert admitted == [True] * 10 + [False] * 5
    assert actor.seen == list(range(10))
    assert [type(failed.error) for failed in boss.seen] == [MailboxFull]


async def test_each_overflow_is_reported_once(driver, mock_clock, small_mailboxes):
    boss = driver.spawn("boss")
    actor = driver.spawn("actor", boss)
    for floods in (1, 2):
        await driver.do(actor, lambda me: [me.send(me.address, Note(n)) for n in range(4 * LIMIT)])
        assert [type(failed.error) for failed in boss.seen] == [MailboxFull] * floods
        assert (len(actor.seen), actor.address.dropped) == (floods * LIMIT, floods * 3 * LIMIT)


async def test_failures_cannot_grow_a_mailbox_without_bound(driver, mock_clock, small_mailboxes):
    boss = driver.spawn("boss")
    worker = driver.spawn("worker", boss)
    report = driver.dispatcher.report
    await driver.do(boss, lambda _: [report(worker.address, n, KeyError()) for n in range(500)])
    assert len(boss.seen) == LIMIT + 5


async def test_a_trace_holds_outcomes_but_no_contents(driver, mock_clock):
    writer = driver.spawn("writer")
    owner = driver.spawn("owner", writer)
    driver.dispatcher.observers = (trace := Trace(),)
    await driver.advance(2)
    await driver.do(
        writer, lambda me: me.send(owner.address, Write(Authority.of(epoch=0), "hunter2"))
    )
    await driver.do(owner, fail)
    rows = {
        (row.time, row.sender, row.receiver, row.message, row.authority, row.rejected, row.failed)
        for row in trace.deliveries
    }
    assert rows == {
        (2, None, "writer", "Do", (), None, None),
        (2, "writer", "owner", "Write", (("epoch", 0),), "epoch moved from 0 to 1", None),
        (2, "owner", "writer", "Rejected(Write)", (), None, None),
        (2, None, "owner", "Do", (), None, "KeyError"),
        (2, "owner", "writer", "Failed(Do)", (), None, None),
    }
    assert "hunter2" not in repr(vars(trace))


async def test_rejections_need_no_handler(driver, mock_clock, caplog):
    class Bare(Actor):
        pass

    bare = driver.dispatcher.spawn(Bare(), "bare")
    await driver.do(driver.spawn("owner"), lambda me: me.send(bare, Rejected(Note(1), "no")))
    assert (bare.delivered, bare.failure) == (1, None)


async def test_now_stands_still_for_a_turn_and_moves_between_turns(driver, mock_clock):
    def dawdle(me):
        me.seen.append(me.now)
        driver.time += 1
        mock_clock.jump(1)
        me.seen.append(me.now)

    first, second = driver.spawn("first"), driver.spawn("second")
    await driver.do(first, lambda me: me.send(second.address, Do(dawdle)))
    await driver.settle()
    await driver.do(second, dawdle)
    await driver.settle()
    assert (second.seen, second.now) == ([0, 0, 1, 1], 2)


class Mortal(Puppet):
    def on_start(self):
        self.seen.append("started")

    def on_stop(self):
        self.seen.append("stopped")


@pytest.mark.parametrize("how", ["ref", "dispatcher", "at once"])
async def test_the_hooks_come_first_and_last(driver, mock_clock, how):
    def beget(me):
        me.send(address, Note("early"))
        me.dispatcher.spawn(actor, address)

    address, actor = Address("mortal"), Mortal()
    if how == "at once":
        driver.dispatcher.spawn(actor, address)
    else:
        await driver.do(driver.spawn("parent"), beget)
    actor.actor_ref.stop(block=False) if how == "ref" else driver.dispatcher.stop(address)
    await driver.settle()
    driver.dispatcher.stop(address)
    await driver.settle()
    assert actor.seen == ["started", *["early"] * (how != "at once"), "stopped"]


async def test_a_hook_that_raises_is_a_failure(driver, mock_clock):
    class Stillborn(Actor):
        on_start = fail

    boss = driver.spawn("boss")
    driver.dispatcher.spawn(Stillborn(), "stillborn", boss.address)
    await driver.settle()
    assert [(each.message.name, type(each.error)) for each in boss.seen] == [("on_start", KeyError)]


async def test_ask_and_proxies_give_what_was_returned(driver, mock_clock):
    class Doubler(Actor):
        factor = 2

        @handles(int)
        def on_stop(self, number):
            """A handler may have the name of a hook."""
            return number * self.factor

    actor = Doubler()
    address = driver.dispatcher.spawn(actor, "doubler")
    proxy = actor.actor_ref.proxy()
    answers = [actor.actor_ref.ask(4, block=False), proxy.on_stop(5), proxy.factor]
    actor.stop()
    await driver.settle()
    assert pykka.get_all(answers, timeout=0) == [8, 10, 2]
    assert (address.stopped, address.failure) == (True, None)


async def test_asking_from_a_handler_fails_and_does_not_hang(driver, mock_clock):
    actor = driver.spawn("actor")
    await driver.do(actor, lambda me: me.actor_ref.ask(Note(1)))
    assert "would block" in str(actor.address.failure)
