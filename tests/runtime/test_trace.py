from portalspace.runtime import SimulatedDispatcher, Trace
from tests.runtime.support import Do, Note, Puppet


def traced(messages):
    dispatcher, trace = SimulatedDispatcher(), Trace(limit=2)
    dispatcher.observers = (trace,)
    address = dispatcher.spawn(Puppet(), "actor")
    for message in messages:
        dispatcher.tell(address, message)
    dispatcher.run_until_idle()
    return trace


def test_the_digest_covers_what_the_bound_has_dropped_but_no_contents():
    trace = traced([Note(1), Note(2), Note(3)])
    assert (trace.count, len(trace.deliveries)) == (3, 2)
    assert trace.digest == traced([Note("other")] * 3).digest
    assert trace.digest != traced([Do(id), Note(2), Note(3)]).digest
