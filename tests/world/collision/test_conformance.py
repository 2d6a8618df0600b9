"""Our cells, placements and sweeps beside those of ACE's physics, on synthetic DAT files."""

import math

import pytest

from portalspace.world.collision.bodies import Obstacle, respond
from portalspace.world.collision.placement import find_placement, is_free
from portalspace.world.collision.sight import can_see
from portalspace.world.collision.sites import cell_holding
from portalspace.world.collision.sweep import Gait, sweep
from portalspace.world.physics_state import ETHEREAL
from portalspace.world.position import Position
from portalspace.world.vectors import ZERO, Vec3
from tests.world.indoors import geometry, human, number, position, rows

pytestmark = pytest.mark.conformance

GRAVITY, TICK = 9.8, 1 / 30


def each(key):
    return pytest.mark.parametrize("row", rows(key), ids=lambda row: row["kind"])


def is_near(found, expected, horizontal, vertical):
    east, north, up = found.offset_to(expected)
    return math.hypot(east, north) <= horizontal and abs(up) <= vertical


def test_points():
    for row in rows("points"):
        point = position(row["hint"], row["pos"])
        holding = {
            room.cell for room in geometry().site(point.landblock).rooms_holding(point.origin)
        }
        assert holding == set(map(number, row["cells"])), row
        found = Position(cell_holding(geometry(), point), ZERO)
        assert found.cell in holding if row["from_hint"] else not found.indoors, row


@each("placements")
def test_placement(row):
    asked = position(row["cell"], row["pos"])
    placed = find_placement(geometry(), human(), asked, row["flags"])
    assert placed.position is None or is_free(geometry(), human(), placed.position)
    if row["quirk"]:
        return
    assert (placed.error, placed.position is not None) == (row["error"], row["in_cell"])
    if not row["in_cell"]:
        return
    if row["slid"] and row["kind"] == "in_object":
        assert asked.horizontal_distance_to(placed.position) <= 4
        return
    assert (placed.position.cell, placed.contact) == (number(row["out_cell"]), row["contact"])
    tolerance = 0.05 if row["slid"] else 0.002
    assert placed.position.origin == pytest.approx(row["out_pos"], abs=tolerance)


def others_of(row):
    for guid, other in enumerate(row.get("others", ()), 1):
        shape = geometry().setup(number(other["setup"])).shape()
        place = position(other["cell"], other["pos"], other["wxyz"])
        yield Obstacle(guid, shape, place, bool(other["state"] & ETHEREAL))


@pytest.mark.parametrize("longest", [math.inf, 0.1], ids=["whole", "fine"])
@each("sweeps")
def test_sweep(row, longest):
    here, others = position(row["cell"], row["pos"]), list(others_of(row))
    move = Vec3(*row["to"]).minus(here.origin)
    parts = math.ceil(move.length / longest) or 1
    for _ in range(parts):
        swept = sweep(geometry(), human(), here, move.scaled(1 / parts), others)
        here = swept.position
    assert is_free(geometry(), human(), here)
    if row["quirk"]:
        return
    coarse = position(row["out_cell"], row["out_pos"])
    span = coarse.offset_to(position(row["fine_cell"], row["fine_pos"]))
    segment = (coarse.moved(span.scaled(step / 500)) for step in range(501))
    assert any(is_near(here, point, *row["tolerance"]) for point in segment), here
    assert here.cell in map(number, row["cells_ok"])
    assert swept.ground is not None


@each("walks")
def test_walk(row):
    here = start = position(row["cell"], row["pos"])
    for leg in row["legs"]:
        goal = Position(start.cell, Vec3(*leg["toward"]))
        for _ in range(leg["ticks"]):
            move = here.offset_to(goal)._replace(z=0.0)
            if move.length > row["step"]:
                move = move.scaled(row["step"] / move.length)
            here = sweep(geometry(), human(), here, move).position
        assert is_free(geometry(), human(), here)
        assert row["quirk"] or is_near(here, position(leg["out_cell"], leg["out_pos"]), 0.5, 0.4)


@each("falls")
def test_fall(row):
    here, velocity = position(row["cell"], row["pos"]), Vec3(*row["velocity"])
    top, ticks, ground = here.origin.z, 0, None
    while ground is None and ticks < 300:
        move = velocity.scaled(TICK).minus(Vec3(z=GRAVITY * TICK**2 / 2))
        here, ground, wall, *_ = sweep(geometry(), human(), here, move, gait=Gait.FLY)
        velocity = velocity.minus(Vec3(z=GRAVITY * TICK))
        velocity = respond(velocity, wall, was_walkable=False, walkable=False)
        top, ticks = max(top, here.origin.z), ticks + 1
    assert is_free(geometry(), human(), here)
    if row["quirk"]:
        return
    horizontal, seconds = (0.6, 0.2) if row["touched"] else (0.25, 0.05)
    assert is_near(here, position(row["out_cell"], row["out_pos"]), horizontal, 0.05), here
    assert ticks * TICK == pytest.approx(row["seconds"], abs=seconds)
    assert top == pytest.approx(row["top"], abs=horizontal if row["touched"] else 0.05)


def test_sight():
    for row in rows("sees"):
        viewer, thing = number(row["viewer"]["cell"]), number(row["thing"]["cell"])
        assert can_see(geometry(), viewer, thing) == row["seen"], row
