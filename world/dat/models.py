"""The records that hold polygons: a GfxObj is one model, and an Environment the shapes of rooms."""

from collections.abc import Iterable, Mapping

import attrs

from portalspace.world.dat import trees
from portalspace.world.dat.cursor import Cursor, Pen
from portalspace.world.dat.errors import Malformed
from portalspace.world.dat.trees import Tree, TreeKind, parse_tree
from portalspace.world.shapes import Plane, Polygon
from portalspace.world.vectors import UP, Vec3

GFX_OBJ_IDS = range(0x01000000, 0x02000000)
ENVIRONMENT_IDS = range(0x0D000000, 0x0D010000)

_HAS_PHYSICS = 0x1
_IS_DRAWN = 0x2
_HAS_DEGRADE = 0x8
_VERTEX_TYPE = 1
_NO_FRONT_TEXTURE = 0x4
_NO_BACK_TEXTURE = 0x8
_ONE_SIDED = 0
_TWO_TEXTURES = 2


@attrs.frozen
class Polygons:
    """Only `physics` is solid. The rest is filled in by the reader, and made anew by the writer."""

    physics: Mapping[int, Polygon] = attrs.Factory(dict)
    drawn: Mapping[int, Polygon] = attrs.Factory(dict)
    vertex_count: int = attrs.field(default=0, eq=False, kw_only=True)
    physics_tree: Tree | None = attrs.field(default=None, eq=False, kw_only=True)
    drawing_tree: Tree | None = attrs.field(default=None, eq=False, kw_only=True)


@attrs.frozen
class GfxObj(Polygons):
    degrade: int | None = None

    @classmethod
    def solid(cls, polygons: Iterable[Polygon]) -> "GfxObj":
        return cls(dict(enumerate(polygons)))

    @property
    def flags(self) -> int:
        has_degrade = self.degrade is not None
        return (
            _HAS_PHYSICS * bool(self.physics)
            | _IS_DRAWN * bool(self.drawn)
            | _HAS_DEGRADE * has_degrade
        )


@attrs.frozen
class Structure(Polygons):
    """A room is what lies in front of all its `planes`. `portals` are keys of drawn polygons."""

    portals: tuple[int, ...] = ()
    planes: tuple[Plane, ...] = ()


@attrs.frozen
class Environment:
    structures: Mapping[int, Structure]


def parse_gfx_obj(cursor: Cursor) -> GfxObj:
    return _gfx_obj(cursor, cursor.u32())


def parse_solid_gfx_obj(cursor: Cursor) -> GfxObj:
    """Most models are only drawn. Those are not read, and come back empty."""
    flags = cursor.u32()
    return _gfx_obj(cursor, flags) if flags & _HAS_PHYSICS else GfxObj()


def write_gfx_obj(pen: Pen, model: GfxObj) -> None:
    pen.u32(model.flags)
    pen.packed_count(0)  # surfaces
    keys = _write_vertices(pen, model)
    if model.physics:
        pen.packed_count(len(model.physics))
        _write_polygons(pen, model.physics, keys)
        trees.write_physics_tree(pen, model.physics)
    pen.pack("12x")  # the centre by which it is sorted for drawing
    if model.drawn:
        pen.packed_count(len(model.drawn))
        _write_polygons(pen, model.drawn, keys)
        trees.write_drawing_tree(pen, model.drawn)
    if model.degrade is not None:
        pen.u32(model.degrade)


def parse_environment(cursor: Cursor) -> Environment:
    return Environment(dict(cursor.items(lambda c: (c.u32(), _structure(c)))))


def write_environment(pen: Pen, environment: Environment) -> None:
    pen.u32(len(environment.structures))
    for key, structure in environment.structures.items():
        pen.pack("4I", key, len(structure.drawn), len(structure.physics), len(structure.portals))
        keys = _write_vertices(pen, structure)
        _write_polygons(pen, structure.drawn, keys)
        pen.u16s(structure.portals)
        pen.align()
        trees.write_cell_tree(pen, structure.planes)
        _write_polygons(pen, structure.physics, keys)
        trees.write_physics_tree(pen, structure.physics)
        pen.u32(0)  # no drawing tree
        pen.align()


def _gfx_obj(cursor: Cursor, flags: int) -> GfxObj:
    cursor.take(4 * cursor.packed_count())  # surfaces
    vertices = _vertices(cursor)
    physics, drawn, physics_tree, drawing_tree = {}, {}, None, None
    if flags & _HAS_PHYSICS:
        physics = _polygons(cursor, cursor.packed_count(), vertices)
        physics_tree = parse_tree(cursor, TreeKind.PHYSICS)
    cursor.take(12)
    if flags & _IS_DRAWN:
        drawn = _polygons(cursor, cursor.packed_count(), vertices)
        drawing_tree = parse_tree(cursor, TreeKind.DRAWING)
    return GfxObj(
        physics,
        drawn,
        cursor.u32() if flags & _HAS_DEGRADE else None,
        vertex_count=len(vertices),
        physics_tree=physics_tree,
        drawing_tree=drawing_tree,
    )


def _structure(cursor: Cursor) -> Structure:
    drawn_count, physics_count, portal_count = cursor.unpack("3I")
    vertices = _vertices(cursor)
    drawn = _polygons(cursor, drawn_count, vertices)
    portals = cursor.unpack(f"{portal_count}H")
    cursor.align()
    planes = parse_tree(cursor, TreeKind.CELL).planes
    physics = _polygons(cursor, physics_count, vertices)
    physics_tree = parse_tree(cursor, TreeKind.PHYSICS)
    drawing_tree = parse_tree(cursor, TreeKind.DRAWING) if cursor.u32() else None
    cursor.align()
    return Structure(
        physics,
        drawn,
        portals,
        planes,
        vertex_count=len(vertices),
        physics_tree=physics_tree,
        drawing_tree=drawing_tree,
    )


def _vertices(cursor: Cursor) -> dict[int, Vec3]:
    if (kind := cursor.u32()) != _VERTEX_TYPE:
        raise Malformed(f"its vertices are of unknown type {kind}")
    vertices = {}
    for _ in range(cursor.u32()):
        key, texture_points = cursor.unpack("2H")
        vertices[key] = cursor.vector()
        cursor.take(12 + 8 * texture_points)
    return vertices


def _write_vertices(pen: Pen, model: Polygons) -> dict[Vec3, int]:
    polygons = *model.physics.values(), *model.drawn.values()
    corners = dict.fromkeys(corner for polygon in polygons for corner in polygon.corners)
    pen.pack("2I", _VERTEX_TYPE, len(corners))
    for key, corner in enumerate(corners):
        pen.pack("2H6f", key, 0, *corner, *UP)
    return {corner: key for key, corner in enumerate(corners)}


def _polygons(cursor: Cursor, count: int, vertices: dict[int, Vec3]) -> dict[int, Polygon]:
    polygons = {}
    for _ in range(count):
        key, size, stippling, sides = cursor.unpack("HBBI4x")
        try:
            corners = tuple(vertices[each] for each in cursor.unpack(f"{size}H"))
        except KeyError as missing:
            raise Malformed(f"polygon {key} names vertex {missing}, which is absent") from None
        has_back = sides == _TWO_TEXTURES and not stippling & _NO_BACK_TEXTURE
        cursor.take(size * ((not stippling & _NO_FRONT_TEXTURE) + has_back))
        polygons[key] = Polygon(corners, sides != _ONE_SIDED)
    return polygons


def _write_polygons(pen: Pen, polygons: Mapping[int, Polygon], keys: dict[Vec3, int]) -> None:
    for key, (corners, two_sided) in polygons.items():
        pen.pack("HBBI2h", key, len(corners), _NO_FRONT_TEXTURE, two_sided, -1, -1)
        pen.u16s([keys[corner] for corner in corners])
