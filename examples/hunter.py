"""Hunts rats around where it logs in, loots them and sells their tails, for as long as it runs."""

import portalspace
from portalspace import ActionError, Client, Entity, Position

PREY, TROPHY = "Rat", "Rat Tail"
RANGE = 30  # metres from the camp
SELL_AT = 20  # trophies


async def bot(client: Client) -> None:
    camp = client.player.position
    while True:
        await client.ready()  # waits out a reconnect
        try:
            await hunt(client, camp)
            await tidy_up(client)
        except ActionError as reason:  # the prey vanished, the link dropped, the bot died...
            print(f"Starting over: {reason!r}")
            await client.sleep(2)


async def hunt(client: Client, camp: Position) -> None:
    def near_camp(thing: Entity) -> bool:
        return camp.distance_to(thing.position) < RANGE

    await client.wait_until(lambda: client.character.health.fraction > 0.5)
    if not near_camp(client.player):
        await client.move_to(camp)
    prey = await client.wait_until(lambda: client.nearest(PREY, where=near_camp), timeout=120)
    old = {corpse.guid for corpse in client.find(kind="corpse")}
    await client.kill(prey)
    corpse = await client.wait_until(
        lambda: client.nearest(f"Corpse of {PREY}", where=lambda it: it.guid not in old), timeout=10
    )
    haul = await client.loot(corpse)
    print(f"Killed a {PREY}, and took {[item.name for item in haul]}")


async def tidy_up(client: Client) -> None:
    await client.stack()
    trophies, vendor = client.carried(TROPHY), client.nearest(kind="vendor")
    if vendor and sum(stack.stack_size for stack in trophies) >= SELL_AT:
        await client.set_combat_mode("peace")
        print(f"Sold the trophies for {await client.sell(vendor, *trophies)} pyreals")


async def visitor(guest: Client) -> None:
    """In the sandbox, a second player watches one hunt."""
    await guest.wait_until(lambda: guest.nearest(kind="corpse"), timeout=30)
    await guest.sleep(2)


if __name__ == "__main__":
    portalspace.run_script(bot, visitor=visitor)
