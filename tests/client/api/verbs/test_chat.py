import pytest
import trio

from portalspace import ActionRefused, Chat, Notice, Tell
from portalspace.actors.features.friends.state import Person
from portalspace.net import messages as m
from portalspace.net.names import Channel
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


@pytest.mark.parametrize("name", ["Mira&", "Mira^", "+Mira"])
@simulated(world="empty")
async def test_a_name_that_the_server_has_marked_can_be_answered(sim, name):
    async with sim.connect() as alice, sim.connect("mira") as mira:
        sim.server.tell("Alice", "hello", sender=name)
        assert (await alice.wait_for(Tell, timeout=5)).sender == name.rstrip("&^")
        await alice.tell(name, "welcome")
        assert (await mira.wait_for(Tell, timeout=5)).text == "welcome"
        assert (await alice.add_friend(name)).name == "Mira"


@simulated(world="empty")
async def test_a_privileged_character_can_be_told_and_befriended(sim):
    sim.server.add_account("staff", "practice", ["+Mira"])
    async with sim.connect() as alice, sim.connect("staff"):
        await alice.tell("+Mira", "hello")
        assert (await alice.add_friend("+Mira")).name == "+Mira"


@simulated(world="empty", closed_channels=("trade",), admin_commands=False)
async def test_what_the_server_ignores_in_silence_is_refused(sim):
    async with sim.connect() as alice:
        await alice.say_on("general", "hello")
        with pytest.raises(ActionRefused, match="did not pass the line on"):
            await alice.say_on("trade", "selling")
        with pytest.raises(ActionRefused, match="may not use @heal"):
            await alice.command("heal")
        assert await alice.command("die") == []


@simulated(world="empty")
async def test_only_the_leader_can_disband_and_an_announcement_is_nobodys_line(sim):
    async with sim.connect() as alice, sim.connect("bob") as bob:
        await bob.set_option("IgnoreFellowshipRequests", False)
        await bob.set_option("FellowshipAutoAcceptRequests")
        await alice.create_fellowship("Us")
        await alice.recruit((await meet(alice, bob))[1])
        await bob.wait_until(lambda: bob.character.fellowship, timeout=5)
        await bob.sleep(1)
        assert len(sim.server.received("Bob", m.FellowshipUpdateRequest)) == 1
        with pytest.raises(ActionRefused, match="Only the leader"):
            await bob.quit_fellowship(disband=True)
        sim.server.send("Bob", m.ChannelBroadcast(Channel.FELLOW_BROADCAST, "", "It is locked."))
        heard = await bob.wait_for((Chat, Notice), lambda line: "locked" in line.text, timeout=5)
        assert heard == Notice("It is locked.", "fellowship")


@simulated(world="empty")
async def test_the_allegiance_is_asked_for_once_and_its_hometown_is_a_recall(sim):
    async with sim.connect() as alice:
        with pytest.raises(ActionRefused, match="allegiance"):
            await alice.recall("hometown")
        await alice.recall()
        assert len(sim.server.received("Alice", m.AllegianceUpdateRequest)) == 1
