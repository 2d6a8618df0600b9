import attrs
import pytest

from portalspace.world.collision.bodies import Obstacle, respond
from portalspace.world.shapes import HUMAN, Sphere
from portalspace.world.vectors import UP, ZERO, Vec3
from tests.world.support import at

BODY = HUMAN.shape()
FALLING = Vec3(3, 0, -10)


@pytest.mark.parametrize(
    ("offset", "overlaps"),
    [(Vec3(0.95), True), (Vec3(0.97), False), (Vec3(z=1.8), True), (Vec3(z=1.9), False)],
)
def test_bodies_overlap_across_a_landblock_edge(offset, overlaps):
    there = at(191.5, 10)
    assert Obstacle(1, BODY, there).overlaps(BODY, there.moved(offset)) == overlaps


def test_an_obstacle_turns_with_its_volumes():
    snout = attrs.evolve(BODY, cylspheres=(), spheres=(Sphere(Vec3(0, 3, 0.5), 0.5),))
    obstacle = Obstacle(1, snout, at(50, 50).facing(90))
    assert obstacle.overlaps(BODY, at(53, 50))
    assert not obstacle.overlaps(BODY, at(50, 53))


def test_a_model_without_volumes_obstructs_nothing():
    mist = attrs.evolve(BODY, cylspheres=(), spheres=())
    assert not Obstacle(1, mist, at(5, 5)).overlaps(BODY, at(5, 5))


def test_landing_bounces_a_little_and_keeps_the_speed_along_the_ground():
    assert respond(FALLING, UP, was_walkable=False, walkable=True) == pytest.approx((3, 0, 0.5))


def test_an_inelastic_body_stops():
    assert respond(FALLING, UP, was_walkable=False, walkable=True, inelastic=True) == ZERO


@pytest.mark.parametrize(
    ("velocity", "normal", "was_walkable"),
    [(FALLING, None, False), (FALLING, UP, True), (Vec3(3, 0, 2), UP, False)],
    ids=["no surface", "on its feet throughout", "already leaving"],
)
def test_no_bounce(velocity, normal, was_walkable):
    assert respond(velocity, normal, was_walkable=was_walkable, walkable=True) == velocity
