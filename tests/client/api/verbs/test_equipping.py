"""What clashes with an item is packed away, and put back if the item does not go on."""

import pytest
import trio

from portalspace import ActionRefused
from portalspace.net import messages as m
from portalspace.testing import simulated
from tests.client.api.verbs.racing import grant, own


def worn(bot):
    return {item.name for item in bot.equipment}


async def wear(sim, bot, *names):
    for name in names:
        await bot.equip(await grant(sim, bot, name))


@pytest.mark.parametrize(
    ("names", "left"),
    [
        (("Kite Shield",), {"Training Sword", "Kite Shield"}),
        *(
            (("Kite Shield", big), {big})
            for big in ("Training Bow", "Training Wand", "Great Sword")
        ),
        *(
            ((big, "Kite Shield"), {"Kite Shield"})
            for big in ("Crossbow", "Training Wand", "Great Sword")
        ),
        (("Training Bow", "Arrow", "Crossbow"), {"Crossbow"}),
        (("Training Bow", "Arrow", "Quarrel"), {"Quarrel"}),
        (("Quarrel", "Crossbow"), {"Quarrel", "Crossbow"}),
    ],
)
@simulated(world="empty")
async def test_what_clashes_is_packed_away(sim, names, left):
    async with sim.connect() as bot:
        await wear(sim, bot, *names)
        assert worn(bot) == left


@simulated(world="empty", delay=0.1)
async def test_a_refused_weapon_leaves_the_old_one_in_hand(sim):
    async with sim.connect() as bot:
        with pytest.raises(ActionRefused, match="level"):
            await wear(sim, bot, "Heirloom Sword")
        assert worn(bot) == {"Training Sword"}


@simulated(world="empty", delay=0.1)
async def test_a_cancelled_change_leaves_the_old_weapon_in_hand(sim):
    async with sim.connect() as bot:
        with trio.move_on_after(0.1):
            await bot.equip(own(bot, "Training Wand"))
        await trio.sleep(2)
        assert worn(bot) == {"Training Sword"}
        assert len(sim.server.received("Alice", m.PutItemInContainer)) == 1
