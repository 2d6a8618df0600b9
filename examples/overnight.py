"""Buffs, patrols the academy, fights, loots by a profile, sells and recovers, all night long."""

import logging
from pathlib import Path

import portalspace
from portalspace import Client, kit

FILES = Path(__file__).parent / "academy"
ENTRANCE = "0x02F00100 [8 0 0]"  # Places are written as the game's /loc shows them.
SHOP = kit.Shop("Shopkeeper", at="0x7F7F001D [91 106 20]")
ARCHMAGE = kit.Shop("Archmage", at="0x7F7F0025 [105 117 20]")


async def bot(client: Client) -> None:
    await client.load_atlas(FILES / "atlas.json")  # the portals between the dungeon and the shop
    tactics = kit.Tactics(power=0.7)
    looting = kit.Looting(kit.LootProfile.load(FILES / "loot.utl"), keep=["Vault Key"])
    arbiter = kit.Arbiter(  # Each part interrupts those below it.
        kit.Healing(below=0.6, spells=["Heal Self I"]),
        kit.Defending(tactics),
        kit.Pausing(seconds=120),
        kit.Resting("stamina", below=0.1),
        kit.Buffing(["Strength Self I", "Armor Self I"]),  # or the strongest that it knows
        kit.Recovering(deaths=3, within=1800),
        looting,
        kit.Stacking(looting),
        kit.Salvaging(looting),
        kit.Selling(SHOP, looting, slots=12),
        kit.Restocking(SHOP, {"Healing Kit": 2}),
        kit.Restocking(ARCHMAGE, {"Lead Scarab": 20, "Prismatic Taper": 40}),
        kit.Hunting(tactics, prey=["Rat", "Drudge Skulker"], within=12),
        kit.Recharging(),
        kit.Patrolling(kit.NavRoute.load(FILES / "patrol.nav"), start=ENTRANCE),
    )
    await arbiter.run(client)


if __name__ == "__main__":
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(message)s")
    portalspace.run_script(bot, world="academy")
