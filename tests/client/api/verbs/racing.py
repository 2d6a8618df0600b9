"""Running actions side by side, and asking the sandbox what really happened."""

import trio

import portalspace
from portalspace.sandbox import spot

STRENGTH_SELF, FLAME_BOLT = 2, 27


async def outcome(action):
    """What an action returned, or the ActionError that it raised."""
    try:
        return await action
    except portalspace.ActionError as error:
        return error


def failed(result):
    return isinstance(result, portalspace.ActionError)


async def together(*actions, gap=0.01):
    """Starts the actions in order, `gap` seconds apart, and gives their outcomes."""
    results = [None] * len(actions)

    async def run(index, action):
        await trio.sleep(index * gap)
        results[index] = await outcome(action)

    async with trio.open_nursery() as nursery:
        for index, action in enumerate(actions):
            nursery.start_soon(run, index, action)
    return results


async def on_server(condition):
    """Returns as soon as it holds on the server, while the news is still on its way."""
    with trio.fail_after(60):
        while not condition():  # noqa: ASYNC110
            await trio.sleep(0.01)


async def stall(sim, seconds, *, inbound=False, outbound=True):
    if seconds:
        sim.server.blackout(inbound=inbound, outbound=outbound)
        await trio.sleep(seconds)
        sim.server.blackout(inbound=False, outbound=False)


async def place(sim, bot, template, east=0.0, north=0.0, **details):
    """Spawns a thing, and gives its GUID once the bot sees it."""
    guid = sim.server.spawn(template, at=spot(east, north), **details)
    await bot.wait_until(lambda: guid in bot.entities, timeout=60)
    return guid


async def grant(sim, bot, template, amount=1):
    guid = sim.server.give(bot.player.name, template, amount)
    await bot.wait_until(lambda: guid in bot.entities, timeout=60)
    return guid


async def meet(bot, other):
    guid = other.player.guid
    await bot.wait_until(lambda: guid in bot.entities, timeout=60)
    return guid


async def visit_shop(sim, bot):
    shop = await place(sim, bot, "Shopkeeper", north=2)
    await bot.browse(shop)
    await trio.sleep(2)
    return shop


async def ready_to_cast(bot):
    await bot.equip(own(bot, "Training Wand"))
    await bot.set_combat_mode("magic")


def own(bot, name):
    return bot.carried(name)[0].guid


def held(sim, name, who="Alice"):
    """How many of them the server says that the character holds."""
    return sum(item.amount for item in sim.server.inventory_of(who) if item.name == name)


def holder(sim, guid, who="Alice"):
    """The pack that the server has the item in, or None."""
    return next((i.container for i in sim.server.inventory_of(who) if i.guid == guid), None)


def is_enchanted(bot, spell):
    return any(each.spell == spell for each in bot.character.enchantments)
