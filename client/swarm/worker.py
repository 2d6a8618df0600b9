"""A process that runs one crowd, and measures itself when asked."""

import gc
import time
from typing import Any

import attrs
import psutil
import trio

from portalspace.actors.snapshot import Traffic
from portalspace.api.runtime import Runtime
from portalspace.hosting.addresses import ServerAddress
from portalspace.hosting.background import open_background
from portalspace.runtime import ManualDispatcher
from portalspace.runtime.garbage import rare_collections
from portalspace.swarm.behaviours import find_behaviour
from portalspace.swarm.children import Parent, pack_error, serve_parent
from portalspace.swarm.crowd import Crowd
from portalspace.swarm.descriptors import allow_sockets
from portalspace.swarm.lateness import watch_lateness
from portalspace.swarm.sample import Sample, total
from portalspace.swarm.workload import Workload
from portalspace.world.geometry import Geometry


class Sampler:
    def __init__(self, crowd: Crowd, runtime: Runtime) -> None:
        assert isinstance(runtime.dispatcher, ManualDispatcher)
        self._crowd, self._lateness = crowd, watch_lateness(runtime.dispatcher)
        self._time, self._cpu_time = trio.current_time(), time.process_time()

    def read(self) -> Sample:
        crowd, measurements = self._crowd, self._crowd.measurements
        then, cpu_then = self._time, self._cpu_time
        self._time, self._cpu_time = trio.current_time(), time.process_time()
        return Sample(
            ramping=crowd.ramping,
            login_error=pack_error(crowd.login_error) if crowd.login_error else None,
            counts=attrs.evolve(measurements.counts),
            traffic=total(Traffic, (client.traffic for client in crowd.clients)),
            failed_actions=dict(measurements.failed_actions),
            unfinished_actions=dict(measurements.unfinished_actions),
            successful_actions=measurements.successful_actions,
            stalls=crowd.probe.stalls,
            errors=dict(measurements.errors),
            latencies=measurements.latencies.take(),
            lateness=self._lateness.take(),
            seconds=self._time - then,
            cpu_seconds=self._cpu_time - cpu_then,
            rss=psutil.Process().memory_info().rss,
        )


async def _work(parent: Parent, orders: dict[str, Any]) -> None:
    """After its orders it is given the server, then asked for each "sample", then to "stop"."""
    workload = Workload(**orders["workload"])
    allow_sockets(workload.clients)
    behaviour = find_behaviour(workload.behaviour, workload.seed)
    async with Runtime(dats=workload.dats, geometry=_terrain(workload)) as runtime:
        _freeze()  # the imports, or the first pass over them would count as lateness
        parent.answer("ready")
        server = ServerAddress.parse(await parent.questions.receive())
        crowd = Crowd(runtime, server, workload, orders["password"], behaviour)
        sampler = Sampler(crowd, runtime)
        parent.answer("started")
        async with open_background() as background:
            background.start(crowd.run)
            background.start(_freeze_while_ramping, crowd)
            while await parent.questions.receive() == "sample":
                parent.answer(attrs.asdict(sampler.read()))
        await crowd.log_off()
        parent.answer(attrs.asdict(sampler.read()))


async def _freeze_while_ramping(crowd: Crowd) -> None:
    """Hides what the ramp builds from the garbage collector, whose passes would take seconds."""
    while crowd.ramping:
        await trio.sleep(0.2)
        _freeze()


def _freeze() -> None:
    gc.collect()
    gc.freeze()


def _terrain(workload: Workload) -> Geometry | None:
    if workload.server is not None:
        return None
    from portalspace.sandbox import GEOMETRY

    return GEOMETRY


if __name__ == "__main__":
    with rare_collections():
        serve_parent(_work)
