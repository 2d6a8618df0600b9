import threading

import pytest

from portalspace.runtime import ThreadDispatcher
from tests.runtime.support import Do, Puppet


def test_each_actor_has_a_thread_and_close_joins_them_all():
    before = set(threading.enumerate())
    actors = [Puppet() for _ in range(3)]
    with ThreadDispatcher() as dispatcher:
        for actor in actors:
            dispatcher.spawn(actor, "actor")
        where = Do(lambda me: me.reply(threading.current_thread()))
        assert len({actor.actor_ref.ask(where, timeout=30) for actor in actors} - before) == 3
        dispatcher.stop(actors[0].address)
    assert set(threading.enumerate()) <= before
    with pytest.raises(RuntimeError, match="closed"):
        dispatcher.spawn(Puppet(), "late")


def test_a_timer_fires_by_the_real_clock_ahead_of_a_later_one():
    rang = threading.Event()
    with ThreadDispatcher() as dispatcher:
        actor = Puppet()
        dispatcher.spawn(actor, "actor")
        for delay in (3_000, 0.001):
            actor.actor_ref.ask(
                Do(lambda me, delay=delay: me.after(delay, Do(lambda _: rang.set())))
            )
        assert rang.wait(30)
