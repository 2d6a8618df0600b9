import pytest
import trio

from portalspace import ActionRefused, Chat, Tell
from portalspace.actors.features.friends.state import Person
from portalspace.testing import simulated
from tests.client.api.verbs.support import meet


@simulated(seeds=2, world="empty", loss=0.05)
async def test_every_way_of_speaking_reaches_the_listener(sim):
    async with sim.connect("alice") as alice, sim.connect("bob") as bob:
        _, seen_bob = await meet(alice, bob)
        with bob.events(Chat) as heard:
            await alice.say("one")
            await alice.emote("two")
            await alice.tell("Bob", "three")
            await alice.tell(seen_bob, "four")
            await alice.say_on("General", "five")
            lines = [await anext(heard) for _ in range(5)]
    assert [(line.sender, line.channel, line.text, line.own) for line in lines] == [
        ("Alice", "say", "one", False),
        ("Alice", "emote", "two", False),
        ("Alice", "tell", "three", False),
        ("Alice", "tell", "four", False),
        ("Alice", "general", "five", False),
    ]
    assert isinstance(lines[2], Tell)


@simulated(world="empty")
async def test_a_line_that_goes_nowhere_is_refused(sim):
    async with sim.connect() as bot:
        with pytest.raises(ActionRefused, match="No character of that name"):
            await bot.tell("Nobody", "hi")
        with pytest.raises(ActionRefused, match="fellowship"):
            await bot.say_on("fellow", "hi")
        with pytest.raises(ActionRefused, match="Unknown command: fly"):
            await bot.command("/fly")
        assert "0x" in (await bot.command("@loc"))[0]


@simulated(world="empty")
async def test_a_fellowship_is_declined_joined_and_left(sim):
    async def answer(accept):
        await bob.confirm(
            await bob.wait_until(lambda: next(iter(bob.character.questions), None)), accept
        )

    async with sim.connect("alice") as alice, sim.connect("bob") as bob:
        _, seen_bob = await meet(alice, bob)
        await bob.set_option("ignore fellowship requests", False)
        assert (await alice.create_fellowship("Band")).leader_guid == alice.player.guid
        async with trio.open_nursery() as nursery:
            nursery.start_soon(answer, False)
            with pytest.raises(ActionRefused, match="declined"):
                await alice.recruit(seen_bob)
        async with trio.open_nursery() as nursery:
            nursery.start_soon(answer, True)
            await alice.recruit(seen_bob)
        assert {each.name for each in alice.character.fellowship.members.values()} == {
            "Alice",
            "Bob",
        }

        await bob.say_on("fellow", "hello")
        assert (await alice.wait_for(Chat, lambda line: line.channel == "fellow")).sender == "Bob"
        await bob.quit_fellowship()
        await alice.wait_until(lambda: len(alice.character.fellowship.members) == 1, timeout=5)
        await alice.quit_fellowship(disband=True)
        assert alice.character.fellowship is bob.character.fellowship is None


@simulated(world="empty")
async def test_friends(sim):
    async with sim.connect("alice") as alice, sim.connect("bob") as bob:
        assert await alice.add_friend("bob") == Person(bob.player.guid, "Bob", True)
        with pytest.raises(ActionRefused, match="Nobody has that name"):
            await alice.add_friend("Nobody")
        await alice.remove_friend("Bob")
        assert not alice.character.friends
