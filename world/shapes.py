"""The volumes by which bodies collide."""

import functools
import itertools
from collections.abc import Callable
from typing import NamedTuple

import attrs

from portalspace.world.terrain import Ground
from portalspace.world.vectors import ZERO, Vec3


class Sphere(NamedTuple):
    centre: Vec3
    radius: float


class CylSphere(NamedTuple):
    """An upright cylinder standing on `base`."""

    base: Vec3
    radius: float
    height: float


class Plane(NamedTuple):
    normal: Vec3
    offset: float

    def distance(self, point: Vec3) -> float:
        """How far `point` is in front of the plane."""
        return self.normal.dot(point) + self.offset


class Polygon(NamedTuple):
    """A flat, convex outline, which faces the side from which its corners run anticlockwise."""

    corners: tuple[Vec3, ...]
    two_sided: bool = False

    @property
    def plane(self) -> Plane | None:
        """None if the outline has no area."""
        if len(self.corners) < 3:
            return None
        first, *others = self.corners
        area = ZERO
        for second, third in itertools.pairwise(others):
            area = area.plus(second.minus(first).cross(third.minus(first)))
        if not area.length > _LEAST_AREA:
            return None
        normal = area.scaled(1 / area.length)
        return Plane(normal, -sum(map(normal.dot, self.corners)) / len(self.corners))

    def mapped(self, move: Callable[[Vec3], Vec3]) -> "Polygon":
        return Polygon(tuple(map(move, self.corners)), self.two_sided)


_LEAST_AREA = 1e-9
_POINT_BODY = (Sphere(Vec3(0.0, 0.0, 0.1), 0.1),)


@attrs.frozen(cache_hash=True)
class Shape:
    """One body's volumes, at its own scale and in its own axes, and what follows from them."""

    spheres: tuple[Sphere, ...]
    cylspheres: tuple[CylSphere, ...]
    radius: float
    height: float
    step_up: float
    step_down: float
    mesh: tuple[Polygon, ...] = attrs.field(default=(), repr=False)
    """If there is one, it alone obstructs others. Failing that the cylinders do, or the spheres."""
    moving_spheres: tuple[Sphere, ...] = attrs.field(init=False, repr=False, eq=False)
    """What the body itself moves with. Its other volumes only obstruct others."""
    drop: float = attrs.field(init=False, repr=False, eq=False)
    """How far below itself the body finds ground without falling."""
    reach: float = attrs.field(init=False, repr=False, eq=False)
    """A distance from the body's origin beyond which none of its volumes lies."""

    @moving_spheres.default
    def _moving_spheres(self) -> tuple[Sphere, ...]:
        return self.spheres[:2] or _POINT_BODY

    @drop.default
    def _drop(self) -> float:
        spheres = self.moving_spheres
        radius = spheres[0].radius
        if len(spheres) < 2 and self.step_down > 2 * radius:
            return radius / 2
        return self.step_down

    @reach.default
    def _reach(self) -> float:
        spheres = self.spheres or _POINT_BODY
        return max(
            [centre.length + radius for centre, radius in spheres]
            + [base.length + radius + height for base, radius, height in self.cylspheres]
            + [corner.length for polygon in self.mesh for corner in polygon.corners]
        )

    def resting_height(self, ground: Ground) -> float:
        """The z of the body's origin when its first sphere rests on `ground`."""
        centre, radius = self.moving_spheres[0]
        return ground.z - (centre.z - radius) - ground.water_depth / ground.normal.z


@attrs.frozen(cache_hash=True)
class Setup:
    """A model's volumes at scale 1, shared by every object that uses the model."""

    spheres: tuple[Sphere, ...]
    cylspheres: tuple[CylSphere, ...]
    radius: float
    height: float
    step_up: float
    step_down: float
    mesh: tuple[Polygon, ...] = attrs.field(default=(), repr=False)
    motion_table: int = 0
    """The table that the model moves by, unless the server names another. 0 is none."""

    @functools.lru_cache(1024)  # noqa: B019 (a Setup is small, and lives long)
    def shape(self, scale: float = 1.0) -> Shape:
        return Shape(
            tuple(Sphere(s.centre.scaled(scale), s.radius * scale) for s in self.spheres),
            tuple(
                CylSphere(c.base.scaled(scale), c.radius * scale, c.height * scale)
                for c in self.cylspheres
            ),
            self.radius * scale,
            self.height * scale,
            self.step_up * scale,
            self.step_down * scale,
            tuple(polygon.mapped(lambda corner: corner.scaled(scale)) for polygon in self.mesh),
        )


# Stands in for every model that there is no data for.
HUMAN = Setup(
    spheres=(Sphere(Vec3(0.0, 0.0, 0.475), 0.48), Sphere(Vec3(0.0, 0.0, 1.35), 0.48)),
    cylspheres=(CylSphere(ZERO, 0.48, 1.835),),
    radius=0.48,
    height=1.835,
    step_up=0.6,
    step_down=1.5,
)
