import pytest

from portalspace.cli.demo import Tally, take_tour
from portalspace.cli.tour import TOUR
from portalspace.testing import simulated


async def check_tour(sim):
    tally, steps = Tally(), []
    async with sim.connect(hosts=[tally]) as bot:
        await take_tour(bot, steps, lambda line: None)
        carried = {item.guid for item in (*bot.inventory, *bot.equipment)}
        assert carried == {item.guid for item in sim.server.inventory_of("Alice")}
    assert steps == [step.__name__ for step in TOUR]
    assert tally.entered_world
    assert len(tally.seen) > 10
    assert len(tally.teardown) == 7


@pytest.mark.parametrize("loss", [0, 0.2])
def test_the_tour_finishes(loss):
    simulated(seeds=3, loss=loss)(check_tour)()
