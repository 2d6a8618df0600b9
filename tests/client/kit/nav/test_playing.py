"""Playing and recording VTank's routes in the sandbox."""

import pytest
import trio

from portalspace import Arrived, Chat, NoRoute, TargetGone, kit
from portalspace.net import messages as m
from portalspace.sandbox import ACADEMY, spot
from portalspace.sandbox.worlds.dungeon import place
from portalspace.testing import simulated
from tests import checkout

HERE = spot()


def lines(*texts):
    return [kit.ChatLine(HERE, text) for text in texts]


@simulated()
async def test_each_kind_of_waypoint_is_played(sim):
    async with sim.connect() as bot:
        where = sim.server.position_of
        route = [
            kit.Checkpoint(spot(0, 10)),
            kit.Pause(HERE, 1500),
            *lines("/say Good day "),
            kit.OpenShop(HERE, 1, "shopkeeper"),
            kit.UseNpc(HERE, "Town Crier", where("Town Crier")),
            kit.UsePortal(HERE, "Portal to the Cliff", where("Portal to the Cliff")),
            *lines("/lifestone"),
            kit.PortalById(HERE, sim.server.guid_of("Portal to the Cellar")),
        ]
        chat, arrivals = bot.events(Chat), bot.events(Arrived)
        await bot.run_route(kit.NavRoute(route))
        heard = [(each.sender, each.text) for each in iter(chat.poll, None)]
        assert ("Alice", "Good day") in heard
        assert "Town Crier" in dict(heard)
        assert bot.character.vendor.wares
        assert len(list(iter(arrivals.poll, None))) == 3
        assert where("Alice").indoors


@pytest.mark.parametrize(
    ("jump", "east", "north"),
    [
        (kit.JumpOff(HERE, 90, 1000), 7.3, 0),
        (kit.JumpOff(HERE, 180, 1000, shift=True), 0, -3.12),
        (kit.JumpOff(HERE, 0, 300, shift=True, direction="left"), -1.56, 0),
    ],
)
@simulated(world="empty")
async def test_a_jump_has_its_heading_pace_and_charge(sim, jump, east, north):
    async with sim.connect() as bot:
        await bot.run_route(kit.NavRoute([jump]))
        (sent,), offset = sim.server.received("Alice", m.Jump), HERE.offset_to(bot.player.position)
        assert sent.extent == pytest.approx(jump.milliseconds / 1000)
        scale = sent.velocity.y / (offset.x**2 + offset.y**2) ** 0.5
        assert (offset.x * scale, offset.y * scale) == pytest.approx((east, north), abs=0.5)


@pytest.mark.parametrize(("kind", "expected"), [("circular", "bcabca"), ("linear", "bcbabcba")])
@simulated(world="empty")
async def test_a_route_that_loops_is_played_in_order(sim, kind, expected):
    route, played = kit.NavRoute(lines("/vt a", "/vt b", "/vt c"), kind), []
    async with sim.connect() as bot:
        await bot.run_route(route, on_command=played.append, laps=2, start=1)
    assert "".join(line[-1] for line in played) == expected


@simulated(world="empty")
async def test_a_loop_starts_at_its_nearest_point_and_ends_when_cancelled(sim):
    route = kit.NavRoute.along([spot(0, 40), spot(5, 0), spot(5, -9)], "circular")
    async with sim.connect() as bot:
        with trio.move_on_after(1.2):
            await bot.run_route(route)
        await bot.sleep(0.1)
        stood = bot.player.position
        await bot.sleep(2)
        assert stood == bot.player.position
        assert 1 < HERE.offset_to(stood).x < 5


@simulated(world="empty")
async def test_a_plugins_command_never_reaches_the_server(sim, caplog):
    commands = ["/vt opt set x", " /MT face 90", "@ub jump", "/unheard_of", "/allegiance info"]
    route, handled = kit.NavRoute(lines(*commands, "", commands[0])), []

    async def handle(line):
        handled.append(line)

    async with sim.connect() as bot:
        await bot.run_route(route, on_command=handle)
        assert handled == [*map(str.strip, commands), commands[0]]
        await bot.run_route(route)
        await bot.say("done")
        assert caplog.text.count("skipped a plugin's command") == len(commands)
        assert [each.text for each in sim.server.received("Alice", m.Talk)] == ["done"]


@simulated(world="empty")
async def test_a_follow_route_follows_by_name(sim):
    async with sim.connect() as bot, sim.connect("bob") as bob, trio.open_nursery() as nursery:
        nursery.start_soon(bot.run_route, kit.NavRoute((), "follow", "Bob", 123))
        await bob.move_to(spot(0, 20))
        await bot.wait_until(lambda: bot.distance_to(spot(0, 20)) < 4, timeout=10)
        nursery.cancel_scope.cancel()


@simulated(world="empty")
async def test_a_failure_names_its_waypoint(sim):
    route = kit.NavRoute([kit.Point(HERE), kit.UsePortal(HERE, "Nowhere", HERE)])
    async with sim.connect() as bot:
        with pytest.raises(TargetGone, match=r"(?s)'Nowhere' is not where.*waypoints\[1\]"):
            await bot.run_route(route)
        with pytest.raises(TypeError, match=r"NavRoute\.load"):
            await bot.run_route("mine.nav")


@simulated(world="empty")
async def test_a_dungeons_point_beyond_the_edge_of_the_map_has_no_route_from_outdoors(sim):
    beyond = kit.MapPoint(-101.0, -102.2, 0.0)
    async with sim.connect() as bot:
        for each in kit.Point(beyond), kit.Checkpoint(beyond), kit.UsePortal(HERE, "Exit", beyond):
            with pytest.raises(NoRoute):
                await bot.run_route(kit.NavRoute([each], "circular"))


@simulated(world="empty")
async def test_a_wand_is_taken_up_for_a_recall(sim):
    strength_self = 2  # The sandbox has no spell that recalls.
    route = kit.NavRoute([kit.RecallSpell(HERE, strength_self)])
    async with sim.connect() as bot, trio.open_nursery() as nursery:
        nursery.start_soon(bot.run_route, route)
        await bot.wait_until(lambda: bot.character.enchantments, timeout=20)
        nursery.cancel_scope.cancel()


@simulated(world="academy")
async def test_it_plans_between_points_that_have_walls_between(sim):
    async with sim.connect() as bot:
        await bot.run_route(kit.NavRoute.along([place("r", 2, 2), place("t", 0, 2)]))
        assert bot.distance_to(place("t", 0, 2)) <= 2
        assert not sim.server.trespasses("Alice")


@simulated(world="academy")
async def test_a_recorded_walk_takes_another_character_the_same_way(sim, tmp_path):
    async with sim.connect() as bot, sim.connect("bob") as bob:
        with kit.RouteRecorder(bot) as recorder:
            await bot.go_to(ACADEMY["exit"])
            await bot.use(bot.nearest("Portal to Town"))
            await bot.go_to(spot(0, 12))
            await bot.jump(0.8, speed=3.12)
        recorder.route().save(tmp_path / "out.nav")
        route = kit.NavRoute.load(tmp_path / "out.nav")
        portal, jump = (each for each in route.waypoints if not isinstance(each, kit.Point))
        assert (portal.name, jump.shift) == ("Portal to Town", True)
        assert jump.milliseconds == pytest.approx(800, abs=20)
        assert len(route.waypoints) < 30
        await bob.run_route(route)
        assert bob.distance_to(bot.player.position) < 1


@pytest.mark.parametrize("sample", checkout.samples("navigation"))
def test_the_manuals_samples_run(sample, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    exec(sample, {})
