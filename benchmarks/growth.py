"""What ten times the entities, or ten times the capture, costs a replay.

The captures are made up. Each creature has one message a second, walks half of the time, and after
`LIFETIME` is replaced under a new GUID, so that whatever is kept of the departed adds up.
"""

import itertools
import multiprocessing
import statistics
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import NamedTuple

import psutil

from portalspace.api.replay import Replay
from portalspace.net import messages as m
from portalspace.net.capture import DEFAULT_PORTS, Recorder
from portalspace.net.names import ItemType
from portalspace.net.transport.fragments import split
from portalspace.net.transport.packet import encode_packet
from portalspace.runtime.garbage import rare_collections
from portalspace.testing.scenarios import script
from portalspace.world.vectors import Vec3

LIFETIME = 20

_SERVER, _CLIENT = ("127.0.0.1", DEFAULT_PORTS[0]), ("127.0.0.1", 50_000)
_CREATURE = m.WeenieDesc(name="Rat", item_type=ItemType.CREATURE)
_WALKING = m.InterpretedMotion(state=m.MotionState(forward_command=0x5))
_WALKING_SPEED = 3.12


class Size(NamedTuple):
    entities: int
    seconds: int


class Cost(NamedTuple):
    """`mib` is the most by which the process grew."""

    cpu: float
    mib: float


def life(guid: int) -> Iterator[m.ServerMessage]:
    home = script.HERE.moved(Vec3(guid % 80 - 40, guid // 80 % 60 - 50))
    physics = m.PhysicsDesc(state=script.SOLID, position=home)
    yield m.CreateObject(guid=guid, physics=physics, weenie=_CREATURE)
    halt = LIFETIME // 2 + 1
    for age in range(1, LIFETIME - 1):
        if age in (1, halt):
            motion = _WALKING if age == 1 else m.InterpretedMotion()
            yield m.UpdateMotion(guid=guid, movement_seq=age, server_control_seq=age, motion=motion)
        else:
            there = home.moved(Vec3(0, _WALKING_SPEED * (min(age, halt) - 1)))
            yield m.UpdatePosition(guid=guid, position=there, position_seq=age)
    yield m.DeleteObject(guid, 0)


def server_messages(size: Size) -> Iterator[tuple[float, bytes]]:
    yield 0.0, script.identify()
    yield 0.0, script.create(script.PLAYER)
    guids = itertools.count(script.RAT)
    successions = [itertools.chain.from_iterable(map(life, guids)) for _ in range(size.entities)]
    for second in range(size.seconds):
        for index, succession in enumerate(successions):
            yield second + index / size.entities, m.encode(next(succession))


def write_capture(folder: Path, size: Size) -> Path:
    path = folder / f"{size.entities}-for-{size.seconds}.pcap"
    with path.open("wb") as file:
        recorder = Recorder(file)
        for number, (when, payload) in enumerate(server_messages(size)):
            datagram = encode_packet(number, 0, {}, split(number, payload, m.Queue.SMARTBOX))
            recorder.record(datagram, _SERVER, _CLIENT, when)
    return path


@rare_collections()
def play(path: Path) -> Cost:
    process, began = psutil.Process(), time.process_time()
    before = peak = process.memory_info().rss
    with Replay(path) as played:
        while not played.finished:
            played.advance(LIFETIME / 4)
            peak = max(peak, process.memory_info().rss)
    return Cost(time.process_time() - began, (peak - before) / 2**20)


def measure(*sizes: Size, rounds: int = 3) -> list[Cost]:
    """The medians of the interleaved rounds. Each replay has a new process."""
    spawn = multiprocessing.get_context("spawn")
    with (
        tempfile.TemporaryDirectory() as folder,
        ProcessPoolExecutor(1, spawn, max_tasks_per_child=1) as fresh,
    ):
        paths = [write_capture(Path(folder), size) for size in sizes]
        costs = list(fresh.map(play, paths * rounds))
    by_size = (costs[first :: len(sizes)] for first in range(len(sizes)))
    return [Cost(*map(statistics.median, zip(*each, strict=True))) for each in by_size]
