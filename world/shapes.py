"""The volumes by which bodies collide."""

import functools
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


_POINT_BODY = (Sphere(Vec3(0.0, 0.0, 0.1), 0.1),)


@attrs.frozen
class Shape:
    """One body's volumes, at its own scale and in its own axes, and what follows from them."""

    spheres: tuple[Sphere, ...]
    cylspheres: tuple[CylSphere, ...]
    radius: float
    height: float
    step_up: float
    step_down: float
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
        )

    def resting_height(self, ground: Ground) -> float:
        """The z of the body's origin when its first sphere rests on `ground`."""
        centre, radius = self.moving_spheres[0]
        return ground.z - (centre.z - radius) - ground.water_depth / ground.normal.z


@attrs.frozen
class Setup:
    """A model's volumes at scale 1, shared by every object that uses the model."""

    spheres: tuple[Sphere, ...]
    cylspheres: tuple[CylSphere, ...]
    radius: float
    height: float
    step_up: float
    step_down: float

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
