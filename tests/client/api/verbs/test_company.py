"""Allegiances, leading a fellowship, squelches, and the rest that takes two players."""

import pytest
import trio

from portalspace import (
    ActionRefused,
    ActionTimedOut,
    Chat,
    ErrorCode,
    Notice,
    Question,
    Tell,
    TradeOpened,
)
from portalspace.sandbox import spot
from portalspace.testing import simulated
from tests.client.api.verbs.support import given, meet, mine


async def answer(bot, accept):
    await bot.confirm(await bot.wait_for(Question, timeout=30), accept)


async def swear(vassal, patron, accept=True):
    async with trio.open_nursery() as nursery:
        nursery.start_soon(answer, patron, accept)
        try:
            return await vassal.swear_allegiance(patron.player.guid)
        except ActionRefused as refusal:
            return refusal


@simulated(seeds=2, world="empty", loss=0.05)
async def test_an_oath_is_declined_accepted_and_broken(sim):
    async with sim.connect("Alice") as alice, sim.connect("Bob") as bob:
        await meet(alice, bob)
        await bob.move_to(spot(4, 0))
        await alice.wait_until(lambda: alice.distance_to(bob.player.guid) > 3, timeout=9)
        assert "declined" in str(await swear(alice, bob, accept=False))
        assert (await swear(alice, bob)).patron.name == sim.server.patron_of("Alice") == "Bob"
        with pytest.raises(ActionRefused, match="own follower"):
            await bob.swear_allegiance(alice.player.guid)
        for channel in ("patron", "allegiance"):
            await alice.say_on(channel, "Hail")
            await bob.wait_for(Chat, lambda line, on=channel: line.channel == on, timeout=9)

        await bob.type_line("/allegiance motd set Be kind")
        assert await alice.type_line("/allegiance motd") == ["Be kind"]
        with pytest.raises(ActionRefused) as refused:
            await alice.type_line("/allegiance boot Bob")
        assert refused.value.code is ErrorCode.YOU_DO_NOT_HAVE_AUTHORITY_IN_ALLEGIANCE
        await bob.break_allegiance("alice")
        await alice.wait_until(lambda: alice.character.allegiance is None, timeout=9)
        with pytest.raises(ActionRefused, match="no patron"):
            await alice.break_allegiance()


@simulated(world="empty")
async def test_an_oath_that_nobody_answers_is_refused(sim):
    async with sim.connect("Alice") as alice, sim.connect("Bob") as bob:
        patron = (await meet(alice, bob))[1]
        with pytest.raises(ActionRefused, match="offer of allegiance"):
            await alice.swear_allegiance(patron)
        await bob.set_option("ignore_allegiance_requests")
        with pytest.raises(ActionRefused) as refused:
            await alice.swear_allegiance(patron)
        assert refused.value.code is ErrorCode.YOUR_OFFER_OF_ALLEGIANCE_WAS_IGNORED


@simulated(world="empty")
async def test_a_leader_opens_hands_over_and_is_dismissed(sim):
    async with sim.connect("Alice") as alice, sim.connect("Bob") as bob:
        await bob.set_option("ignore_fellowship_requests", False)
        await bob.set_option("automatically_accept_fellowship_requests")
        await alice.create_fellowship("Friends")
        await alice.recruit((await meet(alice, bob))[1])
        await alice.set_fellowship_open()
        assert alice.character.fellowship.open
        with pytest.raises(ActionRefused, match="Carol is not in"):
            await alice.dismiss("Carol")
        await alice.pass_leadership("bob")
        assert sim.server.fellows_of("Alice") == ["Bob", "Alice"]
        with pytest.raises(ActionRefused, match="Only the leader"):
            await alice.dismiss("Bob")
        await bob.sleep(1)
        await bob.dismiss(alice.player.guid)
        assert sim.server.fellows_of("Bob") == ["Bob"]


@simulated(world="empty")
async def test_a_trade_is_accepted_only_as_expected(sim):
    async with sim.connect("Alice") as alice, sim.connect("Bob") as bob:
        with pytest.raises(ActionTimedOut):
            await alice.wait_for(TradeOpened, timeout=1)
        await bob.open_trade((await meet(alice, bob))[0])
        await alice.say("One moment")
        assert (await alice.wait_for(TradeOpened, timeout=1)).partner_guid == bob.player.guid
        await bob.offer(mine(bob, "Apple"))
        await alice.wait_until(lambda: alice.character.trade.theirs, timeout=5)
        with pytest.raises(ActionRefused, match="offers 3 Apple"):
            await alice.accept_trade(expect={"Apple": 4})
        with pytest.raises(ActionRefused, match="never made that one"):
            await alice.accept_trade(expect=[mine(bob, "Arrow").guid])
        await alice.decline_trade()
        await alice.reset_trade()
        assert alice.character.trade.theirs == ()

        await bob.offer(await given(sim, bob, "Garnet"))
        await alice.wait_until(lambda: alice.character.trade.theirs, timeout=5)
        async with trio.open_nursery() as nursery:
            nursery.start_soon(bob.accept_trade)
            gained = await alice.accept_trade(expect={"garnet": 1})
        assert [item.name for item in gained] == ["Garnet"]


@pytest.mark.parametrize("account", [False, True])
@simulated(world="empty")
async def test_a_squelched_player_is_not_heard(sim, account):
    async with sim.connect("Alice") as alice, sim.connect("Bob") as bob:
        await meet(alice, bob)
        for _ in range(2):
            await alice.squelch("bob", account=account)
        assert alice.character.squelched == ("Bob",)
        await bob.say("Unheard")
        with pytest.raises(ActionRefused, match="squelched"):
            await bob.tell("Alice", "Psst")
        await alice.unsquelch("Bob", account=account)
        await bob.say("Heard")
        assert (await alice.wait_for(Chat, timeout=1)).text == "Heard"
        with pytest.raises(ActionRefused, match="not found"):
            await alice.squelch("Nobody")


@simulated(world="empty")
async def test_a_tell_draws_the_away_message_and_a_reply(sim):
    async with sim.connect("Alice") as alice, sim.connect("Bob") as bob:
        await alice.set_afk(message="At lunch")
        await bob.tell("Alice", "There?")
        await bob.wait_for(Notice, lambda line: "At lunch" in line.text, timeout=1)
        sim.server.tell("Alice", "Hear ye")
        await alice.sleep(1)
        await alice.type_line("/r Back now")
        assert (await bob.wait_for(Tell, timeout=1)).text == "Back now"


@simulated(world="empty", harsh=True)
async def test_a_permit_opens_one_corpse(sim):
    async with sim.connect("Alice") as alice, sim.connect("Bob") as bob:
        await bob.type_line("/consent off")
        with pytest.raises(ActionRefused, match="not accepting"):
            await alice.permit("Bob")
        await bob.type_line("/consent on")
        for undo in (lambda: alice.permit("Bob", False), lambda: bob.remove_consent("Alice")):
            await alice.permit("Bob")
            assert await bob.consents() == ["Alice"]
            await undo()
            assert await bob.consents() == []

        await alice.type_line("/permit add Bob")
        await alice.die()
        assert (alice.character.dead, alice.character.vitae) == (False, 0.95)
        assert await bob.loot(bob.nearest(kind="corpse"))
        assert await bob.consents() == []
