import trio

from portalspace import Died, SpellFizzled, kit
from portalspace.net import messages as m
from portalspace.sandbox import ACADEMY, spot
from portalspace.testing import simulated
from tests import checkout
from tests.client.kit.support import count, playing, worn


def said(sim):
    return "".join(each.text for each in sim.server.received("Alice", m.Talk))


def stations(kind, **norths):
    """A route that says each point's letter there."""
    points = {letter: spot(0, north) for letter, north in norths.items()}
    pairs = [(kit.Point(at), kit.ChatLine(at, letter)) for letter, at in points.items()]
    return kit.NavRoute([each for pair in pairs for each in pair], kind)


@simulated(world="empty")
async def test_a_players_tell_pauses_the_patrol_which_goes_on_where_it_was(sim):
    patrolling = kit.Patrolling(stations("circular", a=30, b=0, c=60))
    async with sim.connect("alice") as alice, sim.connect("bob") as bob:
        async with playing(alice, kit.Pausing(30), patrolling):
            sim.server.tell("Alice", "Welcome!", sender="Shopkeeper")
            await alice.wait_until(lambda: alice.distance_to(spot()) > 8, timeout=10)
            await bob.tell("Alice", "Are you there?")
            await trio.sleep(2)
            stopped = alice.player.position
            await trio.sleep(25)
            assert alice.distance_to(stopped) < 0.5
            await trio.sleep(45)
        assert said(sim).startswith("bcab")


@simulated(world="empty")
async def test_a_route_to_play_once_skips_what_fails_twice_and_ends_the_bot(sim):
    lost = kit.OpenShop(spot(), 1, "Nobody")
    route = kit.NavRoute([lost, *stations("once", a=5).waypoints])
    async with sim.connect() as client:
        assert await kit.Arbiter(kit.Patrolling(route)).run(client) == "the route has ended"
        assert said(sim) == "a"


@simulated(world="academy")
async def test_it_finds_its_dungeon_again_after_an_errand_that_came_before_the_first_step(sim):
    patrolling = kit.Patrolling(kit.NavRoute.along([ACADEMY["start"]]))
    async with sim.connect() as client:
        await client.load_atlas(checkout.EXAMPLES / "academy" / "atlas.json")
        patrolling.prepare(client)
        await client.command("@telepoi town")
        await trio.sleep(5)
        await kit.Arbiter(patrolling).run(client)
        assert client.distance_to(ACADEMY["start"]) < 3


@simulated(world="empty", harsh=True)
async def test_it_fetches_its_corpse_and_dresses_and_stops_at_the_second_death(sim):
    async def script():
        sim.server.hurt("Alice", 1000)
        await client.wait_for(Died)
        await trio.sleep(4)
        await client.wait_until(lambda: not client.character.dead)
        assert (count(sim, "Pyreal"), count(sim, "Garnet")) == (250, 0)
        await client.unequip(client.carried("Training Sword")[0])  # ACE drops what is worn, too.
        await trio.sleep(60)
        assert (count(sim, "Pyreal"), count(sim, "Garnet")) == (500, 1)
        assert worn(sim) == {"Training Sword"}
        sim.server.hurt("Alice", 1000)

    async with sim.connect() as client, trio.open_nursery() as nursery:
        sim.server.give("Alice", "Garnet")
        await client.move_to(spot(0, 40))
        await trio.sleep(2)
        nursery.start_soon(script)
        reason = await kit.Arbiter(kit.Recovering(deaths=2)).run(client)
    assert reason == "the character has died 2 times in 3600 s"


@simulated(world="empty")
async def test_a_pause_ends_although_it_is_interrupted_and_is_as_long_in_the_next_lap(sim):
    route = kit.NavRoute([kit.Pause(spot(), 12_000), kit.ChatLine(spot(), "a")], "circular")
    parts = kit.Recharging(every=5), kit.Patrolling(route)
    async with sim.connect() as client, playing(client, *parts):
        await trio.sleep(32)
    assert said(sim) == "aa"


@simulated(world="academy")
async def test_it_goes_back_to_its_route_after_being_teleported_in_mid_step(sim):
    route = kit.NavRoute.along([spot(0, -5), spot(0, -20)], "circular")
    async with sim.connect() as client:
        await client.load_atlas(checkout.EXAMPLES / "academy" / "atlas.json")
        await client.command("@telepoi town")
        await trio.sleep(5)
        async with playing(client, kit.Patrolling(route)):
            await trio.sleep(2)
            sim.server.teleport("Alice", ACADEMY["exit"])
            await client.wait_until(lambda: client.distance_to(ACADEMY["exit"]) < 5, timeout=10)
            await client.wait_until(lambda: client.distance_to(spot(0, -20)) < 5, timeout=90)


@simulated(world="empty")
async def test_a_route_is_joined_at_its_nearest_checkpoint(sim):
    waypoints = kit.Point(spot(0, 40)), kit.Checkpoint(spot()), kit.ChatLine(spot(), "a")
    patrolling = kit.Patrolling(kit.NavRoute(waypoints, "circular"))
    async with sim.connect() as client, playing(client, patrolling):
        await trio.sleep(3)
    assert said(sim) == "a"


@simulated(world="empty")
async def test_a_recall_is_not_skipped_for_fizzling(sim, monkeypatch):
    async def fizzle(spell, target=None):
        casts.append(spell)
        raise SpellFizzled("It fizzled.")

    casts, patrolling = [], kit.Patrolling(kit.NavRoute([kit.RecallSpell(spot(), 48)]))
    async with sim.connect() as client:
        monkeypatch.setattr(client, "cast", fizzle)
        async with playing(client, patrolling):
            await trio.sleep(10)
    assert len(casts) > 2


@simulated(world="empty")
async def test_a_skipped_command_is_logged_once_and_without_its_password(sim, caplog):
    route = kit.NavRoute([kit.ChatLine(spot(), "/passwd old secret")], "circular")
    async with sim.connect() as client, playing(client, kit.Patrolling(route)):
        await trio.sleep(3)
    assert (caplog.text.count("/passwd"), caplog.text.count("secret")) == (1, 0)
