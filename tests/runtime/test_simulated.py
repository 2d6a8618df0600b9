import pytest

from portalspace.runtime import SimulatedDispatcher
from portalspace.runtime.simulated import NeverIdle
from tests.runtime.support import Do, Note, Puppet, again


def cast(*names):
    dispatcher, actors = SimulatedDispatcher(), [Puppet() for _ in names]
    for actor, name in zip(actors, names, strict=True):
        dispatcher.spawn(actor, name)
    return dispatcher, *actors


def test_a_test_can_spell_out_the_order_of_deliveries():
    dispatcher, first, second, sink = cast("twin", "twin", "sink")
    for sender, value in [(first, 1), (first, 2), (second, 3)]:
        sender.send(sink.address, Note(value))
    dispatcher.tell(sink.address, Note(4))
    assert [(each.sender, each.receiver, each.message) for each in dispatcher.choices()] == [
        ("twin", "sink", Note(1)),
        ("twin#2", "sink", Note(3)),
        ("outside", "sink", Note(4)),
    ]
    for sender in (None, first.address, "twin#2"):
        dispatcher.step(sender, "sink")
    assert sink.seen == [4, 1, 3]
    with pytest.raises(LookupError, match="from twin#2 to sink; waiting: twin -> sink"):
        dispatcher.step(second.address, sink.address)


def test_only_timers_within_the_slack_may_overtake_and_time_follows_their_messages():
    dispatcher, early, late, sink = cast("early", "late", "sink")
    read_clock = Do(lambda me: me.seen.append(me.now))
    early.after(0.2, Do(lambda me: me.send(sink.address, read_clock)))
    late.after(25, Note("deadline"))
    dispatcher.tell(late.address, read_clock)
    dispatcher.move_to(0, slack=1)
    assert [(each.kind, each.receiver) for each in dispatcher.choices()] == [
        ("message", "late"),
        ("timer", "early"),
    ]
    dispatcher.step("early", "early")
    dispatcher.run_until_idle()
    assert (sink.seen, late.seen, dispatcher.now()) == ([0.2], [0], 0.2)


def test_actors_that_never_go_idle_are_named():
    dispatcher, actor = cast("spinner")
    again(actor)
    with pytest.raises(NeverIdle, match="after 100 turns: spinner"):
        dispatcher.run_until_idle(100)
