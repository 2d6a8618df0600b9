"""People copy examples, so each one that keeps running meets a reconnect and a stranger's chat."""

import asyncio
import functools
import re

import pytest
import trio

import portalspace
from examples import buff_bot, chat_logger, follow, hunter
from examples.embedding import asyncio_relay
from portalspace import Chat, Tell
from portalspace.sandbox import spot
from portalspace.testing import simulated
from tests import checkout

ORDERS = "come", "follow", "stay", "buff", "\x1b[2J"


def first_bot_of_the_readme(sim, monkeypatch):
    readme = (checkout.ROOT / "README.md").read_text(encoding="utf-8")
    code = re.search(r"```python\n(.*?)trio.run\(main\)", readme, re.DOTALL)[1]
    monkeypatch.setattr(portalspace, "connect", lambda *_, **__: sim.connect("alice"))
    exec(code, names := {})
    return names["main"]


async def logged_in(sim, bot):
    async with sim.connect("alice") as alice:
        await bot(alice)


async def heckle(sim, stranger):
    """Gives every order from afar and from nearby, and has the link drop in the middle of each."""
    sim.server.teleport("Bob", spot(1000))
    await trio.sleep(5)
    for order in ORDERS[:-1]:
        await stranger.say_on("general", order)
        await stranger.tell("Alice", order)
    sim.server.teleport("Bob", spot(10))
    await trio.sleep(5)
    for order in ORDERS:
        sim.server.say("Bob", order)
        sim.server.tell("Alice", order)
        await trio.sleep(0.3)
        sim.server.kick("Alice")
        await trio.sleep(30)


@pytest.mark.parametrize("example", [buff_bot, chat_logger, follow, hunter, "README"])
@simulated(world="empty")
async def test_the_bot_is_still_running_afterwards(sim, example, capsys, monkeypatch):
    if example == "README":
        main = first_bot_of_the_readme(sim, monkeypatch)
    else:
        main = functools.partial(logged_in, sim, example.bot)
    async with sim.connect("bob") as bob, trio.open_nursery() as nursery:
        nursery.start_soon(main)
        await heckle(sim, bob)
        assert (len(nursery.child_tasks), sorted(sim.server.players)) == (1, ["Alice", "Bob"])
        nursery.cancel_scope.cancel()
    assert "\x1b" not in capsys.readouterr().out


@simulated(world="empty")
async def test_the_buff_bot_keeps_its_queue_through_a_reconnect(sim):
    async with sim.connect("bob") as bob, sim.connect("cy") as cy, trio.open_nursery() as nursery:
        nursery.start_soon(logged_in, sim, buff_bot.bot)
        await trio.sleep(3)
        answers = [customer.events(Tell) for customer in (bob, cy)]
        for customer in bob, cy:
            await customer.tell("Alice", "buff")
        sim.server.kick("Alice")
        await trio.sleep(60)
        nursery.cancel_scope.cancel()
        for stream in answers:
            assert [tell.text[:8] for tell in iter(stream.poll, None)] == ["You have"]


@simulated(world="empty")
async def test_the_follower_ignores_a_channel_and_follows_on_after_a_reconnect(sim):
    async with sim.connect("bob") as bob, trio.open_nursery() as nursery:
        nursery.start_soon(logged_in, sim, follow.bot)
        await trio.sleep(3)
        await bob.say("follow")
        await bob.say_on("general", "stay")
        sim.server.kick("Alice")
        await trio.sleep(30)
        await bob.move_to(spot(30))
        await trio.sleep(5)
        assert sim.server.position_of("Alice").distance_to(spot(30)) < 2 * follow.HEEL
        nursery.cancel_scope.cancel()


@simulated(world="empty")
async def test_the_relay_keeps_tells_private_and_posts_wait_out_a_reconnect(sim):
    """Its queues are never full or empty here, so they need no asyncio loop."""
    posts, outside = asyncio.Queue(), asyncio.Queue()
    async with sim.connect("alice") as alice, sim.connect("bob") as bob:
        with alice.events(Chat) as chats:
            await bob.tell("Alice", "a secret")
            await bob.say_on("general", "news")
            sim.server.kick("Alice")
            await trio.sleep(0.5)
            for line in "a post", "":
                posts.put_nowait(line)
            await asyncio_relay.to_game(alice, posts)
        await asyncio_relay.from_game(chats, outside)
    relayed = [outside.get_nowait() for _ in range(outside.qsize())]
    assert relayed == ["Bob: news", "Alice: a post"]
