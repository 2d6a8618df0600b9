import pytest

from portalspace import ActionRefused
from portalspace.testing import simulated
from tests.client.api.verbs.support import given, meet, mine, spawn


def texts(book):
    return [page.text for page in book.pages]


@simulated(seeds=2, world="empty", loss=0.05)
async def test_pages_are_read_written_and_torn_out(sim):
    async with sim.connect() as bot:
        lying = await spawn(sim, bot, "Journal", east=8)
        (first,) = texts(await bot.read_book(lying))
        book = await bot.pick_up(lying)
        assert await bot.write_page(book, "Day one") == 1
        await bot.write_page(book, "Day two", page=1)
        assert texts(await bot.read_book(book)) == [first, "Day two"]
        with pytest.raises(ActionRefused, match="another author's"):
            await bot.write_page(book, "Mine now", page=0)
        with pytest.raises(ActionRefused, match="no page 0"):
            await bot.delete_page(book, 0)
        with pytest.raises(ActionRefused, match="holds 1000"):
            await bot.write_page(book, "x" * 1001)
        with pytest.raises(ValueError, match="ASCII"):
            await bot.write_page(book, "café")
        await bot.delete_page(book, 1)
        assert texts(await bot.read_book(book)) == [first]
        with pytest.raises(ActionRefused, match="no book"):
            await bot.read_book(mine(bot, "Apple"))


@simulated(world="empty")
async def test_only_its_scribe_changes_an_inscription(sim):
    async with sim.connect("Alice") as alice, sim.connect("Bob") as bob:
        mace = await given(sim, alice, "Iron Mace")
        await alice.inscribe(mace, "A draft")
        await alice.inscribe(mace, "")
        await alice.inscribe(mace, "For Bob")
        await alice.give(mace, (await meet(alice, bob))[1])
        await bob.wait_until(lambda: bob.carried("Iron Mace"), timeout=5)
        with pytest.raises(ActionRefused, match="Only Alice"):
            await bob.inscribe(mace.guid, "From Bob")
        assert bob.property_of(mace.guid, "inscription") == "For Bob"
        with pytest.raises(ActionRefused, match="cannot be inscribed"):
            await bob.inscribe(mine(bob, "Apple"), "Mine")
