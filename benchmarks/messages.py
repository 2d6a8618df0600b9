"""Messages per CPU second round a ring of five actors, with one message in flight.

Every runtime runs the same handler, and differs only in how `send` reaches the next actor.
"""

import threading
import time
from collections import deque
from collections.abc import Callable
from typing import Any

import attrs
import pykka
import trio

from portalspace.runtime import Actor, TrioDispatcher, handles

ACTORS = 5


@attrs.frozen
class Token:
    hops_left: int


@attrs.frozen
class Row:
    runtime: str
    messages_per_cpu_second: float
    ours_over_this: float
    target: float | None


def pass_on(self: Any, message: Token) -> None:
    if message.hops_left:
        self.send(self.neighbour, Token(message.hops_left - 1))
    else:
        self.finish()


def link(ring: list[Any], addresses: list[Any], finish: Callable[[], object]) -> None:
    for index, member in enumerate(ring):
        member.neighbour, member.finish = addresses[(index + 1) % ACTORS], finish


async def on_trio_dispatcher(hops: int) -> None:
    class Member(Actor):
        on_token = handles(Token)(pass_on)

    dispatcher = TrioDispatcher()
    ring = [Member() for _ in range(ACTORS)]
    addresses = [dispatcher.spawn(member, "member") for member in ring]
    with trio.CancelScope() as running:
        link(ring, addresses, running.cancel)
        dispatcher.tell(addresses[0], Token(hops))
        await dispatcher.run()


def on_pykka_threads(hops: int) -> None:
    class Member(pykka.ThreadingActor):
        on_receive = pass_on

        def __init__(self) -> None:
            super().__init__()
            ring.append(self)

        def send(self, to: Any, token: Token) -> None:
            to.tell(token)

    ring: list[Member] = []
    refs = [Member.start() for _ in range(ACTORS)]
    finished = threading.Event()
    link(ring, refs, finished.set)
    refs[0].tell(Token(hops))
    finished.wait()
    for ref in refs:
        ref.stop()


async def on_trio_channels(hops: int) -> None:
    class Member:
        on_token = pass_on

        def __init__(self) -> None:
            self.address, self.inbox = trio.open_memory_channel[Token](1)

        def send(self, to: Any, token: Token) -> None:
            to.send_nowait(token)

        async def run(self) -> None:
            async for token in self.inbox:
                self.on_token(token)

    ring = [Member() for _ in range(ACTORS)]
    async with trio.open_nursery() as nursery:
        link(ring, [member.address for member in ring], nursery.cancel_scope.cancel)
        ring[0].address.send_nowait(Token(hops))
        for member in ring:
            nursery.start_soon(member.run)


def on_bare_queue(hops: int) -> None:
    class Member:
        on_token = pass_on

        def send(self, to: "Member", token: Token) -> None:
            queue.append((to, token))

    ring = [Member() for _ in range(ACTORS)]
    queue = deque([(ring[0], Token(hops))])
    link(ring, ring, queue.clear)
    while queue:
        member, token = queue.popleft()
        member.on_token(token)


OURS = "portalspace on trio"
RUNTIMES: list[tuple[str, Callable[[int], None], int, float | None]] = [
    (OURS, lambda hops: trio.run(on_trio_dispatcher, hops), 100_000, None),
    ("pykka threads", on_pykka_threads, 5_000, 10),
    ("trio task and channel per actor", lambda hops: trio.run(on_trio_channels, hops), 5_000, 5),
    ("bare queue", on_bare_queue, 100_000, 0.5),
]


def measure(rounds: int = 7) -> list[Row]:
    """The best of several interleaved rounds, since a busy machine only ever slows one down."""
    best: dict[str, float] = {}
    for _ in range(rounds):
        for name, run, hops, _target in RUNTIMES:
            began = time.process_time()
            run(hops)
            best[name] = max(best.get(name, 0), hops / (time.process_time() - began))
    return [Row(name, best[name], best[OURS] / best[name], goal) for name, _, _, goal in RUNTIMES]


if __name__ == "__main__":
    for row in measure():
        verdict = f"ours is {row.ours_over_this:.2f}x (target {row.target}x)" if row.target else ""
        print(f"{row.runtime:32} {row.messages_per_cpu_second:>10,.0f} /CPU s  {verdict}")
