"""Losing the connection and getting it back, through the whole client on virtual time."""

import random

import pytest
import trio

import portalspace
from portalspace import Arrived, Backoff, Disconnected, NotInWorld, Retrying, Tell
from portalspace.actors.hosts.headless import Act
from portalspace.actors.protocol.lifetime import Inbound
from portalspace.net import messages as m
from portalspace.testing import simulated


def drained(stream):
    return list(iter(stream.poll, None))


def test_the_wait_doubles_up_to_its_limit_and_jitter_takes_up_to_half():
    backoff = Backoff(first=2, longest=20)
    assert [backoff.delay(attempt, 0) for attempt in (1, 2, 3, 4, 5, 10**6)] == [
        2,
        4,
        8,
        16,
        20,
        20,
    ]
    assert backoff.delay(3, 1) == 4


@pytest.mark.parametrize("bad", [{"first": 0}, {"first": 90}, {"longest": float("inf")}])
def test_a_senseless_backoff_is_refused(bad):
    with pytest.raises(portalspace.ConfigError):
        Backoff(**bad)


@pytest.mark.parametrize("direction", ["inbound", "outbound"])
@simulated(seeds=2, world="empty")
async def test_a_link_dead_in_one_direction_gives_one_disconnect_on_time(sim, direction):
    async with sim.connect(reconnect=False) as client:
        ends = client.events(Disconnected)
        await trio.sleep(13 + sim.seed * 5)
        sim.server.blackout(**{"inbound": False, "outbound": False, direction: True})
        began = client.now
        with pytest.raises(portalspace.ConnectionLost):
            await client.wait_closed()
        assert 20 <= client.now - began <= 31
        assert isinstance((await anext(ends)).error, portalspace.ConnectionLost)
        with pytest.raises(portalspace.ConnectionLost):
            await anext(ends)
        with pytest.raises(portalspace.ConnectionLost):
            await client.say("anyone?")


@simulated(world="empty")
async def test_ten_quiet_minutes_give_no_disconnect(sim):
    async with sim.connect() as client:
        with pytest.raises(portalspace.ActionTimedOut):
            await client.wait_for(Disconnected, timeout=600)
        assert sim.server.players == ["Alice"]


@pytest.mark.parametrize("killed_after", [None, 0.0, 0.1, 3.0, 5.9])
@simulated(seeds=2, world="empty")
async def test_a_client_killed_while_logging_off_enters_once_on_restart(sim, killed_after):
    first = sim.launch()
    await first.ready()
    with trio.move_on_after(killed_after or 0):
        if killed_after is not None:
            first.attach(Quitter())
            await first.wait_closed()
    first._assembly.dismantle()

    second = sim.launch()
    arrivals = second.events(portalspace.EnteredWorld, Disconnected)
    await second.ready(timeout=30)
    await trio.sleep(70)
    assert drained(arrivals) == [portalspace.EnteredWorld()]
    assert (sim.server.players, sim.server.sessions) == (["Alice"], 1)


class Quitter(portalspace.Host):
    def on_event(self, event):
        self.stop_session()


@simulated(seeds=2, world="empty", max_sessions=4)
async def test_clients_past_the_servers_limit_back_off_and_shutdown_frees_the_slots(sim):
    clients, retries = [], []
    for name in "abcdefghij":
        clients.append(sim.launch(f"player{name}", reconnect=Backoff(at_first_login=True)))
        retries.append(clients[-1].events(Retrying))
    await trio.sleep(120)
    refused = [drained(each) for c, each in zip(clients, retries, strict=True) if not c.in_world]
    assert len(refused) == 6
    for tries in refused:
        assert {type(each.error) for each in tries} == {portalspace.LoginRefused}
        assert [each.attempt for each in tries] == list(range(1, len(tries) + 1))
        assert 5 <= len(tries) <= 9
    assert len({tries[0].delay for tries in refused}) == 6

    async with trio.open_nursery() as nursery:
        for client in clients:
            nursery.start_soon(client.close)
    await trio.sleep(3)
    assert sim.server.sessions == 0


@simulated(seeds=3, world="empty", loss=0.05)
async def test_an_echo_bot_answers_once_after_each_restart(sim):
    async def echo(tells):
        async for tell in tells:
            await client.say(tell.text)

    async with trio.open_nursery() as nursery, sim.connect() as client:
        nursery.start_soon(echo, client.events(Tell))
        for number in "123":
            sim.server.restart()
            with pytest.raises(NotInWorld):
                await client.say("into the void", timeout=100)
            await client.wait_for(Arrived)
            sim.server.tell("Alice", number)
            await trio.sleep(15)
            said = [talk.text for talk in sim.server.received("Alice", m.Talk)]
            assert (said.count(number), said.count("into the void")) == (1, 0)


@simulated(seeds=3, world="empty")
async def test_a_command_that_is_delayed_past_a_reconnect_is_never_sent(sim):
    async def say_late():
        with pytest.raises(NotInWorld, match="session that the action was for has ended"):
            await client.say("late")

    async with sim.connect() as client, trio.open_nursery() as nursery:
        held, tell = [], client._assembly.tell
        client._assembly.tell = lambda sent: (
            not held.append(sent) if type(sent) is Act else tell(sent)
        )
        nursery.start_soon(say_late)
        await trio.sleep(1)
        await client.reconnect()
        tell(*held)
        await trio.sleep(5)
        assert sim.server.received("Alice", m.Talk) == []


@simulated(seeds=3, world="empty")
async def test_reconnects_asked_for_together_make_one_login(sim):
    async with sim.connect(reconnect=False) as client:
        arrivals, old = client.events(Arrived), client.player
        async with trio.open_nursery() as nursery:
            for _ in range(3):
                nursery.start_soon(client.reconnect)
        assert client.in_world
        assert client.player.incarnation != old.incarnation
        await trio.sleep(30)
        assert len(drained(arrivals)) == 1


@simulated(world="empty")
async def test_a_reconnect_cuts_the_backoff_short(sim):
    async with sim.connect(reconnect=Backoff(first=1000, longest=1000)) as client:
        sim.server.kick("Alice")
        await client.wait_for(Retrying)
        with pytest.raises(NotInWorld):
            await client.say("between logins")
        with trio.fail_after(30):
            await client.reconnect()


@simulated(seeds=2, world="empty")
async def test_a_displaced_client_leaves_the_account_to_its_owner(sim):
    async with sim.connect() as bot, sim.connect() as owner:
        with pytest.raises(portalspace.Displaced):
            await bot.wait_closed()
        with pytest.raises(portalspace.ActionTimedOut):
            await owner.wait_for(Disconnected, timeout=120)


@simulated(world="empty")
async def test_a_displaced_client_comes_back_if_asked_to(sim):
    async with sim.connect(reconnect=Backoff(first=60, when_displaced=True)) as bot:
        owner = sim.launch()
        assert isinstance((await bot.wait_for(Retrying)).error, portalspace.Displaced)
        await bot.ready()
        with pytest.raises(portalspace.Displaced):
            await owner.wait_closed()


@simulated(world="empty")
async def test_a_permanent_refusal_ends_the_retries(sim):
    async with sim.connect() as client:
        sim.server.kick("Alice")
        sim.server.ban("alice", 86_400)
        with pytest.raises(portalspace.LoginRefused, match="banned"):
            await client.wait_closed()


@simulated(world="empty")
async def test_retries_are_limited_and_a_long_stay_restores_them(sim):
    async with sim.connect(reconnect=Backoff(attempts=2)) as client:
        retries = client.events(Retrying)
        for stay in (0, 0, 61):
            await trio.sleep(stay)
            sim.server.kick("Alice")
            await client.wait_for(Arrived)
        sim.server.blackout(inbound=True, outbound=True)
        with pytest.raises(portalspace.ServerSilent):
            await client.wait_closed()
        assert [each.attempt for each in drained(retries)] == [1, 2, 1, 2]


@pytest.mark.parametrize("deaf_for", [30, 31, 32])
@simulated(world="empty")
async def test_the_refusals_that_spoiled_handshakes_cause_use_up_no_handshake(sim, deaf_for):
    sim.server.blackout(inbound=False, outbound=True)
    client = sim.launch()
    await trio.sleep(deaf_for)
    sim.server.blackout(inbound=False, outbound=False)
    await client.ready()
    assert client.player.name == "Alice"


@simulated(world="empty")
async def test_a_login_that_is_never_placed_is_given_up(sim):
    client = sim.launch()
    directory = sim.runtime.dispatcher.actor_at(client.crew.directory)
    handle = directory.on_receive
    directory.on_receive = lambda sent: isinstance(sent, Inbound) or handle(sent)
    with pytest.raises(portalspace.ConnectionFailed, match="never placed"):
        await client.ready()
    assert sim.server.players == []


@simulated(seeds=2, world="empty")
async def test_an_actors_failure_costs_one_client_one_login(sim):
    async with sim.connect("alice") as alice, sim.connect("bob") as bob:
        sim.runtime.dispatcher.tell(alice.crew.directory, "nonsense")
        assert isinstance((await alice.wait_for(Retrying)).error, portalspace.RuntimeFailure)
        await alice.ready()
        with pytest.raises(portalspace.ActionTimedOut):
            await bob.wait_for(Disconnected, timeout=0)
    assert isinstance(sim.failures.pop().error, TypeError)


@simulated(world="empty")
async def test_a_reconnect_keeps_its_character_when_its_index_has_moved(sim):
    sim.server.add_account("alice", "secret", ["One", "Two", "Three"])
    async with sim.connect(password="secret", character=1) as client:
        characters = sim.server._accounts.by_name["alice"].characters
        characters[:] = [each for each in characters if each.name != "One"]
        await client.reconnect()
        assert [entry.name for entry in client.snapshot.session.characters] == ["Two", "Three"]
        assert client.player.name == "Two"


def moment():
    """Most races are within a round trip, and some within a log-off."""
    return random.choice([0, 0.05, 0.2, 8]) * random.random()


@simulated(seeds=12, world="empty", delay=0.01)
async def test_closing_at_any_moment_leaves_the_server_empty(sim):
    client = sim.launch()
    with trio.move_on_after(moment()):
        await client.ready()
        await client.reconnect()
    with trio.fail_after(12):
        await client.close()
    await trio.sleep(20)
    assert (sim.server.players, sim.server.sessions) == ([], 0)


@simulated(seeds=4, world="empty", delay=0.01, loss=0.1, duplication=0.1, reordering=0.1)
async def test_kicks_restarts_and_reconnects_in_any_order_end_in_the_world(sim):
    async with sim.connect() as client:
        with trio.fail_after(1000):
            async with trio.open_nursery() as nursery:
                for _ in range(6):
                    match random.choice(["kick", "restart", "reconnect"]):
                        case "kick" if sim.server.players:
                            sim.server.kick("Alice")
                        case "restart":
                            sim.server.restart()
                        case _:
                            nursery.start_soon(client.reconnect)
                    await trio.sleep(moment())
        await trio.sleep(200)
        await client.say("back", timeout=60)
        assert sim.server.players == ["Alice"]
