import math

import pytest

from portalspace.world.dat.errors import DatError
from portalspace.world.dat.setups import parse_setup
from portalspace.world.shapes import CylSphere, Setup, Sphere
from portalspace.world.vectors import ZERO, Vec3
from tests.world.dat import writer

ID = 0x02000007


def parse(data):
    return writer.container({ID: data}).parse(ID, parse_setup)


def test_the_volumes_are_found_behind_hooks_of_every_length():
    sizes = {4: 0, 1: 4, 12: 8, 22: 12, 21: 16, 3: 28, 13: 40}
    hooks = [(kind, b"\xff" * size) for kind, size in sizes.items()]
    hooks += [(5, writer.pack("2H", 1, 2)), (5, writer.pack("3H", 1, 0x8001, 2))]
    assert parse(writer.setup(ID, hooks=hooks)).setup == Setup(
        (Sphere(Vec3(0, 0, 0.25), 0.25),), (CylSphere(ZERO, 0.5, 2),), 0.5, 2, 0.125, 0.375
    )


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (writer.setup(ID, hooks=[(99, b"")]), "unknown type 99"),
        (writer.setup(ID, radius=math.nan), "not finite"),
        (writer.setup(ID)[:200], "ends early"),
        (writer.pack("6I", ID, 0, 0, 0, 0, 2**32 - 1), "ends early"),
        (writer.pack("7I", ID, 0, 0, 0, 0, 0, 1025), "limit is 1024"),
    ],
    ids=["hook", "nan", "short", "endless poses", "too many volumes"],
)
def test_a_damaged_setup_is_named(data, cause):
    with pytest.raises(DatError, match=f"0x02000007.*{cause}"):
        parse(data)
