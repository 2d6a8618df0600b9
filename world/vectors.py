"""Vectors and rotations. Metres; +X is east, +Y north, +Z up; a body faces its own +Y."""

import math
from typing import Any, NamedTuple

_new = tuple.__new__


class Vec3(NamedTuple):
    """A point or a displacement."""

    x: float = 0.0
    y: float = 0.0
    z: float = 0.0

    def plus(self, other: "Vec3") -> "Vec3":
        return _new(Vec3, (self.x + other.x, self.y + other.y, self.z + other.z))

    def minus(self, other: "Vec3") -> "Vec3":
        return _new(Vec3, (self.x - other.x, self.y - other.y, self.z - other.z))

    def scaled(self, factor: float) -> "Vec3":
        return _new(Vec3, (self.x * factor, self.y * factor, self.z * factor))

    def dot(self, other: "Vec3") -> float:
        return self.x * other.x + self.y * other.y + self.z * other.z

    def cross(self, other: "Vec3") -> "Vec3":
        (a, b, c), (x, y, z) = self, other
        return Vec3(b * z - c * y, c * x - a * z, a * y - b * x)

    @property
    def length(self) -> float:
        return math.hypot(*self)


class Quat(NamedTuple):
    """A rotation, with w first as on the wire."""

    w: float = 1.0
    x: float = 0.0
    y: float = 0.0
    z: float = 0.0

    @classmethod
    def from_heading(cls, degrees: float) -> "Quat":
        half = math.radians(degrees) / 2
        return cls(math.cos(half), 0.0, 0.0, -math.sin(half))

    @property
    def heading(self) -> float:
        """Degrees clockwise from north, from 0 to 360."""
        w, x, y, z = self
        east = 2 * (x * y - w * z)
        north = w * w - x * x + y * y - z * z
        return math.degrees(math.atan2(east, north)) % 360

    def rotate(self, vector: Vec3) -> Vec3:
        """`vector`, given in the body's own axes, in the world's."""
        (w, i, j, k), (x, y, z) = self, vector
        # Twice the cross product of the axis and the vector.
        tx, ty, tz = (j * z - k * y) * 2, (k * x - i * z) * 2, (i * y - j * x) * 2
        return Vec3(
            x + tx * w + (j * tz - k * ty),
            y + ty * w + (k * tx - i * tz),
            z + tz * w + (i * ty - j * tx),
        )


# `attrs.asdict` copies a tuple by passing its class one list, which would all land in the first
# field. So these two also take such a list. A NamedTuple cannot define `__new__` in its body.
def _vec3(cls: type[Vec3], x: Any = 0.0, y: float = 0.0, z: float = 0.0) -> Vec3:
    return _new(cls, x if type(x) is list else (x, y, z))


def _quat(cls: type[Quat], w: Any = 1.0, x: float = 0.0, y: float = 0.0, z: float = 0.0) -> Quat:
    return _new(cls, w if type(w) is list else (w, x, y, z))


Vec3.__new__, Quat.__new__ = _vec3, _quat  # type: ignore[assignment]

ZERO = Vec3()
UP = Vec3(0.0, 0.0, 1.0)
NORTH = Quat()


class Frame(NamedTuple):
    """Where a model stands, and how it is turned."""

    origin: Vec3 = ZERO
    rotation: Quat = NORTH

    def place(self, point: Vec3) -> Vec3:
        """`point`, given in the model's own axes, in those of whatever holds the model."""
        return self.origin.plus(self.rotation.rotate(point))
