import pytest

from portalspace.world.motion.orders import Jump, MoveTo
from portalspace.world.motion.outputs import JumpReport, PositionReport
from portalspace.world.motion.results import Result
from portalspace.world.physics_state import HAS_GRAVITY, MISSILE
from tests.world.motion.support import Hills, Scene, at


def walk_north(scene, metres):
    scene.ask(MoveTo(at(0, metres), within=0.02), "walk")
    scene.run(metres / 8)
    assert scene.results("walk") == [Result.DONE]


@pytest.mark.parametrize("slope", [0.14, -0.1, 0])
@pytest.mark.parametrize("north", [110, 130])
def test_a_creature_ten_metres_off_keeps_the_player_just_above_the_ground(slope, north):
    scene = Scene()
    walk_north(scene, 120)
    scene.add(at(0, north, slope * north))
    scene.run(1.2)
    reported = scene.all(PositionReport)[-1].position
    assert -0.25 <= reported.origin.z - slope * 120 <= abs(slope) * 25 + 0.25


def test_a_walk_follows_the_things_along_the_way():
    scene = Scene()
    for guid, north in enumerate(range(0, 130, 20), 2):
        scene.add(at(5, north, north / 7), guid)
    walk_north(scene, 120)
    errors = [
        r.position.origin.z - at().offset_to(r.position).y / 7 for r in scene.all(PositionReport)
    ]
    assert min(errors) > -0.8
    assert max(errors) < 3


@pytest.mark.parametrize(
    "options",
    [{"guid": 0x50000002}, {"physics_state": 0}, {"physics_state": HAS_GRAVITY | MISSILE}],
)
def test_players_and_things_in_the_air_say_nothing_of_the_ground(options):
    scene = Scene()
    walk_north(scene, 40)
    scene.add(at(0, 42, 9), **options)
    scene.run(1)
    assert scene.player.position.origin.z == 0


def test_a_jump_is_refused_where_the_ground_may_be_far_below():
    scene = Scene()
    walk_north(scene, 160)
    scene.ask(Jump(0.5))
    assert (scene.results(), scene.all(JumpReport)) == ([Result.UNKNOWN_GROUND], [])
    assert "dats=" in Result.UNKNOWN_GROUND.reason
    scene.add(at(3, 160, -15))
    scene.ask(Jump(0.5), "beside a creature")
    assert scene.all(JumpReport)[0].position.origin.z == pytest.approx(-15, abs=0.5)


def test_with_terrain_nothing_is_guessed_or_refused():
    scene = Scene(geometry=Hills(lambda x, y: 0))
    walk_north(scene, 80)
    scene.add(at(0, 82, 9))
    scene.ask(Jump(0.5))
    assert scene.all(JumpReport)[0].position.origin.z < 0.01
