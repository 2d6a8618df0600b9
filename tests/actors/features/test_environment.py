import pytest

from portalspace import Environment
from portalspace.net import messages as m
from portalspace.testing import simulated


@pytest.mark.parametrize(
    ("server_time", "hour", "is_day"),
    [
        (0, "Morntide-and-Half", True),
        (211, "Midsong", True),
        (211 + 7620 / 4, "Evensong", False),
        (211 + 7620 * 100.5, "Darktide", False),
        (211 + 7620 * 0.75, "Dawnsong", True),
        (None, None, None),
    ],
)
def test_the_hour_follows_from_the_servers_clock(server_time, hour, is_day):
    environment = Environment.at(server_time, "clear")
    assert (environment.hour, environment.is_day) == (hour, is_day)


@simulated(world="empty")
async def test_fog_lasts_until_it_is_cleared_and_time_goes_on(sim):
    async with sim.connect() as bot:
        before = bot.environment
        for change, fog in (1, "red fog"), (0x65, "red fog"), (0, "clear"):
            sim.server.send("Alice", m.AdminEnvirons(change))
            await bot.sleep(25.4)
            assert bot.environment.fog == fog
        assert (bot.environment.time_of_day - before.time_of_day) % 1 == pytest.approx(
            0.01, abs=1e-4
        )
