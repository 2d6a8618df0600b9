import math
import types

import pytest

from portalspace.world.motion.orders import (
    Follow,
    HoldKeys,
    Jump,
    MoveTo,
    Reposition,
    Target,
    TurnTo,
)
from portalspace.world.position import Position
from portalspace.world.vectors import Vec3
from tests.world.motion.support import at


@pytest.mark.parametrize(
    ("make", "error"),
    [
        (lambda: Jump(1.5), ValueError),
        (lambda: Jump(math.nan), ValueError),
        (lambda: Jump("high"), TypeError),
        (lambda: TurnTo(math.inf), ValueError),
        (lambda: TurnTo("north"), TypeError),
        (lambda: HoldKeys(forward=2), ValueError),
        (lambda: HoldKeys(forward=1.0), TypeError),
        (lambda: MoveTo(at(), within=-1), ValueError),
        (lambda: MoveTo(at(), within=None), TypeError),
        (lambda: MoveTo(Position(0, Vec3())), ValueError),
        (lambda: Follow(at()), TypeError),
        (lambda: Reposition(Target(1, 1)), TypeError),
    ],
)
def test_a_wrong_argument_fails_when_the_order_is_made(make, error):
    with pytest.raises(error, match=r"must be|can be|cannot be"):
        make()


@pytest.mark.parametrize("order", [MoveTo, TurnTo, Follow])
def test_an_entity_as_a_goal_stands_for_that_incarnation(order):
    entity = types.SimpleNamespace(guid=7, incarnation=3, name="Rat")
    assert order(entity).goal == Target(7, 3)
