import pytest

from portalspace import Arrived, TargetGone
from portalspace.sandbox import spot
from portalspace.testing import simulated
from portalspace.world.geometry import NO_GEOMETRY
from tests.client.api.verbs.support import spawn


@simulated(world="empty")
async def test_set_position_turns_the_player_too(sim):
    async with sim.connect() as bot:
        await bot.set_position(spot(east=3, heading=120))
        await bot.sleep(2)
        assert bot.player.position.heading == pytest.approx(120, abs=0.01)
        assert sim.server.position_of("Alice").heading == pytest.approx(120, abs=0.01)
        await bot.turn_to(270 + 180)
        assert bot.player.position.heading == pytest.approx(90, abs=0.01)


@simulated(world="empty")
async def test_without_terrain_what_stands_on_a_hill_is_still_within_reach(sim):
    async with sim.connect(geometry=NO_GEOMETRY) as bot:
        await bot.move_to(spot(north=150))
        chest = await spawn(sim, bot, "Chest", north=152)
        assert chest.position.origin.z - bot.player.position.origin.z > 10
        assert await bot.open(chest)


@simulated(world="empty")
async def test_what_a_teleport_leaves_behind_is_still_known_but_not_found(sim):
    async with sim.connect() as bot:
        chest = await spawn(sim, bot, "Chest")
        sim.server.teleport("Alice", spot(north=600))
        await bot.wait_for(Arrived, lambda event: event.entity.position.distance_to(spot()) > 500)
        assert (chest.guid in bot.entities, bot.find()) == (True, [])


@simulated(world="empty")
async def test_an_entity_from_before_a_reconnect_is_explained(sim):
    async with sim.connect() as bot:
        chest = await spawn(sim, bot, "Chest")
        await bot.reconnect()
        await bot.wait_until(lambda: bot.nearest("Chest"))
        with pytest.raises(TargetGone, match=r"earlier sighting .* pass its GUID"):
            await bot.move_to(chest)
        await bot.move_to(chest.guid)
