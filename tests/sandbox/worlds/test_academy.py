import pytest

import portalspace
from portalspace import Position
from portalspace.net import messages as m
from portalspace.net.names import ErrorCode, PhysicsState
from portalspace.sandbox import ACADEMY, spot
from portalspace.sandbox.model.ground import BODY
from portalspace.sandbox.worlds import dats, dungeon
from portalspace.testing import simulated
from portalspace.world.collision.placement import is_free
from portalspace.world.vectors import Vec3
from tests.sandbox.support import Stage

START = ACADEMY["start"]


@pytest.fixture
def stage():
    return Stage("academy")


def door_at(sandbox, place):
    doors = (each for each in sandbox._realm.things.values() if each.name.endswith("Door"))
    return min(doors, key=lambda door: door.position.distance_to(place)).guid


def is_open(heard, door):
    return bool(heard.last(m.SetState, guid=door).state & PhysicsState.ETHEREAL)


def test_the_dungeon_has_over_forty_cells_on_two_levels_and_the_town_has_things_to_walk_round():
    site, town = (dats.geometry().site(each) for each in (dungeon.LANDBLOCK, spot().landblock))
    assert (site.is_dungeon, site.faults, town.faults) == (True, (), ())
    assert len(site.rooms) > 40
    assert {room.origin.z for room in site.rooms} == {0, -4}
    assert len(town.rooms) == 2
    assert sum(len(tile.pieces) for tile in town.tiles) > 20


def test_everything_stands_in_its_own_cell_and_clear_of_the_walls(sandbox):
    for thing in sandbox._realm.things.values():
        assert is_free(sandbox.geometry, BODY, thing.position), thing.name


def test_a_player_is_shown_what_its_cell_sees_and_forgets_the_rest(stage, sandbox, alice):
    instructor, portal = map(sandbox.guid_of, ("Instructor", "Portal to Town"))
    assert {instructor, portal} & sandbox.known_to("Alice") == {instructor}
    alice.step_to(ACADEMY["exit"], wait=24)
    assert {instructor, portal} <= sandbox.known_to("Alice")
    stage.run(2)
    assert {instructor, portal} & sandbox.known_to("Alice") == {portal}


def test_a_false_report_is_believed_and_noted(sandbox, alice):
    beyond_the_wall = START.moved(Vec3(-6.0, 0.0))
    for report in (START.moved(Vec3(1.0, 0.0)), beyond_the_wall, START, ACADEMY["rats"]):
        alice.step_to(report)
        assert sandbox.position_of("Alice").distance_to(report) < 0.001
    faults = [each.fault for each in sandbox.trespasses("Alice")]
    assert faults == ["wrong cell", "through a wall", "through a wall"]


def test_a_door_toggles_and_shuts_by_itself(sandbox, alice):
    doorway = next(dungeon.doorways("D"))
    door = door_at(sandbox, doorway)
    alice.step_to(doorway.moved(Vec3(-1.5, 0.0)).facing(90))
    assert is_open(alice.do(m.UseItem(door), wait=2), door)
    assert not is_open(alice.do(m.UseItem(door), wait=2), door)
    assert is_open(alice.do(m.UseItem(door), wait=29), door)
    assert not is_open(alice.do(wait=3), door)


def test_the_vault_needs_its_own_key_but_opens_from_inside(sandbox, alice, bob):
    doorway = next(dungeon.doorways("L"))
    door = door_at(sandbox, doorway)
    alice.step_to(doorway.moved(Vec3(0.0, 1.5)).facing(180))
    assert alice.do(m.UseItem(door), wait=1).lines == ["The door is locked!"]
    wrong = alice.do(m.UseWithTarget(sandbox.give("Alice", "Iron Key"), door), wait=1)
    assert wrong.one(m.UseDone).error == ErrorCode.KEY_DOESNT_FIT_THIS_LOCK
    alice.do(m.UseWithTarget(sandbox.give("Alice", "Vault Key"), door), wait=1)
    assert is_open(alice.do(m.UseItem(door), wait=1), door)
    assert alice.do(wait=32).one(m.PublicUpdatePropertyBool, guid=door).value is True
    bob.step_to(dungeon.place("v", north=2.5))
    assert is_open(bob.do(m.UseItem(door), wait=1), door)


def test_a_monster_neither_sees_nor_is_shot_through_a_wall(sandbox, alice):
    vault = ACADEMY["vault"]
    drudge = sandbox.spawn("Drudge Prowler", vault)
    alice.wield("Training Bow")
    alice.wield("Arrow")
    alice.step_to(next(dungeon.doorways("L")).moved(Vec3(0.0, 1.0)).facing(180))
    heard = alice.do(m.ChangeCombatMode(4), m.TargetedMissileAttack(drudge), wait=3)
    assert set(heard.lines) == {"Your missile attack hit the environment."}
    assert not heard.of((m.DefenderNotification, m.EvasionDefenderNotification))


WAYS_OUT = {
    "ramp": "40,0 door 56,0 56,-24 48,-24 48,-34 door 46,-42 40,-48 40,-50 door 40,-56 26,-56",
    "stairs": "32,0 32,-10 door 32,-13 27,-13 24,-24 24,-40 40,-40 40,-50 door 40,-56 26,-56",
}


@pytest.mark.parametrize("way", WAYS_OUT)
@simulated(world="academy", delay=0.1)
async def test_a_client_walks_to_town_and_into_the_inn_without_a_false_report(sim, way):
    async with sim.connect() as bot:
        for stop in WAYS_OUT[way].split():
            if stop == "door":
                await bot.use(bot.nearest("Door"))
                continue
            x, y = map(float, stop.split(","))
            is_below = y < -30 or (way == "ramp" and y < -20)
            goal = Position(bot.player.position.cell, Vec3(x, y, -4.0 * is_below))
            await bot.move_to(goal, within=0.3)
        await bot.use(bot.nearest("Portal to Town"))
        for east, north in ((10, 18), (10, 22), (11.5, 23), (11.5, 27)):
            await bot.move_to(spot(east, north), within=0.2)
        await bot.sleep(2)
        assert sim.server.position_of("Alice").cell == dats.INN.cell
        assert sim.server.trespasses("Alice") == []


@simulated(world="academy")
async def test_a_shut_door_blocks_a_client(sim):
    async with sim.connect() as bot:
        with pytest.raises(portalspace.Blocked, match="Door"):
            await bot.move_to(Position(START.cell, Vec3(50.0, 0.0, 0.0)))
