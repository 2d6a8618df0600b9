from portalspace.runtime import ManualDispatcher
from tests.runtime.support import Do, Note, Puppet, again


def test_a_timer_that_sets_itself_for_now_waits_for_the_next_pump():
    dispatcher, actor = ManualDispatcher(lambda: 0.0), Puppet()
    dispatcher.spawn(actor, "actor")
    again(actor)
    for pumps in (1, 2):
        assert not dispatcher.pump()
        assert (actor.address.delivered, dispatcher.next_due()) == (pumps, 0)


def test_a_pump_is_bounded_and_says_what_is_left():
    dispatcher, actor = ManualDispatcher(lambda: 0.0), Puppet()
    dispatcher.tell(
        dispatcher.spawn(actor, "actor"), Do(lambda me: [me.after(0, Note(n)) for n in range(3)])
    )
    for name in "ab":
        dispatcher.tell(actor.address, Note(name))
    assert (dispatcher.pump(2), actor.seen) == (True, ["a"])
    assert (dispatcher.pump(2), actor.seen) == (True, ["a", 0, 1, "b"])
    assert (dispatcher.pump(2), actor.seen) == (False, ["a", 0, 1, "b", 2])
