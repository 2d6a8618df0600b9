"""One client on any ground, with the invariants checked throughout."""

import contextlib

from portalspace.actors.events.base import Outcome
from portalspace.actors.hosts.host import Host
from portalspace.actors.protocol.lifetime import Transmit
from portalspace.actors.protocol.placement import Ended
from portalspace.runtime import SimulatedDispatcher, Trace
from portalspace.testing.scenarios.offline import Offline
from portalspace.testing.scenarios.script import Meadow


class Bench(Offline):
    host_types = (Host,)

    def __init__(self, ground=None):
        super().__init__(SimulatedDispatcher(), seed=0)
        self._ground = ground or Meadow()
        self.failures, self.endings, self.sent = [], [], []
        self.dispatcher.on_failure = self.failures.append
        self.build()

    def geometry(self):
        return self._ground

    def stage(self):
        self.trace = Trace()
        self.observe(self.trace)
        self.observe(self)

    def before(self, sender, to, message):
        if isinstance(message, Transmit):
            self.sent += message.messages
        elif isinstance(message, Ended):
            self.endings.append((round(self.dispatcher.now(), 3), message.ending, message.reason))

    def after(self, sender, to, message):
        assert not self.failures

    def wait(self, seconds):
        self.dispatcher.advance(seconds)
        self.check_end()

    def step(self, steps):
        """The steps leave out the reads of geometry, which are answered as soon as they come."""
        for sender, receiver, message in steps:
            for ends in (("set_position", "worker"), ("worker", "set_position")):
                with contextlib.suppress(LookupError):
                    self.dispatcher.step(*ends)
            assert type(self.dispatcher.step(sender, receiver)).__name__ == message

    def seen(self, kind):
        return [each for each in self.invariants.host_logs[0].seen if isinstance(each, kind)]

    def error_of(self, request):
        (outcome,) = (each for each in self.seen(Outcome) if each.request == request)
        return outcome.error

    def position_of(self, guid):
        return self.record(guid).entity.position
