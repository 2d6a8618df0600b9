"""Makes the records of rooms and buildings from their polygons, for worlds of our own."""

import itertools
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from portalspace.world.cells import FIRST_INDOOR_CELL
from portalspace.world.collision.sites import OUTDOORS
from portalspace.world.collision.solids import Box, Face
from portalspace.world.dat import places
from portalspace.world.dat.models import Environment, Structure
from portalspace.world.dat.places import Building, CellPortal, Entrance, EnvCell, Stab
from portalspace.world.shapes import Plane, Polygon
from portalspace.world.vectors import ZERO, Frame, Vec3

_CLOSE = 0.001
_AXES = Vec3(1.0, 0.0, 0.0), Vec3(0.0, 1.0, 0.0), Vec3(0.0, 0.0, 1.0)


def rectangle(low: Sequence[float], high: Sequence[float]) -> Polygon:
    """Between two opposite corners that share one coordinate. It faces along that axis."""
    [axis] = [each for each in range(3) if low[each] == high[each]]
    u, v = (axis + 1) % 3, (axis + 2) % 3
    corners = []
    for first, second in (low, low), (high, low), (high, high), (low, high):
        corner = {axis: low[axis], u: first[u], v: second[v]}
        corners.append(Vec3(corner[0], corner[1], corner[2]))
    return Polygon(tuple(corners))


def chamber(
    low: Sequence[float], high: Sequence[float], openings: Iterable[Polygon] = ()
) -> list[Polygon]:
    """The inside of a box, less the `openings`, which are rectangles in its sides."""
    holes = [Box.around(opening.corners) for opening in openings]
    faces = []
    for axis, end in itertools.product(range(3), (low, high)):
        side = [(low[each], high[each]) for each in range(3)]
        side[axis] = end[axis], end[axis]
        parts = [side]
        for hole in holes:
            if hole[2 * axis] == hole[2 * axis + 1] == end[axis]:
                parts = [rest for part in parts for rest in _less(part, hole, axis)]
        for part in parts:
            face = rectangle(*zip(*part, strict=True))
            faces.append(face if end is low else _flipped(face))
    return faces


def box(
    low: Sequence[float], high: Sequence[float], openings: Iterable[Polygon] = ()
) -> list[Polygon]:
    """The outside of a box. With `openings` for its doorways, it is a building's shell."""
    return list(map(_flipped, chamber(low, high, openings)))


def wedge(low: Sequence[float], high: Sequence[float]) -> list[Polygon]:
    """A solid ramp within a box, which rises to the north."""
    faces = [
        face.mapped(lambda corner: corner._replace(z=low[2]) if corner.y == low[1] else corner)
        for face in box(low, high)
    ]
    return [Polygon(tuple(dict.fromkeys(face.corners))) for face in faces if face.plane]


class _Room(NamedTuple):
    structure: int
    frame: Frame
    objects: tuple[Stab, ...]


class Plan:
    """What is built in one landblock. A room sees those that are up to `sight` portals away."""

    def __init__(self, landblock: int, *, sight: int = 3) -> None:
        self._landblock, self._sight = landblock, sight
        self._structures: list[Structure] = []
        self._rooms: list[_Room] = []
        self._shells: list[Stab] = []
        self._objects: list[Stab] = []

    def add_room(
        self,
        solid: Iterable[Polygon],
        openings: Iterable[Polygon] = (),
        frame: Frame = Frame(),  # noqa: B008 (immutable)
        objects: Iterable[Stab] = (),
    ) -> int:
        """Returns its cell. Polygons are in the room's own axes, and objects in the landblock's.

        An opening must lie on the outside of the room. It leads to the room with an opening in
        the same place, or else outdoors.
        """
        physics, drawn = dict(enumerate(solid)), dict(enumerate(openings))
        structure = Structure(physics, drawn, tuple(drawn), _bounds(physics, drawn))
        if structure not in self._structures:
            self._structures.append(structure)
        self._rooms.append(_Room(self._structures.index(structure), frame, tuple(objects)))
        return self._landblock << 16 | FIRST_INDOOR_CELL + len(self._rooms) - 1

    def add_building(self, shell: Stab) -> None:
        """Each opening to the outdoors becomes an entrance of the nearest building."""
        self._shells.append(shell)

    def add_object(self, stab: Stab) -> None:
        self._objects.append(stab)

    def records(self, environment: int) -> tuple[dict[int, object], dict[int, object]]:
        """Those for the portal file, and those for the cell file but the landblock's terrain."""
        portals = self._portals()
        entrances: list[list[Entrance]] = [[] for _ in self._shells]
        cell_records: dict[int, object] = {}
        for cell, room in enumerate(self._rooms, FIRST_INDOOR_CELL):
            seen = [cell]
            for _ in range(self._sight):
                beyond = (portal.cell for each in seen for portal in portals.get(each, ()))
                seen = list(dict.fromkeys([*seen, *beyond]))
            rooms_seen = tuple(each for each in seen if each != OUTDOORS)
            cell_records[self._landblock << 16 | cell] = EnvCell(
                environment,
                room.structure,
                room.frame,
                tuple(portals[cell]),
                rooms_seen[1:],
                room.objects,
                OUTDOORS in seen,
            )
            for index, portal in enumerate(portals[cell]):
                if portal.cell == OUTDOORS:
                    entrances[self._building_at(room)].append(Entrance(1, cell, index, rooms_seen))
        buildings = tuple(map(Building, self._shells, map(tuple, entrances)))
        info = places.LandblockInfo(len(self._rooms), tuple(self._objects), buildings)
        cell_records[places.info_id(self._landblock)] = info
        return {environment: Environment(dict(enumerate(self._structures)))}, cell_records

    def _building_at(self, room: _Room) -> int:
        if not self._shells:
            raise ValueError(f"the room at {room.frame.origin} has an opening that leads nowhere")
        distances = [shell.frame.origin.minus(room.frame.origin).length for shell in self._shells]
        return distances.index(min(distances))

    def _portals(self) -> dict[int, list[CellPortal]]:
        openings = []
        portals: dict[int, list[CellPortal]] = {}
        for cell, room in enumerate(self._rooms, FIRST_INDOOR_CELL):
            structure, portals[cell] = self._structures[room.structure], []
            middle = _middle([*structure.physics.values(), *structure.drawn.values()])
            for key, polygon in structure.drawn.items():
                face, plane = Face.of(polygon.mapped(room.frame.place)), polygon.plane
                if face is None or plane is None:
                    raise ValueError(f"the opening {polygon.corners} has no area")
                flags = 1 | places.FACES_INWARD * (plane.distance(middle) > 0)
                portals[cell].append(CellPortal(flags, key, OUTDOORS, OUTDOORS))
                openings.append((room.frame.place(_middle([polygon])), face, cell, key))
        for middle, own, cell, key in openings:
            for other_middle, face, other, other_key in openings:
                if face.west - _CLOSE > own.east or face.east + _CLOSE < own.west or other == cell:
                    continue
                if face.contact(*middle, _CLOSE) or own.contact(*other_middle, _CLOSE):
                    portals[cell][key] = portals[cell][key]._replace(cell=other, portal=other_key)
        return portals


def _bounds(physics: dict[int, Polygon], openings: dict[int, Polygon]) -> tuple[Plane, ...]:
    """The planes of the room's box, and of its polygons that have the whole room on one side."""
    polygons = [*physics.values(), *openings.values()]
    corners = {corner for polygon in polygons for corner in polygon.corners}
    bounds: list[Plane] = []
    normals = [*_AXES, *(plane.normal for polygon in polygons if (plane := polygon.plane))]
    for normal in (each.scaled(sign) for each in normals for sign in (1, -1)):
        if all(normal.dot(known.normal) < 1 - 1e-6 for known in bounds):
            bounds.append(Plane(normal, -min(map(normal.dot, corners))))
    for opening in openings.values():
        if not any(max(map(plane.distance, opening.corners)) < _CLOSE for plane in bounds):
            raise ValueError(f"the opening {opening.corners} is not on the outside of its room")
    return tuple(bounds)


def _middle(polygons: Sequence[Polygon]) -> Vec3:
    corners = [corner for polygon in polygons for corner in polygon.corners]
    total = ZERO
    for corner in corners:
        total = total.plus(corner)
    return total.scaled(1 / len(corners))


def _flipped(polygon: Polygon) -> Polygon:
    return polygon._replace(corners=polygon.corners[::-1])


def _less(
    part: list[tuple[float, float]], hole: Box, flat: int
) -> Iterator[list[tuple[float, float]]]:
    """What is left of a rectangle, given as its span on each axis, round a hole in its plane."""
    part = list(part)
    for axis in (each for each in range(3) if each != flat):
        (low, high), start, end = part[axis], hole[2 * axis], hole[2 * axis + 1]
        for span in (low, min(start, high)), (max(end, low), high):
            if span[0] < span[1]:
                yield [*part[:axis], span, *part[axis + 1 :]]
        part[axis] = max(low, start), min(high, end)
        if part[axis][0] >= part[axis][1]:
            return
