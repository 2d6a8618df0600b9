"""Makes a soldier, who leaves the academy, hunts to level 3, salvages, and recalls home."""

import portalspace
from portalspace import ActionError, Client, Entity, NewCharacter
from portalspace.sandbox import ACADEMY

BUILD = NewCharacter("Tamsin", heritage="aluvian", sex="female", template="soldier")
FAVOURITES = ("heavy weapons", "melee defense", "health", "strength", "coordination")
GOAL = 3  # the level


async def bot(client: Client) -> None:
    await client.equip(client.carried("Training Sword")[0])

    # The drudges on the way out are the ones that carry something worth salvaging.
    await client.go_to(ACADEMY["drudges"])
    await hunt(client, "Drudge Skulker", until_level=GOAL - 1)
    await client.go_to(ACADEMY["exit"])
    await client.use(await seen(client, "Portal to Town"))
    await client.use(await seen(client, "Life Stone"))
    print("Left the academy, and made the town's life stone home")

    await hunt(client, "Cow", until_level=GOAL)
    await client.set_combat_mode("peace")
    await client.buy(await seen(client, "Tinker"), "Ust")
    junk = [item for item in client.inventory if item.description.workmanship]
    bags = await client.salvage(*junk)
    print(f"Salvaged {[item.name for item in junk]} into {[bag.name for bag in bags]}")

    await client.recall()
    print(f"Home at level {client.character.level}")


async def seen(client: Client, name: str) -> Entity:
    return await client.wait_until(lambda: client.nearest(name), timeout=60)


async def hunt(client: Client, prey: str, until_level: int) -> None:
    while client.character.level < until_level:
        await client.ready()  # waits out a reconnect
        try:
            await kill_and_loot(client, prey)
            await spend_experience(client)
        except ActionError as reason:
            print(f"Trying again: {reason}")
            await client.sleep(2)


async def kill_and_loot(client: Client, prey: str) -> None:
    old = {corpse.guid for corpse in client.find(kind="corpse")}
    await client.kill(await seen(client, prey))
    corpse = await client.wait_until(
        lambda: client.nearest(kind="corpse", where=lambda it: it.guid not in old), timeout=10
    )
    await client.loot(corpse)
    await client.stack()


async def spend_experience(client: Client) -> None:
    """Buys the cheapest next rank, for as long as it can afford one."""
    while True:
        me = client.character
        cost, name = min((me.cost_of(name) or float("inf"), name) for name in FAVOURITES)
        if cost > me.unspent_experience:
            return
        await client.improve(name)
        print(f"Raised {name} for {cost} experience")


if __name__ == "__main__":
    portalspace.run_script(bot, world="academy", create=BUILD)
