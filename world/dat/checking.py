"""Tries the readers, and placement, on the whole of a pair of files."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple, TypeVar

from portalspace.world.collision.placement import PlacementFlags, find_placement
from portalspace.world.collision.sites import Room
from portalspace.world.dat.container import ITERATION_ID, Container, DatKind
from portalspace.world.dat.errors import DatError
from portalspace.world.dat.geometry import DatGeometry
from portalspace.world.dat.kinds import kind_of
from portalspace.world.position import Position
from portalspace.world.shapes import HUMAN
from portalspace.world.vectors import Vec3

_CELLS_PER_LANDBLOCK = 20
_FLOORS_TRIED = 5

T = TypeVar("T")


class Trial(NamedTuple):
    """One thing that was tried. `failure` is None if it went well."""

    kind: str
    failure: str | None = None


def read_everything(file: Container) -> Iterator[Trial]:
    """Parses each record of a kind that is used."""
    try:
        for record_id in file.ids():
            kind = kind_of(DatKind(file.header.kind), record_id)
            if kind and record_id != ITERATION_ID:
                yield Trial(kind.name, _failure(record_id, file.parse, record_id, kind.parse))
    except DatError as error:
        yield Trial("directory", str(error))


def try_places(portal: Container, cell: Container, cells: int) -> Iterator[Trial]:
    """Loads landblocks from all over the world, and stands a human in about `cells` rooms."""
    try:
        geometry = DatGeometry(portal, cell)
        room_counts = Counter(each >> 16 for each in cell.ids() if each & 0xFFFF < 0xFFFE)
    except DatError:
        return  # Reading everything has reported it.
    room_counts.pop(ITERATION_ID >> 16, None)
    landblocks = _spread(sorted(room_counts), -(-cells // _CELLS_PER_LANDBLOCK))
    for landblock in landblocks:
        if failure := _failure(landblock << 16, geometry.site, landblock):
            yield Trial("landblock loaded", failure)
            continue
        site = geometry.site(landblock)
        yield Trial("landblock loaded", next(iter(site.faults), None))
        for room in _spread(list(filter(None, site.rooms)), cells // len(landblocks)):
            yield Trial("placement", _failure(room.cell, _stand_in, geometry, room))


def _stand_in(geometry: DatGeometry, room: Room) -> None:
    """A room may be too cramped, or have no floor. But what is just over its floor is in a cell."""
    floors = [face for face in room.walls.mesh.faces if face.is_floor] if room.walls else []
    floors.sort(key=lambda face: (face.west - face.east) * (face.north - face.south))
    for face in floors[:_FLOORS_TRIED]:
        spot = Position(room.cell, room.origin.plus(face.middle).plus(Vec3(z=0.2)))
        if not find_placement(geometry, HUMAN.shape(), spot, PlacementFlags.FIRST_ENTRY).lost_cell:
            return
    if floors:
        raise DatError(f"no cell holds a body on the floor of 0x{room.cell:08X}")


def _failure(subject: int, attempt: Callable[..., object], *arguments: object) -> str | None:
    try:
        attempt(*arguments)
    except DatError as error:
        return str(error)
    except Exception as error:  # A bug of ours is just what the report is for.
        return f"0x{subject:08X} raised {type(error).__name__}: {error}"
    return None


def _spread(items: Sequence[T], count: int) -> Sequence[T]:
    """At most `count` of them, evenly spaced."""
    count = min(count, len(items))
    return [items[index * len(items) // count] for index in range(count)]
