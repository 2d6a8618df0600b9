"""A DAT file, or one record of a sound file. Whatever can be read is then walked upon."""

import contextlib
from collections.abc import Iterator

from portalspace.world.collision.bodies import Obstacle
from portalspace.world.collision.placement import PlacementFlags, find_placement
from portalspace.world.collision.sweep import Gait, sweep
from portalspace.world.dat.container import Container, DatKind
from portalspace.world.dat.errors import DatError
from portalspace.world.dat.geometry import DatGeometry
from portalspace.world.dat.kinds import kind_of
from portalspace.world.dat.writing import write_dat, write_record
from portalspace.world.position import Position
from portalspace.world.shapes import HUMAN
from portalspace.world.vectors import Vec3
from tests.world.dat import samples

DOORSTEP = Position(0x1020_0001, Vec3(10.0, 9.0, samples.GROUND))
THROUGH_THE_HOUSE = Vec3(1.0, 12.0, 1.0)
RECORDS = {
    file: {key: write_record(file, key, record) for key, record in records.items()}
    for file, records in samples.RECORDS.items()
}
SOUND = {file: Container(write_dat(file, RECORDS[file]), file.name, file) for file in RECORDS}
# An input's first byte picks what the rest replaces: a whole file (None), or one of its records.
PARTS = [(file, key) for file in RECORDS for key in (None, *RECORDS[file])]


def seeds() -> Iterator[bytes]:
    for number, (file, key) in enumerate(PARTS):
        if key is None:
            yield bytes([number]) + write_dat(file, RECORDS[file], block_size=64)
            yield bytes([number]) + write_dat(file, RECORDS[file], fanout=2, compress=True)
        else:
            yield bytes([number]) + RECORDS[file][key]


def check(data: bytes) -> None:
    file, key = PARTS[sum(data[:1]) % len(PARTS)]
    content = data[1:] if key is None else write_dat(file, RECORDS[file] | {key: data[1:]})
    with contextlib.suppress(DatError):
        files = SOUND | {file: Container(content, "fuzzed", file)}
        _walk_about(DatGeometry(files[DatKind.PORTAL], files[DatKind.CELL]))
        files[file].iteration()
        for each in files[file].ids():
            if kind := kind_of(file, each):
                files[file].parse(each, kind.parse)


def _walk_about(geometry: DatGeometry) -> None:
    geometry.indoor_cell(samples.HALL)
    geometry.motion_table(samples.MOTION_TABLE)
    post, door = geometry.setup(samples.POST).shape(), geometry.setup(samples.DOOR).shape()
    others = [Obstacle(1, post, DOORSTEP), Obstacle(2, door, DOORSTEP.moved(Vec3(0.0, 9.0)))]
    find_placement(geometry, post, DOORSTEP, PlacementFlags.FIRST_ENTRY, others)
    for gait in Gait:
        sweep(geometry, HUMAN.shape(), DOORSTEP, THROUGH_THE_HOUSE, others[1:], gait=gait)
