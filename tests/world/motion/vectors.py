"""Reads the conformance vectors' values, and compares within their tolerances."""

import functools

import attrs
import pytest

from portalspace.world.dat.container import Container, DatKind
from portalspace.world.dat.geometry import DatGeometry
from portalspace.world.motion.body import Body
from portalspace.world.motion.formulas import Abilities
from portalspace.world.motion.parameters import MovementParameters
from portalspace.world.position import Position
from portalspace.world.shapes import HUMAN
from portalspace.world.vectors import Vec3
from tests.conformance import ROOT

ANYWHERE = {"cell": "0x80800001", "xyz": [10, 10, 0]}


class RecordingSink:
    """Every motion lasts as long as `lengths` says, and otherwise no time at all."""

    def __init__(self, lengths=None):
        self.calls = []
        self.lengths = lengths or {}

    def start(self, command, speed):
        self.calls.append(["do", command, speed])
        return self.lengths.get(command, 0.0)

    def stop(self, command):
        self.calls.append(["stop", command])
        return 0.0

    def stop_all(self):
        self.calls.append(["stop_all"])
        return 0.0

    def rates(self):
        return None


@functools.cache
def motion_table(table_id):
    return _tables().motion_table(number(table_id))


@functools.cache
def _tables():
    portal = (ROOT / "tables/client_portal.dat").read_bytes()
    cell = (ROOT / "world/client_cell_1.dat").read_bytes()
    return DatGeometry(
        Container(portal, "portal", DatKind.PORTAL), Container(cell, "cell", DatKind.CELL)
    )


def number(value):
    return int(value, 16) if isinstance(value, str) and value.startswith("0x") else value


def near(expected, tolerance=0.001):
    return pytest.approx(expected, abs=tolerance)


def angle(a, b):
    return abs((a - b + 180) % 360 - 180)


def position_from(fields):
    return Position(number(fields["cell"]), Vec3(*fields["xyz"])).facing(fields.get("heading", 0))


def parameters_from(fields):
    return MovementParameters(**{name: number(value) for name, value in fields.items()})


def body_from(pose=ANYWHERE, guid=1, radius=0.5, height=2, run_rate=None, kind=Body, **options):
    shape = attrs.evolve(HUMAN.shape(), radius=radius, height=height)
    body = kind(guid, 1, position_from(pose), shape, **options)
    if run_rate:
        body.movement.interpreter.abilities = Abilities()
        body.movement.interpreter.run_rate = run_rate
    return body


def same_calls(calls, expected):
    return calls == [near([number(part) for part in call]) for call in expected]


def same_pose(position, expected, metres, degrees):
    return (
        position.cell == number(expected["cell"])
        and list(position.origin) == near(expected["xyz"], metres)
        and angle(position.heading, expected["heading"]) < degrees
    )
