"""Creates a character, and walks it out of the sandbox's academy and up to the town's shop."""

import portalspace
from portalspace import CharacterDead, Client, Kind
from portalspace.sandbox import ACADEMY

# On another server, put here what @loc says beside the portal that leads out, and pass --dats.
WAY_OUT = ACADEMY["exit"]


async def bot(client: Client) -> None:
    began = client.now
    while client.player.position.indoors:
        try:
            route = await client.route_to(WAY_OUT)
            print(f"The way out is {route.length:.0f} m long, in {len(route.waypoints) - 1} legs")
            await client.go_to(WAY_OUT)  # round the walls, and through the doors
            await client.use(await client.wait_until(lambda: client.nearest(kind=Kind.PORTAL)))
        except CharacterDead:
            print("Killed on the way, and starting over")
            await client.wait_until(lambda: not client.character.dead)
    shop = await client.wait_until(lambda: client.nearest(kind=Kind.VENDOR), timeout=60)
    await client.go_to(shop)
    print(f"{client.player.name!r} is in town, by {shop.name!r}, after {client.now - began:.0f} s")


if __name__ == "__main__":
    portalspace.run_script(bot, world="academy", create="Wanderer")
