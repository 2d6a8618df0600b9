import threading

import pytest
import trio
import trio.testing

from portalspace.runtime import TrioDispatcher
from tests.runtime.support import Do, Note, Puppet, again


async def start(nursery):
    dispatcher, actor = TrioDispatcher(), Puppet()
    dispatcher.spawn(actor, "actor")
    nursery.start_soon(dispatcher.run)
    await trio.testing.wait_all_tasks_blocked()
    return dispatcher, actor


async def test_close_timers_share_a_wake_up_and_report_their_lateness(nursery, autojump_clock):
    dispatcher, actor = await start(nursery)
    lateness = []
    dispatcher.on_lateness = lateness.append
    for due in (1.005, 1.015, 1.04):
        actor.at(due, Do(lambda me: me.seen.append(me.now)))
    await trio.sleep(2)
    assert actor.seen == pytest.approx([1.02, 1.02, 1.04])
    assert lateness == pytest.approx([0.015, 0.005, 0])


async def test_an_idle_dispatcher_sleeps(nursery, autojump_clock, monkeypatch):
    dispatcher, actor = await start(nursery)
    pumps, pump = [], dispatcher.pump
    monkeypatch.setattr(dispatcher, "pump", lambda limit: pumps.append(limit) or pump(limit))
    actor.after(3_000, Note("up"))
    await trio.sleep(3_600)
    assert (actor.seen, len(pumps)) == (["up"], 2)


async def test_a_timer_that_sets_itself_for_now_lets_time_pass(nursery, autojump_clock):
    _, actor = await start(nursery)
    again(actor)
    await trio.sleep(1)
    assert 45 <= actor.address.delivered <= 55


async def test_endless_messages_do_not_starve_other_tasks(nursery):
    def chase(me):
        me.send(me.address, Do(chase))

    dispatcher, actor = await start(nursery)
    dispatcher.tell(actor.address, Do(chase))
    while actor.address.delivered < 2_000:
        await trio.lowlevel.checkpoint()
    assert actor.address.depth == 1


async def test_another_thread_spawns_asks_and_stops(nursery):
    def visit():
        actor = Puppet()
        address = dispatcher.spawn(actor, "visitor")
        ask = Do(lambda me: me.reply(threading.get_ident()))
        threads = {actor.actor_ref.ask(ask, timeout=30) for _ in range(50)}
        dispatcher.stop(address)
        return threads

    dispatcher, actor = await start(nursery)
    assert await trio.to_thread.run_sync(visit) == {threading.get_ident()}
    assert dispatcher.addresses == [actor.address]
