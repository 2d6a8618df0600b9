"""Learning portals and recalls, and going by them."""

import json

import pytest

from portalspace import (
    ActionRefused,
    Atlas,
    Collided,
    ConfigError,
    NoRoute,
    PortalLink,
    RecallLink,
    Travelled,
)
from portalspace.net import messages as m
from portalspace.net.names import ChatType, ErrorCode
from portalspace.sandbox import ACADEMY, spot
from portalspace.sandbox.worlds.dungeon import place
from portalspace.testing import simulated
from portalspace.world.geometry import NO_GEOMETRY
from tests import checkout

CLIFF = "Portal to the Cliff"


def names(route):
    return [str(each.link) for each in route.waypoints if each.link]


@simulated(world="academy")
async def test_what_one_character_learns_takes_another_across_the_worlds(sim, tmp_path):
    async with sim.connect() as bot, sim.connect("bob") as bob:
        await bot.go_to(ACADEMY["exit"])
        await bot.use(bot.nearest("Portal to Town"))
        assert (await bot.wait_for(Travelled)).link.name == "Portal to Town"
        await bot.go_to(spot(15, -15))
        await bot.use(bot.nearest("Portal to the Academy"))
        await bot.reconnect()
        await bot.save_atlas(tmp_path / "atlas.json")
        await bob.load_atlas(tmp_path / "atlas.json")
        assert len(bob.character.atlas.portals) == 2
        assert names(await bob.route_to(spot(0, 20))) == ["Portal to Town"]
        await bob.go_to(spot(0, 20))
        assert bob.distance_to(spot(0, 20)) <= 0.6
        await bob.go_to(place("t", 0, 2))
        assert bob.distance_to(place("t", 0, 2)) <= 0.6
        assert not sim.server.trespasses("Bob")


@simulated()
async def test_the_atlas_is_used_only_where_it_saves_time(sim):
    async with sim.connect() as bot:
        await bot.use(bot.nearest(CLIFF))
        top = bot.player.position
        await bot.recall()
        home = bot.player.position
        assert [each.by for each in bot.character.atlas.recalls] == ["lifestone"]
        assert names(await bot.route_to(top)) == [CLIFF]
        assert names(await bot.route_to(spot(0, 30))) == []
        sim.server.teleport("Alice", spot(0, 500))
        await bot.wait_until(lambda: bot.distance_to(home) > 400)
        assert bot.character.atlas.recalls[0].exit == home
        assert names(await bot.route_to(home, teleports=False)) == []
        began = bot.now
        await bot.go_to(spot(0, 5))
        assert bot.distance_to(spot(0, 5)) <= 0.6
        assert bot.now - began < 30
        await bot.use(bot.nearest(kind="lifestone"))
        assert not bot.character.atlas.recalls


@simulated(world="academy")
async def test_a_portal_that_is_walked_into_is_learned(sim):
    async with sim.connect() as bot:
        sim.server.spawn(CLIFF, place("s", 7, 0))
        portal = await bot.wait_until(lambda: bot.nearest(CLIFF))
        await bot.go_to(portal, within=2)
        await bot.turn_to(portal)
        await bot.hold_keys(forward=1)
        await bot.wait_for(Collided)
        sim.server.teleport("Alice", spot())
        assert (await bot.wait_for(Travelled, timeout=20)).link.entrance == portal.position


@simulated()
async def test_a_wrong_atlas_is_put_right_on_the_way(sim):
    goal = spot(0, 150)
    async with sim.connect() as bot:
        cliff = bot.nearest(CLIFF).position
        links = PortalLink("Gone", spot(5, 0), goal), PortalLink(CLIFF, cliff, goal)
        await bot.load_atlas(Atlas([*links, RecallLink(1635, goal)]))
        await bot.go_to(goal)
        assert bot.distance_to(goal) <= 0.6
        (known,) = bot.character.atlas.portals
        assert (known.name, known.exit.distance_to(goal) > 50) == (CLIFF, True)
        assert not sim.server.received("Alice", m.MagicCastTargetedSpell)


@simulated()
async def test_without_geometry_the_walk_to_a_portal_stops_short_of_it(sim):
    async with sim.connect(geometry=NO_GEOMETRY) as bot:
        entrance, top = bot.nearest(CLIFF).position, spot(160, 0)
        await bot.load_atlas(Atlas([PortalLink(CLIFF, entrance, top)]))
        before = (await bot.route_to(top)).waypoints[1].position
        assert before.distance_to(entrance) == pytest.approx(3)
        await bot.go_to(top)
        assert (await bot.wait_for(Travelled, timeout=0)).link.name == CLIFF


@simulated(world="academy")
async def test_a_refusal_that_leaves_no_way_is_given_as_the_reason(sim):
    async with sim.connect() as bot:
        await bot.load_atlas(Atlas([RecallLink("house", spot())]))
        with pytest.raises(NoRoute, match=r"only a portal.*The house recall failed"):
            await bot.go_to(spot())


SAMPLE = checkout.page("navigation").split("```json")[1].split("```")[0]


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("\ufeff" + SAMPLE.replace("\n", "\r\n").replace("lifestone", " Lifestone"), None),
        (SAMPLE.replace('"version": 1', '"version": 2'), "reads version 1, not 2"),
        (SAMPLE.replace('"portals"', '"portal"'), "'portal' is no part"),
        (SAMPLE.replace("42.1N", "north"), r"portals\[0\]: 'north, 33.6E' is not a position"),
        (SAMPLE.replace('"lifestone"', "true"), r"recalls\[0\]: a recall is by"),
        (SAMPLE.replace('"by"', '"spell"'), r"recalls\[0\] must have just by, exit"),
        (SAMPLE[:40], "line 4"),
        ("[" * 100_000, "nested too deeply"),
        (json.dumps({"version": 1, "recalls": [{"by": 1, "exit": "1N 1E"}] * 5000}), "at most"),
    ],
    ids=range(9),
)
@simulated(world="empty")
async def test_a_file_is_read_or_its_fault_is_named(sim, tmp_path, text, complaint):
    (tmp_path / "atlas.json").write_bytes(text.encode())
    async with sim.connect() as bot:
        if complaint is None:
            await bot.load_atlas(tmp_path / "atlas.json")
            assert list(map(str, bot.character.atlas.links)) == [
                "Portal to Town",
                "The lifestone recall",
            ]
        else:
            with pytest.raises(ConfigError, match=complaint):
                await bot.load_atlas(tmp_path / "atlas.json")


async def learned_from_a_foreign_teleport(sim, bot):
    sim.server.teleport("Alice", spot(north=30))
    await bot.wait_until(lambda: bot.distance_to(spot(north=30)) < 1)
    await bot.sleep(1)
    return bot.character.atlas.links


@pytest.mark.parametrize("to", ["house", "pk_arena"])
@simulated(world="empty")
async def test_a_refused_recall_is_not_learned(sim, to):
    async with sim.connect() as bot:
        with pytest.raises(ActionRefused):
            await bot.recall(to)
        sim.server.send("Alice", m.SystemChat("Bob is recalling home.", ChatType.RECALL))
        assert await learned_from_a_foreign_teleport(sim, bot) == ()


@pytest.mark.parametrize(
    ("request_", "error", "learned"),
    [
        (m.TeleToHouse(), ErrorCode.YOURE_TOO_BUSY, ["house"]),
        (m.TeleToHouse(), ErrorCode.YOU_HAVE_MOVED_TOO_FAR, []),
        (m.TeleToPkArena(), 0, []),
        (m.TeleToPklArena(), 0, []),
    ],
)
@simulated(world="empty")
async def test_a_begun_recall_is_learned_unless_it_fails_or_ends_by_chance(
    sim, request_, error, learned
):
    async with sim.connect() as bot:
        await bot.send(request_)
        await bot.sleep(1)
        sim.server.send("Alice", m.SystemChat("Alice is on her way.", ChatType.RECALL))
        sim.server.send("Alice", m.WeenieError(error))
        await bot.sleep(1)
        assert [each.by for each in await learned_from_a_foreign_teleport(sim, bot)] == learned


async def use_after_a_quiet_spell(sim, bot, name):
    portal = sim.server.spawn(name, spot(east=5))
    await bot.move_to(await bot.wait_until(lambda: bot.nearest(name)), within=0.4)
    await bot.sleep(25)
    await bot.send(m.UseItem(portal))
    await bot.sleep(1)


@simulated(world="empty")
async def test_a_portal_is_learned_however_long_the_server_had_been_quiet(sim):
    async with sim.connect() as bot:
        await use_after_a_quiet_spell(sim, bot, "Portal to Town")
        assert [each.name for each in bot.character.atlas.portals] == ["Portal to Town"]


@simulated(world="empty")
async def test_a_refused_portal_is_not_learned(sim):
    async with sim.connect() as bot:
        sim.server.define("Barred Portal", "Portal to Town", needs="a quest")
        await use_after_a_quiet_spell(sim, bot, "Barred Portal")
        assert await learned_from_a_foreign_teleport(sim, bot) == ()


@simulated(world="empty")
async def test_a_recall_spell_that_ends_without_a_teleport_is_not_learned(sim):
    async with sim.connect() as bot:
        await bot.send(m.MagicCastUntargetedSpell(1635))
        await bot.sleep(6)
        assert await learned_from_a_foreign_teleport(sim, bot) == ()
