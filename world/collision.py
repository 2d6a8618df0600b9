"""Bodies against bodies, and what a collision does to a velocity."""

import math

import attrs

from portalspace.world.cells import EPSILON
from portalspace.world.position import Position
from portalspace.world.shapes import CylSphere, Shape, Sphere
from portalspace.world.vectors import ZERO, Vec3

DEFAULT_ELASTICITY = 0.05


@attrs.frozen
class Obstacle:
    """Another body. An ethereal one is touched, but is never in the way."""

    guid: int
    shape: Shape
    position: Position
    ethereal: bool = False

    def overlaps(self, shape: Shape, position: Position) -> bool:
        """Whether a body of `shape` at `position` would be partly inside this one."""
        offset = self.position.offset_to(position)
        movers = [
            Sphere(offset.plus(position.rotation.rotate(centre)), radius)
            for centre, radius in shape.moving_spheres
        ]
        turned = self.position.rotation.rotate
        if self.shape.cylspheres:
            cylinders = (CylSphere(turned(base), *size) for base, *size in self.shape.cylspheres)
            return any(_in_cylinder(mover, c) for c in cylinders for mover in movers)
        spheres = (Sphere(turned(centre), radius) for centre, radius in self.shape.spheres)
        return any(_in_sphere(mover, sphere) for sphere in spheres for mover in movers)


def respond(
    velocity: Vec3,
    normal: Vec3 | None,
    *,
    was_walkable: bool,
    walkable: bool,
    elasticity: float = DEFAULT_ELASTICITY,
    inelastic: bool = False,
) -> Vec3:
    """The velocity after meeting a surface. A body that stays on its feet does not bounce."""
    if normal is None or (was_walkable and walkable):
        return velocity
    if inelastic:
        return ZERO
    approach = velocity.dot(normal)
    if approach >= 0:
        return velocity
    return velocity.minus(normal.scaled(approach * (1 + elasticity)))


def _in_sphere(mover: Sphere, sphere: Sphere) -> bool:
    return math.dist(mover.centre, sphere.centre) <= mover.radius + sphere.radius - EPSILON


def _in_cylinder(mover: Sphere, cylinder: CylSphere) -> bool:
    east, north, up = mover.centre.minus(cylinder.base)
    margin = mover.radius - EPSILON
    return (
        math.hypot(east, north) <= cylinder.radius + margin
        and -margin <= up <= cylinder.height + margin
    )
