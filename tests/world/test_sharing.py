from portalspace.world.shapes import HUMAN
from portalspace.world.sharing import REMEMBERED, shared
from portalspace.world.vectors import Vec3


def test_equal_values_become_one():
    first = shared(Vec3(1.5, 2.5, 3.5))
    assert shared(Vec3(1.5, 2.5, 3.5)) is first


def test_a_value_keeps_its_type():
    shared((4.5, 5.5, 6.5))
    assert type(shared(Vec3(4.5, 5.5, 6.5))) is Vec3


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
