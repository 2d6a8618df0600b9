"""A bot and its tests, which need no server and take no game time. Run with pytest, or as it is.

With --server, the bot plays there instead.
"""

import sys

import portalspace
from portalspace import ActionRefused, Client
from portalspace.sandbox import spot
from portalspace.testing import run_bot, simulated


async def bot(client: Client) -> None:
    """Picks up what lies nearby, and leaves what it cannot have."""
    await client.sleep(1)  # the surroundings are still arriving
    for item in client.find(kind="item", within=20):
        try:
            await client.pick_up(item)
        except (ActionRefused, portalspace.TargetGone) as reason:
            print(f"Left {item.name!r}: {reason!r}")
        else:
            print(f"Took {item.name!r}")


def test_it_copes_with_a_bad_link() -> None:
    run_bot(bot, seeds=3, loss=0.1, reordering=0.1, delay=0.05)


@simulated(world="empty")
async def test_an_anvil_does_not_keep_it_from_a_garnet(sim) -> None:
    sim.server.spawn("Anvil", at=spot(north=3))
    sim.server.spawn("Garnet", at=spot(north=12))
    async with sim.connect("alice") as alice:
        await bot(alice)
    carried = [item.name for item in sim.server.inventory_of("Alice")]
    assert "Garnet" in carried
    assert "Anvil" not in carried


if __name__ == "__main__":
    if sys.argv[1:]:
        portalspace.run_script(bot)
    else:
        test_it_copes_with_a_bad_link()
        test_an_anvil_does_not_keep_it_from_a_garnet()
        print("Both tests passed")
