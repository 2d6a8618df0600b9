"""Planned walks in the academy, whose sandbox notes every step through a wall."""

import pytest
import trio

from portalspace import (
    ActionError,
    Blocked,
    CharacterDead,
    Fate,
    InvalidPosition,
    Kind,
    NoRoute,
    TargetGone,
    Vec3,
    Why,
)
from portalspace.net import messages as m
from portalspace.sandbox import ACADEMY, spot
from portalspace.sandbox.worlds import dats
from portalspace.sandbox.worlds.dungeon import doorways, place
from portalspace.testing import simulated
from portalspace.world.dat.building import box, chamber
from portalspace.world.geometry import NO_GEOMETRY
from tests.world.navigation.test_planner import dungeon, inside

in_the_academy = simulated(world="academy")


async def start_at(sim, bot, position):
    sim.server.teleport("Alice", position)
    await bot.wait_until(lambda: bot.distance_to(position) < 1.5)
    await bot.wait_until(lambda: not bot.snapshot.world.in_portal_space)
    await bot.sleep(0.5)


async def fails(kind, match, verb, *arguments):
    with pytest.raises(kind, match=match):
        await verb(*arguments)


@simulated(world="academy", loss=0.2)
async def test_it_goes_through_doors_and_down_a_floor_and_never_through_a_wall(sim):
    async with sim.connect() as bot:
        await bot.go_to(ACADEMY["exit"])
        assert bot.distance_to(ACADEMY["exit"]) <= 0.6
        assert bot.character.route is None
        await bot.use(bot.nearest("Portal to Town"))
        assert sim.server.position_of("Alice").distance_to(spot()) < 10
        assert not sim.server.trespasses("Alice")


@in_the_academy
async def test_a_route_is_planned_without_moving_and_is_shown_while_it_is_walked(sim):
    async with sim.connect() as bot, trio.open_nursery() as nursery:
        start, route = bot.player.position, await bot.route_to(ACADEMY["key"])
        assert route.length > start.distance_to(ACADEMY["key"]) + 20
        assert bot.player.position == start
        nursery.start_soon(fails, ActionError, "stopped", bot.go_to, ACADEMY["key"])
        assert await bot.wait_until(lambda: bot.character.route) == route
        await bot.wait_until(lambda: bot.character.route != route)
        assert bot.character.route.waypoints[0] == route.waypoints[1]
        await bot.stop()
        stood = bot.player.position
        await bot.sleep(3)
        assert bot.player.position.distance_to(stood) < 0.01
        assert bot.character.route is None


@in_the_academy
async def test_a_locked_door_is_named_and_then_opened_with_the_key_that_fits(sim):
    async with sim.connect() as bot:
        await start_at(sim, bot, ACADEMY["key"])
        sim.server.give("Alice", "Iron Key")
        with pytest.raises(Blocked, match=r"at 0x02F0.*Vault Door.*no key that fits") as caught:
            await bot.go_to(ACADEMY["vault"])
        assert caught.value.obstacle.is_locked
        await bot.go_to(ACADEMY["key"], within=2)
        await bot.pick_up(bot.nearest("Vault Key"))
        await bot.go_to(ACADEMY["vault"])
        assert bot.distance_to(ACADEMY["vault"]) <= 0.6
        assert bot.carried("Iron Key")
        assert not sim.server.trespasses("Alice")


@in_the_academy
async def test_where_no_way_leads_it_says_why_and_stays(sim):
    async with sim.connect() as bot:
        with pytest.raises(NoRoute, match=r"from 0x02F0.*only a portal") as caught:
            await bot.go_to(spot())
        assert (caught.value.reason, caught.value.fate) == (Why.OTHER_DUNGEON, Fate.NOT_SENT)
        await fails(NoRoute, "nowhere to stand", bot.go_to, place("s", -30, 30))
        await fails(TargetGone, "called 'Nobody'", bot.go_to, "Nobody")
        await fails(InvalidPosition, "off the map", bot.go_to, "500N, 3E")
        await fails(ValueError, "within", lambda: bot.go_to(spot(), within=-1))
        assert not sim.server.received("Alice", m.MoveToState)


@in_the_academy
async def test_it_goes_to_a_name_in_a_building_and_to_map_coordinates(sim):
    async with sim.connect() as bot:
        await start_at(sim, bot, spot())
        await bot.wait_until(lambda: bot.nearest("Innkeeper"))
        await bot.go_to(" innkeeper")
        assert bot.player.position.indoors
        assert bot.distance_to(bot.nearest("Innkeeper")) < 2
        coordinates = str(spot(-20, 100))
        await bot.go_to(coordinates)
        assert bot.distance_to(coordinates) <= 0.6
        assert not sim.server.trespasses("Alice")


@in_the_academy
async def test_a_walk_that_the_server_puts_back_is_planned_again_and_at_last_given_up(sim):
    async def put_back(times):
        for _ in range(times):
            await bot.sleep(2.5)
            sim.server.force_position("Alice", ACADEMY["start"])

    async with sim.connect() as bot:
        async with trio.open_nursery() as nursery:
            nursery.start_soon(put_back, 1)
            await bot.go_to(place("r", 2, 2))
        assert bot.distance_to(place("r", 2, 2)) <= 0.6
        await start_at(sim, bot, ACADEMY["start"])
        async with trio.open_nursery() as nursery:
            nursery.start_soon(put_back, 4)
            await fails(Blocked, "putting the character back", bot.go_to, ACADEMY["rats"])


@in_the_academy
async def test_a_teleport_a_death_or_a_newer_walk_ends_it(sim):
    async def die():
        sim.server.hurt("Alice", 999)

    async with sim.connect() as bot:
        for kind, text, interfere in (
            (ActionError, "teleported", lambda: start_at(sim, bot, place("t", 0, 2))),
            (ActionError, "replaced", lambda: bot.go_to(ACADEMY["start"])),
            (CharacterDead, "dead", die),
        ):
            async with trio.open_nursery() as nursery:
                nursery.start_soon(fails, kind, text, bot.go_to, ACADEMY["exit"])
                await bot.sleep(1.5)
                await interfere()
            assert bot.character.route is None


@in_the_academy
async def test_the_hands_are_free_while_it_walks(sim):
    async with sim.connect() as bot, trio.open_nursery() as nursery:
        apple = sim.server.give("Alice", "Apple")
        nursery.start_soon(bot.go_to, place("r", 2, 2))
        await bot.sleep(1)
        await bot.use(apple)
        assert bot.character.route is not None


@in_the_academy
async def test_it_goes_round_what_appears_on_the_way_and_never_into_a_portal(sim):
    async with sim.connect() as bot:
        await start_at(sim, bot, spot())
        async with trio.open_nursery() as nursery:
            nursery.start_soon(bot.go_to, spot(0, 28))
            await bot.sleep(1)
            sim.server.spawn("Portal to the Cliff", spot(0, 18))
            sim.server.spawn("Town Crier", spot(0, 24))
            began = bot.now
        assert bot.distance_to(spot(0, 28)) <= 0.6
        assert bot.now - began < 9


@in_the_academy
async def test_a_goal_that_moves_is_followed(sim):
    async with sim.connect() as bot:
        await start_at(sim, bot, spot())
        guard = sim.server.spawn("Town Crier", spot(0, 25))
        await bot.wait_until(lambda: guard in bot.entities)
        sim.server.walk(guard, spot(20, 45))
        await bot.go_to(guard)
        assert sim.server.position_of(guard).distance_to(bot.player.position) < 2.5


@in_the_academy
async def test_follow_keeps_up_round_corners_and_through_doors(sim):
    async with sim.connect() as bot, sim.connect("bob") as bob, trio.open_nursery() as nursery:
        await bot.wait_until(lambda: bot.nearest("Bob"))
        nursery.start_soon(bot.follow, bot.nearest("Bob"))
        await bob.go_to(place("c"), run=False)
        await bot.sleep(5)
        assert bot.distance_to(place("c")) < 4
        assert not sim.server.trespasses("Alice")
        nursery.cancel_scope.cancel()


@in_the_academy
async def test_the_other_verbs_reach_their_target_round_a_wall(sim):
    async with sim.connect() as bot:
        rat = sim.server.spawn("Rat", place("s", 6.5, -2.5).moved(Vec3(6.5, 0, 0)), name="Hidden")
        await start_at(sim, bot, place("s", 3, -3).moved(Vec3(8, 0, 0)))
        assert not bot.can_see(rat)
        assert bot.can_see(bot.nearest("Instructor"))
        assert bot.nearest(kind=Kind.MONSTER).guid == rat
        assert (await bot.kill(rat)).killed
        await start_at(sim, bot, place("s", 3, -3).moved(Vec3(8, 0, 0)))
        corpse = await bot.wait_until(lambda: bot.nearest(kind=Kind.CORPSE))
        await bot.loot(corpse)
        assert not sim.server.trespasses("Alice")


@simulated()
async def test_without_geometry_it_goes_straight(sim):
    async with sim.connect(geometry=NO_GEOMETRY) as bot:
        await bot.go_to(spot(0, 12), within=2)
        assert 1.9 < bot.distance_to(spot(0, 12)) <= 2


@in_the_academy
async def test_the_nearest_by_the_walk_is_not_the_one_behind_the_wall(sim):
    async with sim.connect() as bot:
        behind = sim.server.spawn("Rat", place("s", 13.5, -3), name="Prey")
        across = sim.server.spawn("Rat", place("s", 6.5, -3), name="Prey")
        await start_at(sim, bot, place("s", 10.5, -3))
        assert bot.nearest("Prey").guid == behind
        assert bot.nearest("Prey", reachable=True).guid == across
        assert bot.nearest("Prey", reachable=True, within=3.5) is None


@in_the_academy
async def test_an_archer_walks_only_until_its_line_is_clear(sim):
    async with sim.connect() as bot:
        await bot.equip(bot.carried("Training Bow")[0])
        await bot.equip(bot.carried("Arrow")[0])
        door = next(doorways("D"))
        await start_at(sim, bot, door.moved(Vec3(-7, 0, 0)))
        rat = sim.server.spawn("Rat", door.moved(Vec3(9, 0, 0)))
        await bot.wait_until(lambda: rat in bot.entities)
        assert not bot.can_see(rat)
        assert (await bot.attack(rat)).hits == 1
        assert bot.nearest("Door").is_open
        assert sim.server.position_of("Alice").distance_to(door) < 2


def room(furniture, size=(3, 20)):
    geometry = dungeon((chamber((0, 0, -12), (*size, 4)) + furniture, []))
    return simulated(world="empty", geometry=geometry, start=inside(1, 1))


@room(box((0, 0, -12), (3, 4, 0)) + box((0, 6.5, -12), (3, 20, 0)))
async def test_a_pit_is_jumped_unless_that_is_forbidden(sim):
    async with sim.connect() as bot:
        await fails(NoRoute, "no way", lambda: bot.go_to(inside(2, 19), jumps=False))
        await bot.go_to(inside(2, 19))
        assert bot.distance_to(inside(2, 19)) <= 0.6
        assert len(sim.server.received("Alice", m.Jump)) == 1


@room(box((0, 0, -12), (1.6, 20, 0)), size=(1.6, 20))
async def test_a_creature_that_fills_the_corridor_is_named(sim):
    async with sim.connect() as bot:
        keeper = sim.server.spawn("Shopkeeper", inside(0.8, 8))
        with pytest.raises(Blocked, match="blocked by Shopkeeper") as caught:
            await bot.go_to(inside(0.8, 18))
        assert caught.value.obstacle.guid == keeper


@room(box((0, 0, -12), (3, 20, 0)) + box((0, 10, 0), (3, 10.6, 1.0)))
async def test_a_vendor_is_reached_over_a_counter(sim):
    async with sim.connect() as bot:
        vendor = sim.server.spawn("Shopkeeper", inside(1.5, 11.3))
        await bot.wait_until(lambda: vendor in bot.entities)
        await bot.sleep(1)
        assert (await bot.browse(vendor)).wares


@pytest.mark.parametrize("error", [30, -30])
@simulated(world="empty")
async def test_a_goal_in_the_air_or_underground_means_the_ground(sim, error):
    async with sim.connect() as bot:
        await bot.go_to(spot(0, 30).moved(Vec3(0, 0, error)))
        assert bot.distance_to(spot(0, 30)) <= 0.6


DOORWAY = next(doorways("D"))


@simulated(world="empty", geometry=dats.geometry(), start=DOORWAY.moved(Vec3(-4, 0, 0)))
async def test_a_follower_opens_the_same_door_any_number_of_times(sim):
    sim.server.spawn("Door", DOORWAY)
    async with sim.connect() as bot, sim.connect("bob") as ghost, trio.open_nursery() as nursery:
        await bot.follow(bot.player)  # There is nowhere to follow oneself to.
        nursery.start_soon(bot.follow, await bot.wait_until(lambda: bot.nearest("Bob")))
        for side in (1, -1) * 4:
            await ghost.set_position(DOORWAY.moved(Vec3(6 * side, 0, 0)))
            await bot.sleep(40)
            assert DOORWAY.offset_to(bot.player.position).x * side > 1.5
        assert len(sim.server.received("Alice", m.UseItem)) == 8
        nursery.cancel_scope.cancel()
