import random

import attrs
import pytest

from portalspace.world.collision.bodies import BodyIndex, Obstacle, respond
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


def test_the_index_finds_what_a_look_at_every_body_finds():
    rng, index, bodies = random.Random(3), BodyIndex(), {}
    for _ in range(300):
        guid, spot = rng.randrange(60), at(rng.uniform(160, 220), rng.uniform(-30, 30))
        bodies[guid] = Obstacle(guid, HUMAN.shape(rng.choice([1, 5])), spot)
        index.put(bodies[guid])
        index.remove(gone := rng.randrange(200))
        bodies.pop(gone, None)
        metres = rng.choice([1, 10, 500])
        assert set(index.near(spot, metres)) == {
            body
            for body in bodies.values()
            if spot.horizontal_distance_to(body.position) <= metres + body.shape.reach
        }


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
