"""Counts of waiters, timers, actors and objects come back to where they began."""

import collections
import enum
import gc
import os
from collections.abc import Mapping

import pytest
import trio

import portalspace
from portalspace.runtime import Actor, Dispatcher
from portalspace.sandbox import spot
from portalspace.testing import simulated
from portalspace.world import sharing

ROUNDS = int(os.environ.get("PORTALSPACE_LEAK_ROUNDS", "8"))
"""Each is 100 failed or cancelled waits and actions, 10 teleports and a reconnect."""

SLACK = 5


async def census(sim):
    """Every live object of ours by class, once whatever expires has had time to."""
    await trio.sleep(150)
    for address in sim.runtime.dispatcher.addresses:
        address.rejections = ()  # the last few are kept for diagnostics
    # These two are bounded, but how full they are depends on the moment.
    sharing._first.cache_clear()
    sim.runtime.dispatcher._timers._sweep()
    gc.collect()
    kinds = collections.Counter(map(type, gc.get_objects()))
    return {kind: n for kind, n in kinds.items() if str(kind.__module__).startswith("portalspace")}


async def fail_five_ways(client):
    with pytest.raises(portalspace.ActionRefused):
        await client.say("@refused")
    with pytest.raises(portalspace.ActionTimedOut):
        await client.wait_for(portalspace.Tell, timeout=0)
    with trio.move_on_after(0.001):
        await client.wait_until(lambda: False, timeout=1e6)
    with trio.move_on_after(0.001):
        await client.sleep(1e6)
    with trio.move_on_after(0.001):
        await client.turn_to(180 + client.player.position.heading, timeout=1e6)


async def wear_and_tear(sim, client):
    for _ in range(20):
        await fail_five_ways(client)
    for number in range(1, 11):
        sim.server.teleport("Alice", spot(number % 2 * 30, 0))
        await client.wait_for(portalspace.Arrived)
    await client.reconnect()


@simulated(world="empty", log_off_time=0, linger_time=0, message_history=0, limit=1e5)
async def test_failed_actions_teleports_and_reconnects_leave_nothing_behind(sim):
    sim.runtime.dispatcher.observers = ()  # the failure report keeps the latest events
    async with sim.connect() as client:
        sim.server.spawn("Apple", at=spot(5, 0))
        await wear_and_tear(sim, client)  # fills the codec's caches
        before, actors = await census(sim), sim.runtime.dispatcher.addresses
        known = len(client.entities)

        for _ in range(ROUNDS):
            await wear_and_tear(sim, client)

        after, host = await census(sim), sim.runtime.dispatcher.actor_at(client._assembly._host)
        assert {kind: n for kind, n in after.items() if n > before.get(kind, 0) + SLACK} == {}
        assert (sim.runtime.dispatcher.addresses, len(client.entities)) == (actors, known)
        assert host._tickets == host._reminders == client._outbox._replies == {}
        assert (client._outbox.subscribers, client._outbox.changed._wakers) == ([], {})


@simulated(world="empty", log_off_time=0)
async def test_nothing_public_leads_from_a_client_to_an_actor_or_to_anything_mutable(sim):
    def reachable(value, path):
        if id(value) in seen or isinstance(value, str | bytes | int | float | type | enum.Enum):
            return
        seen[id(value)] = value
        assert not isinstance(value, Actor | Dispatcher | dict | list | set | bytearray), path
        if isinstance(value, Mapping | tuple | frozenset):
            for each in value.values() if isinstance(value, Mapping) else value:
                reachable(each, f"{path}[]")
        elif not callable(value) and path.count(".") < 6:
            for name in dir(value):
                if not name.startswith("_"):
                    reachable(getattr(value, name), f"{path}.{name}")

    seen = {}
    async with sim.connect() as client:
        for name in ("crew", "snapshot", "traffic", "teardown", "entities", "character"):
            reachable(getattr(client, name), name)
    assert id(client.crew.directory) in seen
