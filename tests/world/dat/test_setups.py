import math

import pytest

from portalspace.world.dat.errors import DatError
from portalspace.world.dat.setups import parse_setup
from portalspace.world.shapes import CylSphere, Setup, Sphere
from portalspace.world.vectors import ZERO, Vec3
from tests.world.dat.samples import container, pack

ID = 0x02000007


def setup(*, hooks=(), radius=0.25):
    """Two parts with parents and scales, one pose, a cylinder and a sphere."""
    frame = pack("7f", 0, 0, 0, 1, 0, 0, 0)
    return b"".join(
        [
            pack("3I2I2i6f", ID, 3, 2, 0x01000001, 0x01000002, -1, 0, *[1] * 6),
            pack("3I", 1, 1, 0) + frame + pack("I", 0),
            pack("2I", 1, 101) + frame * 2 + pack("I", len(hooks)),
            *(pack("Ii", kind, 0) + payload for kind, payload in hooks),
            pack("I5f", 1, 0, 0, 0, 0.5, 2) + pack("I4f", 1, 0, 0, 0.25, radius),
            pack("4f", 2, 0.5, 0.125, 0.375) + pack("8f", *[1] * 8) + bytes(24),
        ]
    )


def parse(data):
    return container({ID: data}).parse(ID, parse_setup)


def test_the_volumes_are_found_behind_hooks_of_every_length():
    sizes = {4: 0, 1: 4, 12: 8, 22: 12, 21: 16, 3: 28, 13: 40}
    hooks = [(kind, b"\xff" * size) for kind, size in sizes.items()]
    hooks += [(5, pack("2H", 1, 2)), (5, pack("3H", 1, 0x8001, 2))]
    assert parse(setup(hooks=hooks)).setup == Setup(
        (Sphere(Vec3(0, 0, 0.25), 0.25),), (CylSphere(ZERO, 0.5, 2),), 0.5, 2, 0.125, 0.375
    )


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (setup(hooks=[(99, b"")]), "unknown type 99"),
        (setup(radius=math.nan), "not finite"),
        (setup()[:200], "ends early"),
        (pack("6I", ID, 0, 0, 0, 0, 2**32 - 1), "ends early"),
        (pack("7I", ID, 0, 0, 0, 0, 0, 1025), "limit is 1024"),
    ],
    ids=["hook", "nan", "short", "endless poses", "too many volumes"],
)
def test_a_damaged_setup_is_named(data, cause):
    with pytest.raises(DatError, match=f"0x02000007.*{cause}"):
        parse(data)
