import contextlib

import attrs
import trio

from portalspace.actors.snapshot import Traffic
from portalspace.hosting.links.memory import ADDRESS
from portalspace.swarm.behaviours import idle
from portalspace.swarm.crowd import Crowd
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
        unfinished_actions={},
        successful_actions=0,
        stalls=[],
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


async def until(condition):
    while True:
        if condition():
            return
        await trio.sleep(0.25)


@contextlib.asynccontextmanager
async def ramped(sim, behaviour=idle, **workload):
    crowd = Crowd(sim.runtime, ADDRESS, Workload(server=None, **workload), "practice", behaviour)
    async with trio.open_nursery() as nursery:
        nursery.start_soon(crowd.run)
        await until(lambda: not crowd.ramping)
        yield crowd
        nursery.cancel_scope.cancel()


def report_of(crowd):
    measured = crowd.measurements
    last = sample(
        counts=measured.counts,
        failed_actions=measured.failed_actions,
        unfinished_actions=measured.unfinished_actions,
        successful_actions=measured.successful_actions,
        stalls=crowd.probe.stalls,
        latencies=measured.latencies.take(),
    )
    return builder_of(last).report()
