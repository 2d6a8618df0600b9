"""Streams, waits and hosts, on virtual time."""

import gc

import pytest
import trio

import portalspace
from portalspace import ActionTimedOut, Chat, Disconnected, FellBehind, NotInWorld, Spawned, Tell
from portalspace.net import messages as m
from portalspace.sandbox import spot
from portalspace.testing import simulated

in_an_empty_world = simulated(seeds=2, world="empty")


class Diary(portalspace.Host):
    def __init__(self):
        super().__init__()
        self.events = []

    def on_event(self, event):
        self.events.append(event)


async def told(sim, *lines):
    for line in lines:
        sim.server.tell("Alice", line)
    await trio.sleep(1)


@in_an_empty_world
async def test_a_stream_starts_at_the_call_and_ends_with_the_client(sim):
    async with sim.connect() as client:
        await told(sim, "before")
        tells = client.events(Tell)
        await client.say("not a tell")
        await told(sim, "one", "two")
    assert [tell.text async for tell in tells] == ["one", "two"]


@in_an_empty_world
async def test_a_slow_reader_is_told_once_and_keeps_the_newest(sim):
    async with sim.connect() as client:
        tells = client.events(Tell, limit=2)
        await told(sim, *"abcde")
        with pytest.raises(FellBehind) as caught:
            await anext(tells)
        assert caught.value.missed == 3
        assert [(await anext(tells)).text, tells.poll().text, tells.poll()] == ["d", "e", None]


@in_an_empty_world
async def test_a_cancelled_read_loses_no_event(sim):
    async with sim.connect() as client:
        tells = client.events(Tell)
        await told(sim, "kept")
        with trio.move_on_after(0):
            await anext(tells)
        assert tells.poll().text == "kept"


@in_an_empty_world
async def test_closing_a_stream_ends_its_reader(sim):
    async def read():
        heard.extend([tell.text async for tell in tells])

    heard = []
    async with sim.connect() as client, trio.open_nursery() as nursery:
        with client.events(Tell) as tells:
            nursery.start_soon(read)
            await told(sim, "heard")
        await told(sim, "unheard")
    assert heard == ["heard"]


@in_an_empty_world
async def test_an_abandoned_stream_goes_without_the_collector(sim):
    async with sim.connect() as client:
        gc.disable()
        try:
            sim.server.tell("Alice", "first")
            async for _ in client.events(Tell):
                break
            await told(sim, "second")
            assert client._outbox.subscribers == []
        finally:
            gc.enable()


@in_an_empty_world
async def test_a_wait_sees_what_fired_since_the_action_and_only_once(sim):
    async with sim.connect() as client:
        await told(sim, "too early")
        await client.say("action")
        await told(sim, "one", "two")
        assert [(await client.wait_for(Chat)).text for _ in range(3)] == ["action", "one", "two"]
        with pytest.raises(ActionTimedOut, match="waited 5 s for Chat or Spawned"):
            await client.wait_for((Chat, Spawned), timeout=5)


@in_an_empty_world
async def test_another_tasks_action_does_not_hide_an_event(sim):
    async with sim.connect() as client:
        await client.say("mine")
        await told(sim, "answer")
        async with trio.open_nursery() as nursery:
            nursery.start_soon(client.say, "theirs")
        assert (await client.wait_for(Tell, timeout=0)).text == "answer"


@in_an_empty_world
async def test_a_wait_looks_back_a_minute_at_most(sim):
    async with sim.connect() as client:
        await told(sim, "stale")
        await trio.sleep(60)
        await told(sim, "unwanted", "fresh")
        found = await client.wait_for(Tell, lambda tell: tell.text != "unwanted")
        assert found.text == "fresh"


@in_an_empty_world
async def test_waiting_until_returns_the_conditions_value(sim):
    async with sim.connect() as client:
        guid = sim.server.spawn("Apple", at=spot(2, 0))
        assert (await client.wait_until(lambda: client.entities.get(guid))).name == "Apple"
        began = client.now
        with pytest.raises(ActionTimedOut):
            await client.wait_until(lambda: False, timeout=3)
        await client.sleep(4)
        assert client.now - began == pytest.approx(7, abs=0.1)


@in_an_empty_world
async def test_a_task_that_is_already_cancelled_sends_nothing(sim):
    async with sim.connect() as client:
        with trio.move_on_after(0):
            await client.say("unsaid")
        await client.say("said")
        assert [talk.text for talk in sim.server.received("Alice", m.Talk)] == ["said"]


@in_an_empty_world
async def test_cancelling_an_action_stops_it(sim):
    async with sim.connect() as client:
        with trio.move_on_after(1):
            await client.move_to(spot(0, 60))
        await trio.sleep(2)
        stopped = client.player.position
        await trio.sleep(5)
        assert client.player.position == stopped != spot(0, 0)


@in_an_empty_world
async def test_closing_ends_every_wait(sim):
    async def refused(wait, *arguments):
        with pytest.raises(NotInWorld):
            await wait(*arguments)

    async with trio.open_nursery() as nursery, sim.connect() as client:
        nursery.start_soon(refused, client.wait_for, Tell)
        nursery.start_soon(refused, client.wait_until, lambda: False)
        nursery.start_soon(refused, client.sleep, 1e6)
        nursery.start_soon(refused, client.move_to, spot(0, 90))
        nursery.start_soon(client.wait_closed)
        await trio.sleep(1)
    await refused(client.say, "too late")
    await refused(client.reconnect)
    await client.close()


@simulated(world="empty")
async def test_bad_arguments_are_refused_in_the_caller(sim):
    async with sim.connect() as client:
        with pytest.raises(TypeError, match="not a type of event"):
            client.events("chat")
        with pytest.raises(ValueError, match="at least 1"):
            client.events(limit=0)
        with pytest.raises(ValueError, match="0 seconds or more"):
            await client.say("hello", timeout=float("nan"))
        with pytest.raises(TypeError, match="a host is a Host"):
            client.attach(Diary)
        assert client.in_world


@simulated(world="empty")
async def test_server_time_and_traffic_keep_up(sim):
    async with sim.connect() as client:
        time, sent = client.server_time, client.traffic.datagrams_sent
        await trio.sleep(100)
        assert client.server_time - time == pytest.approx(100, abs=0.1)
        assert client.traffic.datagrams_sent - sent >= 9


@simulated(seeds=6, world="empty")
async def test_a_late_host_hears_from_the_first_spawn_to_the_last_event(sim):
    async with sim.connect() as client:
        staying, leaving = Diary(), Diary()
        client.attach(staying)
        address = client.attach(leaving)
        await trio.sleep(0.01)  # Otherwise the line could overtake the attaching.
        await told(sim, "both")
        client.detach(address)
        await told(sim, "one")
        known = set(client.entities)
        with pytest.raises(ValueError, match="already been attached"):
            client.attach(staying)
    assert {event.entity.guid for event in staying.events if isinstance(event, Spawned)} == known
    assert [event.text for event in leaving.events if isinstance(event, Tell)] == ["both"]
    assert isinstance(staying.events[-2], Disconnected)
    assert [address.name for address in sim.runtime.dispatcher.addresses] == ["sandbox"]


@in_an_empty_world
async def test_a_host_that_keeps_failing_costs_the_session_nothing(sim):
    class Broken(portalspace.Host):
        detached = None

        def on_event(self, event):
            raise ZeroDivisionError

        def on_detached(self, error):
            self.detached = error

    async with sim.connect(hosts=[host := Broken()]) as client:
        await trio.sleep(5)
        await client.say("unharmed")
    assert "ZeroDivisionError" in str(host.detached)


@simulated(seeds=8, world="empty", loss=0.2)
async def test_a_login_returns_with_all_that_the_character_carries(sim):
    async with sim.connect() as client:
        owned = {item.guid for item in sim.server.inventory_of("Alice")}
        assert {item.guid for item in client.carried()} == owned


@simulated(world="empty")
async def test_checking_readiness_brings_no_event_back(sim):
    async with sim.connect() as client:
        await told(sim, "one", "two")
        for text in ("one", "two"):
            await client.ready()
            assert (await client.wait_for(Tell)).text == text
