"""BSP trees. Collision has an index of its own, so the reader walks them and keeps a summary."""

import enum
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from portalspace.world.collision.solids import Box
from portalspace.world.dat.cursor import Cursor, Pen
from portalspace.world.dat.errors import Malformed
from portalspace.world.shapes import Plane, Polygon, Sphere
from portalspace.world.vectors import UP, ZERO, Vec3

# For each tag but LEAF: whether a front child follows, and whether a back one does.
_CHILDREN = {
    **dict.fromkeys(("BPnN", "BPIN", "PORT"), (True, True)),
    **dict.fromkeys(("BPnn", "BPIn"), (True, False)),
    **dict.fromkeys(("BpIN", "BpnN"), (False, True)),
    **dict.fromkeys(("BPOL", "BPFL"), (False, False)),
}
_LEAF_SIZE = 8


class TreeKind(enum.Enum):
    CELL = enum.auto()
    PHYSICS = enum.auto()
    DRAWING = enum.auto()


class Tree(NamedTuple):
    """`planes` are those on the chain of front children. In a cell tree they bound the cell."""

    planes: tuple[Plane, ...]
    sphere: Sphere
    nodes: Mapping[str, int]
    solid_leaves: int
    polygon_refs: int


def parse_tree(cursor: Cursor, kind: TreeKind) -> Tree:
    """A node's own fields follow its children, and trees can be too deep for recursion."""
    planes, nodes, sphere = [], Counter[str](), (0.0,) * 4
    solid_leaves = references = 0
    on_chain = kind is TreeKind.CELL
    waiting: list[str | None] = [None]  # None is a node yet to begin; a tag, one yet to end.
    while waiting:
        tag = waiting.pop()
        if tag is None:
            tag = cursor.take(4)[::-1].decode("latin-1")
            nodes[tag] += 1
            waiting.append(tag)
            if tag == "LEAF":
                cursor.take(4)
                on_chain = False
            elif tag not in _CHILDREN:
                raise Malformed(f"a tree has a node of unknown kind {tag!a}")
            else:
                if on_chain:
                    planes.append(Plane(cursor.vector(), *cursor.floats(1)))
                else:
                    cursor.take(16)
                on_chain = on_chain and _CHILDREN[tag][0]
                waiting += [None] * sum(_CHILDREN[tag])
        elif kind is TreeKind.PHYSICS and tag != "PORT":
            solid_leaves += tag == "LEAF" and bool(cursor.u32())
            sphere = cursor.unpack("4f")
            references += len(cursor.take(2 * cursor.u32())) // 2 if tag == "LEAF" else 0
        elif kind is TreeKind.DRAWING and tag != "LEAF":
            sphere, polygons = cursor.unpack("4f"), cursor.u32()
            cursor.take(2 * polygons + (4 * cursor.u32() if tag == "PORT" else 0))
            references += polygons
    root = Sphere(Vec3(*sphere[:3]), sphere[3])
    return Tree(tuple(planes), root, nodes, solid_leaves, references)


def write_cell_tree(pen: Pen, planes: Sequence[Plane]) -> None:
    for plane in planes:
        _begin(pen, "BPnn", plane)
    pen.pack("4si", b"LEAF"[::-1], 0)


def write_physics_tree(pen: Pen, polygons: Mapping[int, Polygon]) -> None:
    """Halves the space until few polygons are left. It is an index alone: no leaf is solid."""
    sphere = _sphere_around(polygons)
    if len(polygons) > _LEAF_SIZE:
        for normal in Vec3(1.0, 0.0, 0.0), Vec3(0.0, 1.0, 0.0), UP:
            plane = Plane(normal, -normal.dot(sphere.centre))
            sides = {key: list(map(plane.distance, each.corners)) for key, each in polygons.items()}
            front = {key: polygons[key] for key in polygons if max(sides[key]) >= 0}
            back = {key: polygons[key] for key in polygons if min(sides[key]) <= 0}
            if max(len(front), len(back)) <= 0.8 * len(polygons):
                _begin(pen, "BPnN", plane)
                write_physics_tree(pen, front)
                write_physics_tree(pen, back)
                pen.pack("4f", *sphere.centre, sphere.radius)
                return
    pen.pack("4s2i4fI", b"LEAF"[::-1], 0, 0, *sphere.centre, sphere.radius, len(polygons))
    pen.u16s(polygons)


def write_drawing_tree(pen: Pen, polygons: Mapping[int, Polygon]) -> None:
    sphere = _sphere_around(polygons)
    _begin(pen, "BPOL", Plane(UP, 0.0))
    pen.pack("4fI", *sphere.centre, sphere.radius, len(polygons))
    pen.u16s(polygons)


def _begin(pen: Pen, tag: str, plane: Plane) -> None:
    pen.pack("4s4f", tag.encode()[::-1], *plane.normal, plane.offset)


def _sphere_around(polygons: Mapping[int, Polygon]) -> Sphere:
    corners = [corner for polygon in polygons.values() for corner in polygon.corners] or [ZERO]
    box = Box.around(corners)
    centre = Vec3(box.west + box.east, box.south + box.north, box.bottom + box.top).scaled(0.5)
    return Sphere(centre, max(corner.minus(centre).length for corner in corners))
