import pytest

from portalspace.world.position import Position
from portalspace.world.shapes import HUMAN
from portalspace.world.sharing import REMEMBERED, shared
from portalspace.world.vectors import Vec3


def test_equal_values_become_one():
    first = shared(Vec3(1.5, 2.5, 3.5))
    assert shared(Vec3(1.5, 2.5, 3.5)) is first


def test_a_value_keeps_its_type():
    shared((4.5, 5.5, 6.5))
    assert type(shared(Vec3(4.5, 5.5, 6.5))) is Vec3


@pytest.mark.parametrize(
    ("held", "value"),
    [
        (Vec3(-0.0, 8.25), Vec3(0.0, 8.25)),
        (Position(1, Vec3(0.0, 8.5)), Position(1, Vec3(-0.0, 8.5))),
        (("flag", 1), ("flag", True)),
        (Vec3(3, 8.75), Vec3(3.0, 8.75)),
        (Position(2, (1.0, 2.0, 3.0)), Position(2, Vec3(1.0, 2.0, 3.0))),
        (frozenset({-0.0, 9.5}), frozenset({0.0, 9.5})),
    ],
)
def test_a_value_that_is_equal_but_not_alike_is_not_swapped(held, value):
    shared(held)
    assert repr(shared(value)) == repr(value)


def test_what_cannot_be_hashed_is_left_alone():
    guests = ({1: 2},)
    assert shared(guests) is guests


def test_old_values_are_forgotten():
    first = shared(Vec3(7.5))
    for number in range(REMEMBERED):
        shared(("filler", number))
    assert shared(Vec3(7.5)) is not first


def test_bodies_of_one_model_and_scale_have_one_shape():
    assert HUMAN.shape(1.25) is HUMAN.shape(1.25)
    assert HUMAN.shape(2.0).height == 2 * HUMAN.height
