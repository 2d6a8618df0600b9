import pytest

from portalspace.world.geometry import GeometryUnavailable, NoGeometry
from portalspace.world.motion.commands import RUN_FORWARD
from portalspace.world.motion.footing import LEDGE_REACH
from portalspace.world.motion.orders import HoldKeys, Jump, MoveTo
from portalspace.world.motion.outputs import Moved
from portalspace.world.motion.results import Result
from portalspace.world.physics_state import HAS_GRAVITY, HIDDEN, MISSILE
from portalspace.world.position import Position
from portalspace.world.terrain import LAND, WATER, Landblock
from portalspace.world.vectors import ZERO, Vec3
from tests.world.motion.support import ATHLETE, OTHER, PLAYER, STEPS, Hills, Scene, at, state
from tests.world.motion.vectors import near

FLAT = Hills(lambda x, y: 0)
RAMP = Hills(lambda x, y: y - 100)
CLIFF = Hills(lambda x, y: 48 if y >= 144 else 0)  # It rises from y = 120, 20 m north.
SLIDING = {"in_contact", "is_active"}
STANDING = {"in_contact", "on_walkable"}


def flags(body):
    return {name for name in SLIDING | STANDING if getattr(body, name)}


@pytest.mark.parametrize("step", STEPS)
@pytest.mark.parametrize("north", [30, -30])
def test_a_runner_keeps_to_a_steep_but_walkable_slope(step, north):
    scene = Scene(step, RAMP)
    scene.ask(MoveTo(at(0, north)))
    scene.run(6)
    assert scene.results() == [Result.DONE]
    for pose in scene.all(Moved):
        assert pose.grounded
        assert pose.position.origin.z == near(pose.position.origin.y - 100, 0.01)


@pytest.mark.parametrize("step", STEPS)
def test_a_cliff_blocks_a_move_which_fails_after_five_seconds_of_no_progress(step):
    scene = Scene(step, CLIFF)
    scene.ask(MoveTo(at(0, 60)))
    scene.run(6)
    assert scene.results() == []
    assert 117 < scene.player.position.origin.y <= 120
    scene.run(3)
    assert scene.results() == [Result.BLOCKED]
    scene.ask(HoldKeys(forward=1))
    scene.run(30)
    assert not scene.player.constraint.is_full


@pytest.mark.parametrize("step", STEPS)
def test_a_runner_slides_along_the_foot_of_a_cliff(step):
    scene = Scene(step, CLIFF, at(0, 19, heading=45))
    scene.ask(HoldKeys(forward=1))
    scene.run(3)
    x, y, _ = scene.player.position.origin
    assert x > 120
    assert y <= 120


@pytest.mark.parametrize("step", STEPS)
def test_a_body_that_steps_off_a_cliff_slides_to_its_foot(step):
    scene = Scene(step, CLIFF, at(0, 45, z=48, heading=180))
    scene.ask(HoldKeys(forward=1, run=False))
    scene.run(1.8)
    assert flags(scene.player) == SLIDING
    scene.ask(HoldKeys())
    scene.run(6)
    assert flags(scene.player) == STANDING
    assert scene.player.position.origin.z == near(0, 0.01)


@pytest.mark.parametrize("step", STEPS)
def test_a_remote_body_flies_and_lands_exactly_as_the_player_does(step):
    scene = Scene(step, Hills(lambda x, y: (y - 100) / 8))
    twin = scene.add(at())
    scene.ask(HoldKeys(forward=1))
    scene.tell(OTHER, state(forward=RUN_FORWARD, forward_speed=ATHLETE.run_rate(1)))
    scene.ask(Jump(1))
    scene.space.receive_velocity(OTHER, scene.player.velocity, scene.now)
    for _ in range(10):
        scene.run(0.2)
        assert flags(twin) == flags(scene.player)
        assert twin.position.distance_to(scene.player.position) < 0.001
    assert twin.on_walkable


def test_a_move_asked_for_in_the_air_starts_on_landing():
    scene = Scene()
    scene.ask(Jump(1), "jump")
    scene.ask(MoveTo(at(0, 10)))
    scene.run(1)
    assert scene.player.position.origin.y == 100
    scene.run(3)
    assert scene.results() == scene.results("jump") == [Result.DONE]


def test_a_runner_crosses_into_the_next_landblock():
    scene = Scene(geometry=FLAT, start=at(85, 85))
    scene.ask(MoveTo(at(100, 100), within=0))
    scene.run(4)
    assert scene.player.position.cell == 0x81810001
    assert list(scene.player.position.origin) == near([8, 8, 0], 0.03)


def test_nobody_runs_or_jumps_off_the_edge_of_the_world():
    scene = Scene(start=Position(0x00000001, Vec3(3, 3, 0)).facing(270))
    scene.ask(HoldKeys(forward=1))
    scene.run(1)
    scene.ask(Jump(1), "jump")
    scene.run(3)
    assert all(pose.position.is_valid for pose in scene.all(Moved))
    assert scene.results("jump") == [Result.DONE]


class Coast(NoGeometry):
    has_terrain = True

    def terrain(self, landblock):
        kind = LAND if landblock == 0x8080 else WATER
        return Landblock.sampled(landblock, lambda x, y: 0, lambda x, y: kind)


def test_the_open_sea_cannot_be_entered():
    scene = Scene(geometry=Coast(), start=at(0, 88))
    scene.ask(HoldKeys(forward=1))
    scene.run(1)
    scene.ask(Jump(1))
    scene.run(2)
    assert scene.player.position.landblock == 0x8080


class Unreadable(NoGeometry):
    has_terrain = True

    def terrain(self, landblock):
        raise GeometryUnavailable("cell.dat")


def test_a_body_holds_still_until_its_ground_has_been_read():
    scene = Scene(geometry=Unreadable())
    scene.ask(MoveTo(at(0, 10)))
    scene.run(12)
    assert (scene.results(), scene.player.position) == ([], at())
    scene.space.set_geometry(FLAT, scene.now)
    scene.run(3)
    assert scene.results() == [Result.DONE]


def test_a_walk_is_given_up_if_the_ground_is_never_read():
    scene = Scene(geometry=Unreadable())
    scene.ask(MoveTo(at(0, 10)))
    scene.run(30)
    assert scene.results() == [Result.NOT_LOADED]


def test_a_body_that_the_server_stood_on_a_roof_stays_up_until_it_has_walked_away():
    scene = Scene(geometry=FLAT, start=at(z=6))
    scene.ask(HoldKeys(forward=1, run=False))
    scene.run(LEDGE_REACH / 3.12 - 0.3)
    assert scene.player.position.origin.z == 6
    scene.run(2)
    assert scene.player.position.origin.z == near(0, 0.01)


def test_a_body_placed_in_the_air_falls_to_the_terrain_no_faster_than_the_cap():
    scene = Scene(geometry=FLAT)
    body = scene.add(at(z=400), grounded=False)
    scene.run(8)
    assert body.velocity.z == near(-50)
    scene.run(4)
    assert flags(body) == STANDING


@pytest.mark.parametrize("step", STEPS)
def test_a_bolt_flies_straight_until_the_server_says_that_it_hit(step):
    scene = Scene(step)
    bolt = scene.add(at(z=1), is_creature=False, physics_state=MISSILE, velocity=Vec3(20, 0, -1))
    scene.run(2)
    assert bolt.position.distance_to(at(40, 0, z=-1)) < 0.001
    scene.space.receive_physics_state(OTHER, 0, scene.now)
    assert scene.is_at_rest
    assert scene.all(Moved)[-1].velocity == ZERO


@pytest.mark.parametrize("step", STEPS)
def test_an_arrow_arcs_and_stops_in_the_ground(step):
    scene = Scene(step, FLAT)
    flags = MISSILE | HAS_GRAVITY
    arrow = scene.add(at(z=4.905), is_creature=False, physics_state=flags, velocity=Vec3(0, 30, 0))
    scene.run(2)
    assert arrow.position.distance_to(at(0, 30)) < 0.02
    assert scene.is_at_rest


def test_a_creeping_velocity_is_no_velocity():
    scene = Scene()
    scene.add(at(), is_creature=False, physics_state=0, velocity=Vec3(0.2, 0, 0))
    assert scene.is_at_rest


def test_a_hidden_player_waits_without_a_timer():
    scene = Scene()
    scene.space.receive_physics_state(PLAYER, HAS_GRAVITY | HIDDEN, scene.now)
    scene.ask(MoveTo(at(0, 10)))
    assert scene.is_at_rest
    scene.run(5)
    scene.space.receive_physics_state(PLAYER, HAS_GRAVITY, scene.now)
    scene.run(2)
    assert scene.results() == [Result.DONE]
