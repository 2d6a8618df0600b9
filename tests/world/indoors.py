"""The indoor conformance set: its files, its rows and its body."""

import functools

from portalspace.hosting.dats import open_dats
from portalspace.world.position import Position
from portalspace.world.vectors import NORTH, Quat, Vec3
from tests import conformance

FOLDER = conformance.ROOT / "indoors"
EXPECTED = conformance.load("indoors/expected.json")
HUMAN_SETUP = 0x02000001


def rows(key):
    assert EXPECTED[key]
    return EXPECTED[key]


def number(text):
    return int(text, 16)


def position(cell, point, wxyz=NORTH):
    return Position(number(cell), Vec3(*point), Quat(*wxyz))


@functools.cache
def geometry():
    return open_dats(FOLDER).geometry


def human():
    return geometry().setup(HUMAN_SETUP).shape()
