"""How far behind its own work a worker is."""

import functools

import attrs

from portalspace.runtime import Actor, ManualDispatcher, handles
from portalspace.swarm.timings import Timings

_PROBE_INTERVAL = 0.1


@attrs.frozen
class _Due:
    pass


@attrs.frozen
class _Probe:
    sent_at: float


class _Prober(Actor):
    """Times a message through the run queue. Timers mostly skip that queue, and so miss it."""

    def __init__(self, timings: Timings) -> None:
        super().__init__()
        self._timings = timings

    @handles(_Due)
    def _on_due(self, message: _Due) -> None:
        self.send(self.address, _Probe(self.now))

    @handles(_Probe)
    def _on_probe(self, probe: _Probe) -> None:
        self._timings.record("messages", self.now - probe.sent_at)
        self.after(_PROBE_INTERVAL, _Due())


def watch_lateness(dispatcher: ManualDispatcher) -> Timings:
    """Records how late `timers` fire, and how long `messages` wait. Read it on that thread."""
    timings = Timings()
    dispatcher.on_lateness = functools.partial(timings.record, "timers")
    dispatcher.tell(dispatcher.spawn(_Prober(timings), "prober"), _Due())
    return timings
