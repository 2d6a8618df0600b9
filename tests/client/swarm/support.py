import attrs

from portalspace.actors.snapshot import Traffic
from portalspace.swarm.measurements import ClientCounts
from portalspace.swarm.report_builder import ReportBuilder
from portalspace.swarm.sample import Sample
from portalspace.swarm.thresholds import parse_limits
from portalspace.swarm.timings import Timings
from portalspace.swarm.workload import Workload

MIB = 1 << 20


def encoded(**milliseconds):
    timings = Timings()
    for name, values in milliseconds.items():
        for value in values:
            timings.record(name, value / 1000)
    return timings.take()


def sample(clients=10, **changes):
    """A second from a worker whose clients are all in the world."""
    usual = Sample(
        ramping=False,
        login_error=None,
        counts=ClientCounts(started=clients, entered=clients, in_world=clients),
        traffic=Traffic(),
        failed_actions={},
        errors={},
        latencies={},
        lateness={},
        seconds=1.0,
        cpu_seconds=0.01,
        rss=50 * MIB,
    )
    return attrs.evolve(usual, **changes)


def builder_of(*seconds, limits=(), **workload):
    """Each of `seconds` is one worker's sample, or a list of several workers'."""
    builder = ReportBuilder(Workload(server=None, clients=10, **workload), parse_limits(limits))
    for samples in seconds:
        builder.add(samples if isinstance(samples, list) else [samples], 1.0)
    return builder
