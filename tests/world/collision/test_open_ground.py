"""The short cut for open ground ends where the full sweep does."""

import math
import random

import pytest

from portalspace.sandbox import GEOMETRY, spot
from portalspace.sandbox.worlds import dats
from portalspace.world.collision import sweep as sweeping
from portalspace.world.collision.open_ground import walk_in_the_open
from portalspace.world.geometry import NO_GEOMETRY
from portalspace.world.motion.footing import on_terrain
from portalspace.world.position import Position
from portalspace.world.shapes import HUMAN
from portalspace.world.vectors import Vec3


@pytest.mark.parametrize("place", ["no terrain", "unknown room", "terrain", "buildings"])
def test_it_agrees_with_the_full_sweep(place, monkeypatch):
    monkeypatch.setattr(sweeping, "walk_in_the_open", lambda *_: None)
    geometry = {"terrain": GEOMETRY, "buildings": dats.geometry()}.get(place, NO_GEOMETRY)
    draw, taken = random.Random(0), 0
    for _ in range(400):
        shape, spread = HUMAN.shape(draw.choice([0.3, 1.0, 2.0])), draw.choice([30, 180])
        start = spot(draw.uniform(-spread, spread), draw.uniform(-spread, spread))
        start = on_terrain(geometry, shape, start).facing(draw.uniform(0, 360))
        if place == "unknown room":
            start = Position(start.cell | 0x0100, start.origin)
        offset = Vec3(draw.uniform(-4, 4), draw.uniform(-4, 4), draw.uniform(-1, 1))
        floor = draw.choice([None, None, start.origin.z, start.origin.z + 1])
        if short := walk_in_the_open(geometry, shape, start, offset, floor):
            full, taken = sweeping.sweep(geometry, shape, start, offset, floor=floor), taken + 1
            assert short[0].cell == full.position.cell
            assert math.dist(short[0].origin, full.position.origin) < 1e-6
            assert full == sweeping.Swept(full.position, short[1], None, (), 1.0, None)
    assert taken > 50
