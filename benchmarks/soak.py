"""The hunter of the examples, for a day of virtual time on a bad link, with a mishap every round.

    python -m benchmarks.soak --hours 24

After each round its inventory must agree with the server's within the same login. In the end,
nothing that is counted may stand higher in the last quarter of the rounds than in the first.
"""

import collections
import contextlib
import gc
import itertools
import os
import random
import time
from collections.abc import Awaitable, Callable
from pathlib import Path

import attrs
import click
import trio

from examples import hunter
from portalspace import Client, Died, Disconnected, Event, Killed
from portalspace.runtime import Timer
from portalspace.testing import Simulation, simulated

LINK = {"loss": 0.05, "duplication": 0.02, "reordering": 0.05, "delay": 0.03}
BLACKOUT = 45.0
PATIENCE = 60.0
"""How long the inventories may differ. The hunter is never paused, so they do for moments."""

Counts = dict[str, int]


@attrs.define
class Outcome:
    rounds: list[Counts] = attrs.Factory(list)
    events: collections.Counter[type[Event]] = attrs.Factory(collections.Counter)

    async def count(self, client: Client) -> None:
        async for event in client.events(Killed, Died, Disconnected):
            self.events[type(event)] += 1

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
    """Raises AssertionError if the inventories part, or a round passes without a kill."""
    outcome = Outcome()

    @simulated([seed], limit=2 * rounds * seconds + 600, message_history=0, **LINK)
    async def run(sim: Simulation) -> None:
        sim.runtime.dispatcher.observers = ()  # they keep the latest events, for failure reports
        async with sim.connect("alice") as client, trio.open_nursery() as nursery:
            nursery.start_soon(hunter.bot, client)
            nursery.start_soon(outcome.count, client)
            for mishap in itertools.islice(itertools.cycle(MISHAPS), rounds):
                end, experience = trio.current_time() + seconds, client.character.experience
                await trio.sleep(random.uniform(0, seconds / 10))
                await mishap(sim)
                await trio.sleep_until(end)
                await agree(sim, client)
                assert client.character.experience > experience, f"idle since a {mishap.__name__}"
                outcome.rounds.append(census(client))
                click.echo(f"round {len(outcome.rounds)}: {outcome.rounds[-1]}", err=True)
            nursery.cancel_scope.cancel()

    with Path(os.devnull).open("w") as nowhere, contextlib.redirect_stdout(nowhere):
        run()
    return outcome


async def agree(sim: Simulation, client: Client) -> None:
    login, deadline = client.snapshot.session.authority, trio.current_time() + PATIENCE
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
    print(", ".join(f"{kind.__name__} {count}" for kind, count in outcome.events.items()))
    for name, (early, late) in outcome.peaks().items():
        print(f"{name:<9} at most {early} in the first quarter, and {late} in the last")
    if outcome.grown():
        raise click.ClickException(f"grown: {', '.join(outcome.grown())}")


if __name__ == "__main__":
    main()
