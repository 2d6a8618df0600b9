"""Animations, and the tables that say which of them a creature plays for each command."""

from collections.abc import Mapping
from typing import NamedTuple

from immutables import Map

from portalspace.world.vectors import Frame, Vec3


class Hook(NamedTuple):
    """Something that happens at a frame. Kind 3 is a blow."""

    frame: int
    kind: int
    direction: int


class Animation(NamedTuple):
    """`steps` has the root's move at each frame, or is empty. The parts' poses are not kept."""

    parts: int
    frames: int
    steps: tuple[Frame, ...] = ()
    hooks: tuple[Hook, ...] = ()


class Clip(NamedTuple):
    """Frames `low` to `high` (-1 is the last) of an animation, at `rate` frames a second."""

    animation: int
    low: int
    high: int
    rate: float


class MotionEntry(NamedTuple):
    clips: tuple[Clip, ...]
    bits: int = 0
    velocity: Vec3 | None = None
    omega: Vec3 | None = None


class MotionTable(NamedTuple):
    """A key is `(stance << 16 | command & 0xFFFFFF) % 2**32`.

    `links` maps the key of the motion that is left, then the whole command that is entered.
    `animations` has those that the entries name.
    """

    default_stance: int
    stance_defaults: Mapping[int, int]
    cycles: Mapping[int, MotionEntry]
    modifiers: Mapping[int, MotionEntry]
    links: Mapping[int, Mapping[int, MotionEntry]]
    animations: Mapping[int, Animation] = Map()

    @property
    def entries(self) -> list[MotionEntry]:
        groups = self.cycles, self.modifiers, *self.links.values()
        return [entry for group in groups for entry in group.values()]
