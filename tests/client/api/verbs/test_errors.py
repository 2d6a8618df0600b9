"""Every error says what became of the request, and what had been achieved."""

import pytest
import trio

from portalspace import (
    ActionCrashed,
    ActionRefused,
    ActionTimedOut,
    CharacterDead,
    Fate,
    ItemReceived,
    MissingComponents,
    NotEnoughMana,
    NotInWorld,
    OutOfRange,
    PartlyDone,
    Reaction,
    Say,
    SkillCheckFailed,
    SpellFizzled,
    TooBusy,
    TooHeavy,
)
from portalspace.net import messages as m
from portalspace.net.names import ErrorCode
from portalspace.testing import simulated
from tests.client.api.verbs.racing import (
    FLAME_BOLT,
    STRENGTH_SELF,
    failed,
    grant,
    held,
    outcome,
    own,
    place,
    ready_to_cast,
    stall,
    together,
    visit_shop,
)

in_an_empty_world = simulated(world="empty", delay=0.1)


@in_an_empty_world
async def test_a_line_that_times_out_says_whether_it_may_have_been_heard(sim):
    async with sim.connect() as alice:
        _, first, second = await together(
            stall(sim, 5), alice.say("one", timeout=2), alice.say("two", timeout=2)
        )
        assert (type(first), first.fate) == (ActionTimedOut, Fate.UNKNOWN)
        assert (type(second), second.fate) == (ActionTimedOut, Fate.NOT_SENT)
        assert ("unknown" in str(first), "never sent" in str(second)) == (True, True)
        await trio.sleep(5)
        assert [line.text for line in sim.server.received("Alice", m.Talk)] == ["one"]


@in_an_empty_world
async def test_a_refusal_says_who_refused(sim):
    async with sim.connect() as alice:
        assert (await outcome(alice.tell("Nobody", "hi"))).fate is Fate.REFUSED
        assert (await outcome(alice.remove_friend("Nobody"))).fate is Fate.NOT_SENT
        assert (await outcome(alice.use(0x8000_9999))).fate is Fate.NOT_SENT
        # The stance was asked for and refused, but the spell was not.
        assert (await outcome(alice.cast(STRENGTH_SELF))).fate is Fate.NOT_SENT


@in_an_empty_world
async def test_a_server_that_falls_silent_is_a_lost_connection_and_no_timeout(sim):
    async with sim.connect() as alice:
        sim.server.restart()
        said = await outcome(alice.say("anyone?"))
        assert (type(said), said.fate) == (NotInWorld, Fate.UNKNOWN)
        await alice.ready()
        await alice.say("back")


@in_an_empty_world
async def test_an_unanswered_action_holds_up_the_next_for_twenty_seconds(sim):
    async with sim.connect() as alice:
        apples, start = own(alice, "Apple"), alice.now
        sim.server.fail_next_action("Alice", "silence")
        first, second = await together(alice.use(apples), alice.use(apples))
        assert (type(first), first.fate, failed(second)) == (ActionTimedOut, Fate.UNKNOWN, False)
        assert alice.now - start < 23


@in_an_empty_world
async def test_a_bug_in_an_argument_fails_its_action_alone(sim):
    class Faulty(str):
        def strip(self, *_):
            raise ZeroDivisionError

    async with sim.connect() as alice:
        with pytest.raises(ActionCrashed):
            await alice.say(Faulty("hello"))
        await alice.say("still here")


@in_an_empty_world
async def test_a_bug_in_an_action_fails_that_action_alone(sim, caplog):
    class Faulty(Say):
        def run(self, me):
            yield from super().run(me)
            raise ZeroDivisionError

    async with sim.connect() as alice:
        faulty = alice._perform(Faulty("hello"), None)
        crashed, said = await together(faulty, alice.say("still here"))
        assert (type(crashed), crashed.fate, said) == (ActionCrashed, Fate.UNKNOWN, None)
        assert "ZeroDivisionError" in caplog.text


@in_an_empty_world
async def test_a_sale_that_goes_through_in_part_says_what_was_sold(sim):
    async with sim.connect() as alice:
        shop = await visit_shop(sim, alice)
        items = [await grant(sim, alice, name) for name in ("Garnet", "Town Token")]
        with pytest.raises(PartlyDone, match="sold for 60 pyreals") as raised:
            await alice.sell(shop, *items)
        sale = raised.value.partial
        assert [item.guid for item in sale.sold + sale.unsold] == items
        assert (sale.pyreals, len(sale.sold), held(sim, "Pyreal")) == (60, 1, 560)


@in_an_empty_world
async def test_a_loot_that_is_refused_half_way_says_what_was_taken(sim):
    async def refuse_the_next(stream):
        await anext(stream)
        sim.server.fail_next_action("Alice", "error", error=ErrorCode.SKILL_TOO_LOW)

    async with sim.connect() as alice:
        chest = await place(sim, alice, "Chest", north=1.5)
        error, _ = await together(alice.loot(chest), refuse_the_next(alice.events(ItemReceived)))
        assert type(error) is PartlyDone
        assert len(error.partial) == 4 - len(sim.server.contents_of(chest)) > 0


@in_an_empty_world
async def test_a_purchase_is_true_to_the_stock_that_others_change(sim):
    async with sim.connect() as alice, sim.connect("bob") as bob:
        shop = await visit_shop(sim, alice)
        await bob.sell(shop, await grant(sim, bob, "Garnet"))
        with pytest.raises(PartlyDone, match="only 1 of 2") as raised:
            await alice.buy(shop, "Garnet", 2)
        assert [item.name for item in raised.value.partial] == ["Garnet"]
        with pytest.raises(ActionRefused, match="no longer has Garnet"):
            await bob.buy(shop, "Garnet")


@in_an_empty_world
async def test_a_worn_item_is_not_sold(sim):
    async with sim.connect() as alice:
        shop = await visit_shop(sim, alice)
        await grant(sim, alice, "Training Sword")
        with pytest.raises(ActionRefused, match="Unequip it"):
            await alice.sell(shop, *alice.carried("Training Sword"))
        assert held(sim, "Training Sword") == 2


@in_an_empty_world
async def test_a_gift_tells_how_many_were_taken_and_what_came_of_it(sim):
    async with sim.connect() as alice:
        collector = await place(sim, alice, "Collector", north=2)
        tails = await grant(sim, alice, "Rat Tail", 10)
        with pytest.raises(PartlyDone, match="only 1 of 5") as raised:
            await alice.give(tails, collector, 5)
        assert (raised.value.partial.taken, held(sim, "Rat Tail")) == (1, 9)
        paid = await alice.give(tails, collector, 1)
        assert (paid.taken, [item.name for item in paid.received]) == (1, ["Pyreal"])
        examined = await alice.give(await grant(sim, alice, "Garnet"), collector)
        assert examined == Reaction(said=("A fine stone. Keep it safe.",))
        assert len((await alice.use(collector, timeout=1.5)).said) == 1


@pytest.mark.parametrize(
    ("tool", "words"), [("Healing Kit", "fail to heal"), ("Lockpick", "failed to pick")]
)
@in_an_empty_world
async def test_a_failed_skill_check_is_refused(sim, tool, words):
    async with sim.connect() as alice:
        box = await place(sim, alice, "Strongbox", north=1)
        sim.server.hurt("Alice", 10)
        sim.server.fail_next_check("Alice")
        with pytest.raises(SkillCheckFailed, match=words):
            await alice.use_on(
                await grant(sim, alice, tool), box if tool == "Lockpick" else alice.player
            )


@in_an_empty_world
async def test_an_async_condition_is_refused_before_anything_is_done(sim):
    async def always(*_):
        return True

    async with sim.connect() as alice:
        chest = await place(sim, alice, "Chest", north=1.5)
        for test in always, lambda *item: always(*item):
            for search in alice.find, alice.carried:
                with pytest.raises(TypeError, match="plain function"):
                    search(where=test)
            for action in alice.loot(chest, test), alice.kill(chest, until=test):
                with pytest.raises(TypeError, match="plain function"):
                    await action
        assert len(sim.server.contents_of(chest)) == 4


@in_an_empty_world
async def test_the_commonest_refusals_have_types_and_codes_to_branch_on(sim):
    async with sim.connect() as alice:
        await ready_to_cast(alice)
        for kind, code in (
            (SpellFizzled, ErrorCode.YOUR_SPELL_FIZZLED),
            (MissingComponents, ErrorCode.YOU_DONT_HAVE_ALL_THE_COMPONENTS),
            (NotEnoughMana, ErrorCode.YOU_DONT_HAVE_ENOUGH_MANA_TO_CAST),
            (TooBusy, ErrorCode.YOURE_TOO_BUSY),
            (ActionRefused, ErrorCode.SKILL_TOO_LOW),
        ):
            sim.server.fail_next_action("Alice", "error", error=int(code))
            error = await outcome(alice.cast(STRENGTH_SELF))
            assert (type(error), error.code is code, error.fate) == (kind, True, Fate.REFUSED)
        cow = await place(sim, alice, "Cow", north=90)
        assert type(await outcome(alice.cast(FLAME_BOLT, cow))) is OutOfRange
        anvil = await place(sim, alice, "Anvil", north=1)
        assert type(await outcome(alice.pick_up(anvil))) is TooHeavy
        sim.server.hurt("Alice", 1000)
        await alice.wait_until(lambda: alice.character.dead)
        for action in alice.cast(STRENGTH_SELF), alice.jump():
            assert type(await outcome(action)) is CharacterDead
