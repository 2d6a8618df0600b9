"""The demo's tour of the academy and the town. It uses only the public API and the wire."""

from collections.abc import Awaitable, Callable

import trio

from portalspace import Arrived, Client, Entity, Kind, Placed
from portalspace.sandbox import ACADEMY
from portalspace.world.vectors import Vec3

# Far above what a step needs, since a lossy link recovers slowly.
TIMEOUT = 60.0


async def dungeon(bot: Client) -> str:
    route = await bot.route_to(ACADEMY["exit"], timeout=TIMEOUT)
    await bot.go_to(ACADEMY["exit"], timeout=2 * TIMEOUT)
    await bot.use(await _sight(bot, "Portal to Town"), timeout=TIMEOUT)
    return f"found its way through {route.length:.0f} m of rooms and doors to the Portal to Town"


async def say(bot: Client) -> str:
    await bot.say("Hello, Dereth!", timeout=TIMEOUT)
    return "heard its own greeting come back"


async def move_to(bot: Client) -> str:
    assert bot.player.position is not None
    await bot.move_to(bot.player.position.moved(Vec3(0.0, 3.0)), timeout=TIMEOUT)
    return f"ran to {bot.player.position}"


async def jump(bot: Client) -> str:
    await bot.jump(0.5, timeout=TIMEOUT)
    return "jumped, and landed"


async def follow(bot: Client) -> str:
    crier = await _sight(bot, "Town Crier")
    async with trio.open_nursery() as nursery:
        nursery.start_soon(bot.follow, crier)
        await bot.wait_until(lambda: bot.distance_to(crier.guid) < 3.5, timeout=TIMEOUT)
        nursery.cancel_scope.cancel()
    return f"caught up with the {crier.name}"


async def fight(bot: Client) -> str:
    rat = await _sight(bot, "Rat")
    result = await bot.kill(rat, timeout=TIMEOUT)
    return f"killed a {rat.name} with {result.damage} damage"


async def loot(bot: Client) -> str:
    corpse = await bot.wait_until(lambda: bot.nearest(kind=Kind.CORPSE), timeout=TIMEOUT)
    items = await bot.loot(corpse, timeout=TIMEOUT)
    return f"took {', '.join(item.name for item in items) or 'nothing'} from the {corpse.name}"


async def teleport(bot: Client) -> str:
    await bot.command("@telepoi lake", timeout=TIMEOUT)
    await bot.wait_for(Arrived, timeout=TIMEOUT)
    there = bot.player.position
    await bot.command("@telepoi town", timeout=TIMEOUT)
    await bot.wait_for(Arrived, timeout=TIMEOUT)
    return f"went through portal space to the lake at {there}, and back"


async def reincarnation(bot: Client) -> str:
    old = bot.player
    await bot.command("@reincarnate", timeout=TIMEOUT)
    placed = await bot.wait_for(Placed, lambda e: e.entity.guid == old.guid, timeout=TIMEOUT)
    new = placed.entity
    return f"was reborn under the same GUID: incarnation {old.incarnation} to {new.incarnation}"


async def reconnect(bot: Client) -> str:
    old = bot.snapshot.session.authority["generation"]
    await bot.reconnect()
    return f"logged off and on: generation {old} to {bot.snapshot.session.authority['generation']}"


async def _sight(bot: Client, name: str) -> Entity:
    return await bot.wait_until(lambda: bot.nearest(name), timeout=TIMEOUT)


TOUR: tuple[Callable[[Client], Awaitable[str]], ...] = (
    dungeon,
    say,
    move_to,
    jump,
    follow,
    fight,
    loot,
    teleport,
    reincarnation,
    reconnect,
)
