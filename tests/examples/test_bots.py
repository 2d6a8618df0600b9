"""The example bots, on virtual time."""

import json

import trio

from benchmarks import soak
from examples import buff_bot, chat_logger, headless_client, hunter, leave_the_academy, test_my_bot
from portalspace import Tell
from portalspace.sandbox import spot
from portalspace.testing import simulated


async def play(sim, bot, visitor):
    async with sim.connect("alice") as alice, trio.open_nursery() as nursery:
        nursery.start_soon(bot, alice)
        async with sim.connect("bob") as bob:
            await visitor(bob)
            nursery.cancel_scope.cancel()


@simulated()
async def test_the_first_example_looks_around_and_walks_up_to_someone(sim, capsys):
    there = {"server": sim.address, "runtime": sim.runtime, "account": "alice", "password": "x"}
    await headless_client.main(there)
    printed = capsys.readouterr().out
    assert "'Alice' is level 5" in printed
    assert "vendor     'Shopkeeper'" in printed
    assert "Walked up to" in printed
    assert sim.server.position_of("Alice").distance_to(spot()) > 5


@simulated(world="empty", loss=0.1)
async def test_the_buff_bot_strengthens_its_visitor(sim, capsys):
    await play(sim, buff_bot.bot, buff_bot.visitor)
    assert "Strength went from 55 to 65" in capsys.readouterr().out


@simulated(world="empty")
async def test_the_buff_bot_answers_once_after_a_reconnect_and_refuses_from_afar(sim):
    async def customer(bob):
        sim.server.kick("Alice")
        await trio.sleep(30)
        sim.server.teleport("Bob", spot(60))
        await trio.sleep(5)
        answers = bob.events(Tell)
        await bob.tell("Alice", "hello")
        await bob.tell("Alice", " BUFF ")
        await trio.sleep(10)
        assert [each.text for each in iter(answers.poll, None)] == ["Sorry: come closer."]

    await play(sim, buff_bot.bot, customer)


@simulated(world="empty")
async def test_the_chat_logger_keeps_each_line_and_marks_a_gap(sim, capsys):
    async def visitor(bob):
        await chat_logger.visitor(bob)
        sim.server.kick("Alice")
        await trio.sleep(30)
        sim.server.tell("Alice", "two\nlines")
        await trio.sleep(1)

    await play(sim, chat_logger.bot, visitor)
    *heard, gap, last = map(json.loads, capsys.readouterr().out.splitlines())
    assert [each["channel"] for each in heard] == ["say", "emote", "trade", "tell"]
    assert (heard[0]["sender"], heard[0]["text"]) == ("Bob", "Anyone here?")
    assert "ended the session" in gap["gap"]
    assert last["text"] == "two\nlines"


@simulated()
async def test_the_hunter_kills_loots_and_sells(sim, capsys):
    async def visitor(bob):
        sim.server.give("Alice", "Rat Tail", hunter.SELL_AT - 1)
        await hunter.visitor(bob)
        assert "took ['Rat Tail', 'Pyreal']" in capsys.readouterr().out
        await trio.sleep(12)

    await play(sim, hunter.bot, visitor)
    assert "Sold the trophies for 60 pyreals" in capsys.readouterr().out
    assert sum(i.amount for i in sim.server.inventory_of("Alice") if i.name == "Pyreal") > 550


def test_a_short_soak_with_a_kick_a_death_and_a_blackout_grows_nothing():
    outcome = soak.soak(rounds=3, seconds=90)
    assert outcome.grown() == []
    assert outcome.events[soak.Disconnected] == 2
    assert outcome.events[soak.Died] == 1


def test_a_soak_notices_growth():
    assert soak.Outcome([{"timers": n, "entities": 50} for n in range(20)]).grown() == ["timers"]


def test_the_tests_of_the_example_pass():
    test_my_bot.test_it_copes_with_a_bad_link()
    test_my_bot.test_an_anvil_does_not_keep_it_from_a_garnet()


@simulated(world="academy", loss=0.2)
async def test_a_new_character_leaves_the_academy(sim, capsys):
    async with sim.connect(create="Wanderer") as client:
        await leave_the_academy.bot(client)
        assert sim.server.position_of("Wanderer").distance_to(spot()) < 20
        assert not sim.server.trespasses("Wanderer")
    assert "'Wanderer' is in town, by 'Shopkeeper'" in capsys.readouterr().out
