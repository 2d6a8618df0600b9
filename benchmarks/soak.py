"""The overnight bot in the academy, for a day of virtual time on a bad link, with many mishaps.

    python -m benchmarks.soak --hours 24

It must never go five minutes without a kill, a piece of loot or a sale. After each round, which has
one mishap, its inventory must agree with the server's within the same login. In the end, nothing
that is counted may stand higher in the last quarter of the rounds than in the first.
"""

import collections
import gc
import itertools
import random
import time
from collections.abc import Awaitable, Callable

import attrs
import click
import trio

from examples import overnight
from portalspace import (
    Client,
    Died,
    Disconnected,
    EnchantmentAdded,
    Event,
    ItemReceived,
    Killed,
    Travelled,
    VendorOpened,
)
from portalspace.runtime import Timer
from portalspace.testing import Simulation, simulated

LINK = {"loss": 0.05, "duplication": 0.02, "reordering": 0.05, "delay": 0.03}
BLACKOUT = 45.0
IDLE = 300.0
RESPAWN_TIME = 90.0
"""At the sandbox's usual 15 s, the bot would never finish one room."""
LONGEST_DISAGREEMENT = 60.0
"""How long the inventories may differ. The bot is never paused, so they do for moments."""

Counts = dict[str, int]


@attrs.define
class Outcome:
    rounds: list[Counts] = attrs.Factory(list)
    events: collections.Counter[type[Event]] = attrs.Factory(collections.Counter)

    longest_idle: float = 0.0
    _busy_at: float = 0.0

    async def count(self, client: Client) -> None:
        self._busy_at = client.now
        others = Died, Disconnected, EnchantmentAdded, Travelled, VendorOpened
        async for event in client.events(Killed, ItemReceived, *others):
            self.events[type(event)] += 1
            if not isinstance(event, others):
                self.check_idleness(client)
                self._busy_at = client.now

    def check_idleness(self, client: Client) -> None:
        self.longest_idle = max(self.longest_idle, client.now - self._busy_at)
        assert self.longest_idle < IDLE, f"idle for {self.longest_idle:.0f} s"

    def __str__(self) -> str:
        counts = ", ".join(f"{kind.__name__} {count}" for kind, count in self.events.items())
        return f"{counts}; idle for {self.longest_idle:.0f} s at most"

    def peaks(self) -> dict[str, tuple[int, int]]:
        """The highest of each count in the first quarter of the rounds, and in the last."""
        quarter = max(len(self.rounds) // 4, 1)
        early, late = self.rounds[:quarter], self.rounds[-quarter:]
        return {
            name: (max(each[name] for each in early), max(each[name] for each in late))
            for name in self.rounds[0]
        }

    def grown(self) -> list[str]:
        """Counts are taken in mid-hunt, so they are allowed a tenth and a handful more."""
        return [name for name, (early, late) in self.peaks().items() if late > 1.1 * early + 8]


async def kick(sim: Simulation) -> None:
    sim.server.kick("Alice")


async def restart(sim: Simulation) -> None:
    sim.server.restart()


async def blackout(sim: Simulation) -> None:
    sim.server.blackout(inbound=True, outbound=True)
    await trio.sleep(BLACKOUT)
    sim.server.blackout(inbound=False, outbound=False)


async def death(sim: Simulation) -> None:
    sim.server.hurt("Alice", 10_000)


async def ignored_action(sim: Simulation) -> None:
    sim.server.fail_next_action("Alice", "silence")


MISHAPS: tuple[Callable[[Simulation], Awaitable[None]], ...] = (
    kick,
    death,
    blackout,
    ignored_action,
    restart,
)


def soak(rounds: int, seconds: float, seed: int = 0) -> Outcome:
    """Raises AssertionError if the inventories part, or the bot is idle."""
    outcome = Outcome()

    world = {"world": "academy", "respawn_time": RESPAWN_TIME, "message_history": 0}

    @simulated([seed], limit=2 * rounds * seconds + 600, **world, **LINK)
    async def run(sim: Simulation) -> None:
        sim.runtime.dispatcher.observers = ()  # they keep the latest events, for failure reports
        async with sim.connect("alice") as client, trio.open_nursery() as nursery:
            nursery.start_soon(overnight.bot, client)
            nursery.start_soon(outcome.count, client)
            for mishap in itertools.islice(itertools.cycle(MISHAPS), rounds):
                end = trio.current_time() + seconds
                await trio.sleep(random.uniform(0, seconds / 10))
                await mishap(sim)
                await trio.sleep_until(end)
                await agree(sim, client)
                outcome.check_idleness(client)
                outcome.rounds.append(census(client))
                click.echo(
                    f"round {len(outcome.rounds)}: {outcome.rounds[-1]}; {outcome}", err=True
                )
            nursery.cancel_scope.cancel()

    run()
    return outcome


async def agree(sim: Simulation, client: Client) -> None:
    login, deadline = client.snapshot.session.authority, trio.current_time() + LONGEST_DISAGREEMENT
    while True:
        ours = {
            (item.guid, item.name, item.stack_size or 1, item.container_guid or item.wielder_guid)
            for item in client.carried()
        }
        theirs = {item[:4] for item in sim.server.inventory_of("Alice")}
        assert client.snapshot.session.authority == login, "the link failed by itself"
        if ours == theirs:
            return
        assert trio.current_time() < deadline, f"the inventories differ in {ours ^ theirs}"
        await trio.sleep(0.25)


def census(client: Client) -> Counts:
    gc.collect()
    objects = gc.get_objects()
    kinds = collections.Counter(map(type, objects))
    outbox, host = client._outbox, client._assembly.dispatcher.actor_at(client._assembly._host)
    waiting = (
        outbox._replies,
        outbox.subscribers,
        outbox.changed._wakers,
        host._tickets,
        host._reminders,
    )
    return {
        "waiters": sum(map(len, waiting)),
        "timers": sum(each.pending for each in objects if type(each) is Timer),
        "entities": len(client.entities),
        "objects": sum(n for kind, n in kinds.items() if "portalspace" in str(kind.__module__)),
    }


@click.command()
@click.option("--hours", type=click.IntRange(1), default=24, show_default=True)
@click.option("--seed", type=int, default=0)
def main(hours: int, seed: int) -> None:
    outcome = soak(rounds=6 * hours, seconds=600, seed=seed)
    print(f"{hours} h in {time.process_time():.0f} CPU s; {len(outcome.rounds)} inventories agreed")
    print(outcome)
    for name, (early, late) in outcome.peaks().items():
        print(f"{name:<9} at most {early} in the first quarter, and {late} in the last")
    if outcome.grown():
        raise click.ClickException(f"grown: {', '.join(outcome.grown())}")


if __name__ == "__main__":
    main()
