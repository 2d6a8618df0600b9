"""Solids in groups. A mesh is turned the way it stands, so a piece need only say where it is.

A dungeon repeats a few structures in four directions, and all their rooms share those meshes.
"""

import functools
from collections.abc import Iterable, Iterator

import attrs

from portalspace.classes import frozen
from portalspace.world.collision.solids import Ball, Bounded, Box, Cylinder, Face, Solid
from portalspace.world.shapes import CylSphere, Polygon, Shape, Sphere
from portalspace.world.vectors import NORTH, Quat, Vec3

CACHED_MESHES = 1024
_CLUSTER_SIZE = 16
_FAR = 1e4
_AXES = [Vec3(*(sign * (axis == i) for i in range(3))) for axis in range(3) for sign in (1.0, -1.0)]


@frozen
class Cluster(Bounded):
    """A few solids that lie together, and can be passed over together."""

    solids: tuple[Solid, ...]


@attrs.frozen(cache_hash=True)
class Mesh(Bounded):
    clusters: tuple[Cluster, ...] = attrs.field(repr=False)

    @classmethod
    def of(cls, solids: Iterable[Solid]) -> "Mesh | None":
        clusters = tuple(_clustered(list(solids)))
        return cls(*Box.joining(c.box for c in clusters), clusters) if clusters else None

    @classmethod
    def of_polygons(cls, polygons: Iterable[Polygon], rotation: Quat) -> "Mesh | None":
        return cls.of(filter(None, (Face.of(each.mapped(rotation.rotate)) for each in polygons)))

    @property
    def solids(self) -> Iterator[Solid]:
        return (solid for cluster in self.clusters for solid in cluster.solids)

    @property
    def faces(self) -> list[Face]:
        return [solid for solid in self.solids if isinstance(solid, Face)]

    def backs_seen(self, point: Vec3) -> int:
        """Of six lines from `point`, how many more meet the back of a face first than a front."""
        faces, count = self.faces, 0
        for axis in _AXES:
            ray = Box.around([point, point.plus(axis.scaled(_FAR))])
            hits = [
                (times, not face.two_sided and face.normal.dot(axis) > 0)
                for face in faces
                if face.west <= ray.east and face.east >= ray.west
                if face.south <= ray.north and face.north >= ray.south
                if face.bottom <= ray.top and face.top >= ray.bottom
                if (times := face.crossing(point, axis)) is not None
            ]
            if hits:
                count += 1 if min(hits)[1] else -1
        return count


@frozen
class Piece(Bounded):
    """A mesh at a place. `guid` is 0 for what is part of the world."""

    mesh: Mesh
    x: float
    y: float
    z: float
    guid: int = 0

    @classmethod
    def at(cls, mesh: Mesh, origin: Vec3, guid: int = 0) -> "Piece":
        return cls(*mesh.box.moved(origin), mesh, *origin, guid)

    @property
    def origin(self) -> Vec3:
        return Vec3(self.x, self.y, self.z)


def mesh_of(shape: Shape, rotation: Quat, *, is_body: bool) -> Mesh | None:
    """What obstructs others, if anything does. Nobody stands on a body's spheres or cylinders."""
    if not (shape.mesh or rotation.x or rotation.y):
        volumes = shape.cylspheres or shape.spheres
        if not any(volume[0].x or volume[0].y for volume in volumes):
            rotation = NORTH  # It is the same from every side.
    return _mesh_of(shape, rotation, not is_body)


@functools.lru_cache(CACHED_MESHES)
def _mesh_of(shape: Shape, rotation: Quat, is_floor: bool) -> Mesh | None:
    turned = rotation.rotate
    if shape.mesh:
        return Mesh.of_polygons(shape.mesh, rotation)
    if shape.cylspheres:
        return Mesh.of(
            Cylinder.of(CylSphere(turned(base), radius, height), is_floor=is_floor)
            for base, radius, height in shape.cylspheres
        )
    return Mesh.of(
        Ball.of(Sphere(turned(centre), radius), is_floor=is_floor)
        for centre, radius in shape.spheres
    )


def _clustered(solids: list[Solid]) -> Iterator[Cluster]:
    """Halves the solids across their longer side until few are left."""
    if not solids:
        return
    box = Box.joining(solid.box for solid in solids)
    if len(solids) <= _CLUSTER_SIZE:
        yield Cluster(*box, tuple(solids))
        return
    is_wide = box.east - box.west > box.north - box.south
    solids.sort(key=lambda s: s.west + s.east if is_wide else s.south + s.north)
    yield from _clustered(solids[: len(solids) // 2])
    yield from _clustered(solids[len(solids) // 2 :])
