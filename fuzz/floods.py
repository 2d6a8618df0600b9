"""The floods of the tests at full size, against the real limits: python -m fuzz.floods"""

import gc
import logging
import time
import tracemalloc
from collections.abc import Callable

import trio

from portalspace import ConnectionLost
from portalspace.net import messages as m
from portalspace.net.names import ItemType
from portalspace.net.transport.packet import MAX_FRAGMENT_DATA, Fragment
from portalspace.sandbox import spot
from portalspace.testing import Simulation, simulated
from portalspace.testing.scenarios.script import THERE
from tests.test_limits import FLOODS, QUICK, send, send_fragments, victim
from tests.test_limits_growth import FIRST, JOBS, Listener, thing

WAVE = 1_000
WAVES = 30

# These copy a table for each message, which the tests' count of lines cannot see.
COPYING = {
    "dying": lambda guids: (
        [thing(guid, THERE, item_type=ItemType.CREATURE) for guid in guids],
        [m.UpdateHealth(guid, 0.0) for guid in guids],
    ),
    "learning": lambda guids: ([], [m.MagicUpdateSpell(guid - FIRST) for guid in guids]),
}


async def _objects(sim: Simulation, numbers: range) -> None:
    await send(sim, [thing(FIRST + number, spot(5, 5)) for number in numbers])


async def _fragments(sim: Simulation, numbers: range) -> None:
    for start in range(0, WAVE, 100):
        pieces = [
            Fragment(10_000 + numbers.start, 0, 2048, index, m.Queue.UI, bytes(MAX_FRAGMENT_DATA))
            for index in range(start, start + 100)
        ]
        if "Alice" in sim.server.players:
            await send_fragments(sim, pieces)


def _messages(kind: str) -> Callable:
    return lambda sim, numbers: send(sim, map(FLOODS[kind], numbers))


@simulated(**QUICK)
async def flood(sim: Simulation, name: str, wave: Callable) -> None:
    async with victim(sim, peak=2**27) as alice:
        sent, outcome = 0, "carries on"
        while sent < WAVES * WAVE and "Alice" in sim.server.players:
            await wave(sim, range(sent, sent + WAVE))
            await trio.sleep(1)
            sent += WAVE
        peak = tracemalloc.get_traced_memory()[1] / 2**20
        try:
            await alice.say("unharmed")
        except ConnectionLost as error:
            outcome = str(error)
    sim.failures[:] = [each for each in sim.failures if not isinstance(each.error, ConnectionLost)]
    print(f"{name:12}{sent:7,} sent{peak:6.1f} MiB  {outcome}", flush=True)


def seconds(job: Callable, count: int) -> float:
    before, measured = (list(map(m.encode, part)) for part in job(range(FIRST, FIRST + count)))
    listener = Listener()
    listener.hear(before)
    gc.collect()
    start = time.process_time()
    listener.hear(measured)
    return time.process_time() - start


def main() -> None:
    logging.disable()
    waves = {"objects": _objects, "fragments": _fragments}
    for name, wave in (waves | {kind: _messages(kind) for kind in FLOODS}).items():
        flood(name=name, wave=wave)
    for name, job in (JOBS | COPYING).items():
        few, many = sum(seconds(job, 1_000) for _ in range(10)) / 10, seconds(job, 10_000)
        print(f"{name:20}{few:6.3f} s{many:7.2f} s{many / few:6.1f} times", flush=True)


if __name__ == "__main__":
    main()
