"""Builds a landblock's Site from its records. What cannot be read is left out, and noted."""

import contextlib
import functools
from collections.abc import Iterator
from typing import NamedTuple

import attrs

from portalspace.world import cells
from portalspace.world.cells import CELLS_PER_SIDE, FIRST_INDOOR_CELL, LANDBLOCK_SIZE
from portalspace.world.collision.meshes import Mesh, Piece, mesh_of
from portalspace.world.collision.sites import OUTDOORS, Portal, Room, Site, Tile, tiles_across
from portalspace.world.collision.solids import Face
from portalspace.world.dat import places
from portalspace.world.dat.catalog import Catalog, Model
from portalspace.world.dat.container import Container
from portalspace.world.dat.errors import DatError
from portalspace.world.dat.land import LandblockEntry, Scene
from portalspace.world.dat.scenery import Plant, sow
from portalspace.world.shapes import Sphere
from portalspace.world.terrain import Landblock
from portalspace.world.vectors import ZERO, Frame, Quat

FAULTS_KEPT = 20


class _Turned(NamedTuple):
    """A structure facing one way. All the rooms that have it so share this."""

    planes: tuple[tuple[float, float, float, float], ...]
    mesh: Mesh | None
    openings: dict[int, Face | None]


class Survey:
    def __init__(self, catalog: Catalog, cell_file: Container, landblock: int) -> None:
        self._catalog, self._file, self._landblock = catalog, cell_file, landblock
        self._faults: dict[str, None] = {}
        self._turned = functools.cache(self._turn)

    def site(self, entry: LandblockEntry | None, terrain: Landblock | None) -> Site:
        info = places.LandblockInfo()
        if entry and entry.has_info:
            with self._noting():
                info = self._file.require(places.info_id(self._landblock), places.parse_info)
        is_dungeon = bool(entry and not any(entry.heights) and info.cells and not info.buildings)
        first = self._landblock << 16 | FIRST_INDOOR_CELL
        rooms = _with_overhangs([self._room(first + index) for index in range(info.cells)])
        stabs = *info.objects, *(building.shell for building in info.buildings)
        things = [Plant(*stab, 1.0) for stab in stabs]
        if terrain and not is_dungeon:
            things += self.scenery(info, terrain)
        tiles = _tiles(list(filter(None, map(self._piece, things))), rooms)
        return Site(self._landblock, terrain, rooms, tiles, is_dungeon, tuple(self._faults))

    def scenery(self, info: places.LandblockInfo, terrain: Landblock) -> list[Plant]:
        built_on = {self._cell_under(building.shell.frame) for building in info.buildings}
        plants = []
        with self._noting():
            for plant in sow(self._catalog.region, terrain, self._scene):
                model = self._cell_under(plant.frame) not in built_on and self._model(plant.model)
                if model and _is_within_landblock(model, plant.frame):
                    plants.append(plant)
        return plants

    @contextlib.contextmanager
    def _noting(self) -> Iterator[None]:
        try:
            yield
        except DatError as error:
            if len(self._faults) < FAULTS_KEPT:
                self._faults[str(error)] = None

    def _cell_under(self, frame: Frame) -> int:
        return cells.locate(self._landblock << 16 | 1, frame.origin.x, frame.origin.y)[0]

    def _scene(self, scene_id: int) -> Scene:
        with self._noting():
            return self._catalog.scene(scene_id)
        return Scene(())

    def _model(self, model_id: int) -> Model | None:
        with self._noting():
            if model := self._catalog.model(model_id):
                return model
            raise DatError(f"{self._catalog.file.name} lacks 0x{model_id:08X}")
        return None

    def _piece(self, thing: Plant) -> Piece | None:
        model, (origin, rotation) = self._model(thing.model), thing.frame
        mesh = model and mesh_of(model.setup.shape(thing.scale), rotation, is_body=False)
        return Piece.at(mesh, origin) if mesh else None

    def _room(self, cell: int) -> Room | None:
        with self._noting():
            record = self._file.require(cell, places.parse_cell)
            origin, rotation = record.frame
            planes, mesh, openings = self._turned(record.environment, record.structure, rotation)
            first, portals = cell & ~0xFFFF, []
            for portal in record.portals:
                if face := openings.get(portal.polygon):
                    other = OUTDOORS if portal.cell == OUTDOORS else first | portal.cell
                    portals.append(Portal(*face.box.moved(origin), face, origin, other))
            return Room(
                cell,
                origin,
                planes,
                Piece.at(mesh, origin) if mesh else None,
                tuple(filter(None, (self._piece(Plant(*stab, 1.0)) for stab in record.objects))),
                tuple(portals),
                tuple(first | other for other in record.visible),
                record.seen_from_outside,
            )
        return None

    def _turn(self, environment: int, key: int, rotation: Quat) -> _Turned:
        structure = self._catalog.environment(environment).structures.get(key)
        if structure is None:
            name = self._catalog.file.name
            raise DatError(f"{name} lacks structure {key} of 0x{environment:08X}")
        return _Turned(
            tuple((*rotation.rotate(normal), offset) for normal, offset in structure.planes),
            Mesh.of_polygons(structure.physics.values(), rotation),
            {
                opening: Face.of(structure.drawn[opening].mapped(rotation.rotate))
                for opening in structure.portals
                if opening in structure.drawn
            },
        )


def _with_overhangs(rooms: list[Room | None]) -> tuple[Room | None, ...]:
    """Gives each object to the other rooms that it reaches into, through their portals."""
    by_cell = {room.cell: room for room in rooms if room}
    extra: dict[int, list[Piece]] = {}
    for home in by_cell.values():
        for piece in home.objects:
            reached = [home.cell]
            for cell in reached:
                for portal in by_cell[cell].portals:
                    other = portal.leads_to
                    if other in by_cell and other not in reached and portal.box.meets(piece.box):
                        reached.append(other)
                        extra.setdefault(other, []).append(piece)
    for cell, pieces in extra.items():
        by_cell[cell] = attrs.evolve(by_cell[cell], objects=(*by_cell[cell].objects, *pieces))
    return tuple(room and by_cell[room.cell] for room in rooms)


def _tiles(pieces: list[Piece], rooms: tuple[Room | None, ...]) -> tuple[Tile, ...]:
    entrances = [
        attrs.evolve(portal, leads_to=room.cell)
        for room in filter(None, rooms)
        for portal in room.portals
        if portal.leads_to == OUTDOORS
    ]
    if not (pieces or entrances):
        return ()
    tiles: list[tuple[list[Piece], list[Portal]]] = [([], []) for _ in range(CELLS_PER_SIDE**2)]
    for piece in pieces:
        for index in tiles_across(*piece.box[:4]):
            tiles[index][0].append(piece)
    for portal in entrances:
        for index in tiles_across(*portal.box[:4]):
            tiles[index][1].append(portal)
    return tuple(Tile(tuple(standing), tuple(ways_in)) for standing, ways_in in tiles)


def _is_within_landblock(model: Model, frame: Frame) -> bool:
    """The game asks this of the model before it is scaled."""
    setup, spheres = model.setup, [model.sphere]
    if setup.cylspheres and not setup.mesh:
        spheres = [Sphere(base, radius) for base, radius, _ in setup.cylspheres]
    elif not (setup.mesh or setup.spheres):
        spheres = [Sphere(ZERO, 0.0)]
    return all(
        radius <= along < LANDBLOCK_SIZE - radius
        for centre, radius in spheres
        for along in frame.place(centre)[:2]
    )
