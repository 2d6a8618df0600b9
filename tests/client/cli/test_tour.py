import pytest

from portalspace.cli.demo import TourWatcher, take_tour
from portalspace.cli.tour import TOUR
from portalspace.testing import simulated


async def check_tour(sim):
    watcher, steps = TourWatcher(), []
    async with sim.connect(hosts=[watcher]) as bot:
        await take_tour(bot, steps, lambda line: None)
        carried = {item.guid for item in (*bot.inventory, *bot.equipment)}
        assert carried == {item.guid for item in sim.server.inventory_of("Alice")}
    assert steps == [step.__name__ for step in TOUR]
    assert watcher.entered_world
    assert len(watcher.seen) > 10
    assert len(watcher.teardown) == 7


@pytest.mark.parametrize("loss", [0, 0.2])
def test_the_tour_finishes(loss):
    simulated(seeds=2, loss=loss, world="academy", harsh=False)(check_tour)()
