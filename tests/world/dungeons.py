"""Seeded random dungeons: square rooms at several heights, with doorways and clutter."""

import functools
import itertools
import random
from typing import NamedTuple

from portalspace.world.collision.placement import PlacementFlags, find_placement
from portalspace.world.dat import land
from portalspace.world.dat.building import Plan, box, chamber, rectangle, wedge
from portalspace.world.dat.geometry import DatGeometry
from portalspace.world.dat.models import GfxObj
from portalspace.world.dat.places import Stab
from portalspace.world.dat.setups import SetupEntry
from portalspace.world.dat.writing import geometry_of
from portalspace.world.position import Position
from portalspace.world.shapes import HUMAN, CylSphere, Setup, Sphere
from portalspace.world.vectors import ZERO, Frame, Quat, Vec3

LANDBLOCK = 0x0140
ROOM = 8
BODY = HUMAN.shape()
MODELS = {
    0x01000001: GfxObj.solid(box((-0.6, -0.6, 0), (0.6, 0.6, 1.25))),  # a crate
    0x01000002: GfxObj.solid(box((-1.25, -1, 0), (1.25, 1, 0.375))),  # a dais
    0x01000003: GfxObj.solid(box((-2.5, -0.125, 0), (2.5, 0.125, 2))),  # a screen
    0x01000004: GfxObj.solid(wedge((-1, -1.5, 0), (1, 1.5, 1.25))),  # a ramp
    0x01000005: GfxObj.solid(wedge((-1, -0.5, 0), (1, 0.5, 2))),  # one too steep
    0x01000006: GfxObj.solid(box((-2, -0.25, 1.5), (2, 0.25, 2))),  # a low beam
    0x02000002: SetupEntry(Setup((), (CylSphere(ZERO, 0.5, 3),), 0.5, 3, 0, 0)),  # a pillar
    0x02000003: SetupEntry(Setup((Sphere(Vec3(z=0.75), 0.75),), (), 0.75, 1.5, 0, 0)),  # a ball
}


class Dungeon(NamedTuple):
    geometry: DatGeometry
    corners: dict[int, Vec3]
    """The south-west corner of each room's floor, by its cell."""

    def spot(self, rng):
        """Somewhere that a human stands."""
        while True:
            cell = rng.choice(list(self.corners))
            offset = Vec3(rng.uniform(0.5, ROOM - 0.5), rng.uniform(0.5, ROOM - 0.5), 0.1)
            asked = Position(cell, self.corners[cell].plus(offset))
            placed = find_placement(self.geometry, BODY, asked, PlacementFlags.PLACEMENT)
            if placed.walkable:
                return placed.position


@functools.cache
def random_dungeon(seed, columns=3, rows=2):
    rng = random.Random(seed)
    places = list(itertools.product(range(columns), range(rows)))
    floors = {place: rng.choice([0, 0, 0, 0.25, -1.25, -2.5]) for place in places}
    openings = {place: [] for place in places}
    for (i, j), (east, north) in itertools.product(places, [(1, 0), (0, 1)]):
        if (other := (i + east, j + north)) in floors and rng.random() < 0.85:
            width, height = rng.choice([0.75, 1.25, 2, 2, 4]), rng.choice([1.5, 2.25, 3, 3, 3])
            start, sill = (
                rng.randrange(int(4 * (ROOM - width))) / 4,
                max(floors[i, j], floors[other]),
            )
            low = Vec3(*((ROOM, start) if east else (start, ROOM)), sill)
            high = low.plus(Vec3(width * north, width * east, height))
            openings[i, j].append(rectangle(low, high))
            back = Vec3(ROOM * east, ROOM * north)
            openings[other].append(rectangle(low.minus(back), high.minus(back)))
    plan, corners = Plan(LANDBLOCK), {}
    for (i, j), floor in floors.items():
        corner = Vec3(i * ROOM, j * ROOM, floor)
        clutter = [
            Stab(
                rng.choice(list(MODELS)),
                Frame(
                    corner.plus(Vec3(rng.uniform(1.5, ROOM - 1.5), rng.uniform(1.5, ROOM - 1.5))),
                    Quat.from_heading(rng.uniform(0, 360)),
                ),
            )
            for _ in range(rng.randrange(4))
        ]
        walls = chamber((0, 0, floor), (ROOM, ROOM, 4), openings[i, j])
        cell = plan.add_room(walls, openings[i, j], Frame(corner._replace(z=0)), clutter)
        corners[cell] = corner
    portal, cell = plan.records(0x0D000001)
    cell[land.landblock_entry_id(LANDBLOCK)] = land.LandblockEntry(has_info=True)
    return Dungeon(geometry_of(portal | MODELS | {land.REGION_ID: land.Region()}, cell), corners)
