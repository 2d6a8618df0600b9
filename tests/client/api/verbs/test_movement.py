import pytest
import trio

from portalspace import ActionError, ActionRefused, Arrived, TargetGone
from portalspace.sandbox import spot
from portalspace.testing import simulated
from portalspace.world.geometry import NO_GEOMETRY
from portalspace.world.vectors import Vec3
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
async def test_without_terrain_what_stands_on_a_hill_is_within_reach(sim):
    async with sim.connect(geometry=NO_GEOMETRY) as bot:
        await bot.move_to(spot(north=150))
        chest = await spawn(sim, bot, "Chest", north=152)
        assert chest.position.origin.z - spot().origin.z > 10
        assert await bot.open(chest)


@simulated(world="empty")
async def test_without_terrain_arrows_shot_up_a_hill_do_not_hit_the_ground(sim):
    async with sim.connect(geometry=NO_GEOMETRY) as bot:
        await bot.equip(bot.carried("Training Bow")[0])
        await bot.equip(bot.carried("Arrow")[0])
        await bot.move_to(spot(north=150))
        rat = await spawn(sim, bot, "Rat", north=160)
        assert bot.distance_to(rat.position.moved(Vec3(0, 0, 50))) < 12
        assert rat.guid in [each.guid for each in bot.find(within=12)]
        await bot.kill(rat, timeout=60)
        assert bot.nearest("Rat") is None


@simulated(world="empty")
async def test_without_terrain_a_jump_far_downhill_is_refused_and_costs_no_health(sim):
    async with sim.connect(geometry=NO_GEOMETRY) as bot:
        sim.server.teleport("Alice", spot(north=150))
        await bot.wait_for(Arrived, lambda event: event.entity.position.distance_to(spot()) > 100)
        await bot.jump(0.5)
        await bot.move_to(spot())
        with pytest.raises(ActionRefused, match="dats="):
            await bot.jump(0.5)
        await spawn(sim, bot, "Well", north=3)
        await bot.jump(0.5)
        await bot.sleep(3)
        assert bot.character.health.current == bot.character.health.maximum


@simulated(world="empty", delay=0.1)
async def test_a_walk_outlives_the_use_that_was_cancelled_before_it(sim):
    async with sim.connect("alice") as alice, sim.connect("bob") as bob:
        chest = await spawn(sim, alice, "Chest", north=3.8)
        await alice.turn_to(90)
        with trio.move_on_after(0.05):
            await alice.use(chest)
        await alice.move_to(spot(20, 0))
        await trio.sleep(15)
        truth = sim.server.position_of("Alice")
        assert truth.distance_to(spot(20, 0)) < 1.5
        assert bob.entities[alice.player.guid].position.distance_to(truth) < 2


@simulated()
async def test_indoors_a_goal_far_below_is_not_reported_as_reached(sim):
    async with sim.connect() as bot:
        await bot.command("telepoi dungeon")
        await bot.wait_for(Arrived, lambda event: event.entity.position.indoors)
        await bot.move_to(bot.player.position.moved(Vec3(1.5, 0, 0)))
        with pytest.raises(ActionError, match="another level"):
            await bot.move_to(bot.player.position.moved(Vec3(2, 0, -12)))


@simulated(world="empty")
async def test_a_dead_character_does_not_walk_until_it_is_back(sim):
    async with sim.connect() as bot:
        sim.server.hurt("Alice", 100_000)
        await bot.wait_until(lambda: bot.character.dead)
        await bot.sleep(0.3)
        with pytest.raises(ActionRefused, match="dead"):
            await bot.move_to(spot(north=40))
        await bot.wait_until(lambda: not bot.character.dead)
        await bot.move_to(spot(north=5))


@simulated(world="empty")
async def test_a_wrong_argument_fails_at_the_call(sim):
    async with sim.connect() as bot:
        with pytest.raises(TypeError, match="whole number"):
            await bot.hold_keys(forward=1.0)
        with pytest.raises(ValueError, match="choose from afk, akimbo"):
            await bot.gesture("juggle")
        await bot.move_to(spot(north=2))


@simulated(world="empty")
async def test_a_jump_goes_higher_the_longer_it_is_charged(sim):
    async with sim.connect() as bot:
        flights = []
        for seconds in (0.3, 1.0):
            await bot.charge_jump()
            await bot.sleep(seconds)
            start = trio.current_time()
            await bot.jump()
            flights.append(trio.current_time() - start)
        assert flights[0] < flights[1] - 0.2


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
