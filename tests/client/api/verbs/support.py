"""Comparing a bot's picture with the sandbox's own."""

from portalspace.sandbox import spot


def belongings(bot):
    return {item.guid: (item.name, item.stack_size) for item in bot.carried()}


def assert_agrees(sim, bot):
    truth = sim.server.inventory_of(bot.player.guid)
    assert belongings(bot) == {item.guid: (item.name, item.amount) for item in truth}


def count(bot, name):
    return sum(item.stack_size for item in bot.carried(name))


def mine(bot, name):
    return bot.carried(name)[0]


async def spawn(sim, bot, template, east=2.0, north=0.0, **options):
    guid = sim.server.spawn(template, at=spot(east, north), **options)
    return await bot.wait_until(lambda: bot.entities.get(guid), timeout=5)


async def meet(one, other):
    """Each as the other sees it."""
    return (
        await other.wait_until(lambda: other.nearest(one.player.name), timeout=5),
        await one.wait_until(lambda: one.nearest(other.player.name), timeout=5),
    )


async def given(sim, bot, template, amount=1):
    guid = sim.server.give(bot.player.guid, template, amount)
    return await bot.wait_until(lambda: bot.entities.get(guid), timeout=30)
