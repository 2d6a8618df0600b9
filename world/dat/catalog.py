"""The portal file's records, which all landblocks share, each read when it is first wanted."""

import functools
from typing import NamedTuple

import attrs
from immutables import Map

from portalspace.world.animation import Animation, MotionTable
from portalspace.world.dat import land, models, motions, setups
from portalspace.world.dat.container import Container
from portalspace.world.shapes import Polygon, Setup, Sphere
from portalspace.world.vectors import ZERO

CACHED_MODELS = 4096
CACHED_ENVIRONMENTS = 32
CACHED_MOTION_TABLES = 128


class Model(NamedTuple):
    """A Setup with its mesh, or a lone GfxObj as one. `sphere` is roughly round all of it."""

    setup: Setup
    sphere: Sphere


class Catalog:
    """Each cache drops what was used least recently. A failed read raises, and is not kept."""

    def __init__(self, portal: Container) -> None:
        self.file = portal
        self.model = functools.lru_cache(CACHED_MODELS)(self._read_model)
        self.scene = functools.lru_cache(CACHED_MODELS)(self._read_scene)
        self.animation = functools.lru_cache(CACHED_MODELS)(self._read_animation)
        self.environment = functools.lru_cache(CACHED_ENVIRONMENTS)(self._read_environment)
        self.motion_table = functools.lru_cache(CACHED_MOTION_TABLES)(self._read_motion_table)

    @functools.cached_property
    def region(self) -> land.Region:
        return self.file.require(land.REGION_ID, land.parse_region)

    def _read_model(self, model_id: int) -> Model | None:
        if model_id in models.GFX_OBJ_IDS:
            if (lone := self.file.parse(model_id, models.parse_solid_gfx_obj)) is None:
                return None
            sphere = lone.physics_tree.sphere if lone.physics_tree else Sphere(ZERO, 0.0)
            return Model(Setup((), (), 0.0, 0.0, 0.0, 0.0, tuple(lone.physics.values())), sphere)
        is_setup = model_id in setups.SETUP_IDS
        entry = self.file.parse(model_id, setups.parse_setup) if is_setup else None
        if entry is None:
            return None
        mesh = tuple(polygon for part in entry.parts for polygon in self._polygons(part))
        return Model(attrs.evolve(entry.setup, mesh=mesh), entry.sorting_sphere)

    def _polygons(self, part: setups.Part) -> list[Polygon]:
        model = self.model(part.model) if part.model in models.GFX_OBJ_IDS else None
        return [
            polygon.mapped(lambda corner: part.frame.place(corner.scaled(part.scale)))
            for polygon in (model.setup.mesh if model else ())
        ]

    def _read_scene(self, scene_id: int) -> land.Scene:
        return self.file.require(scene_id, land.parse_scene)

    def _read_environment(self, environment_id: int) -> models.Environment:
        return self.file.require(environment_id, models.parse_environment)

    def _read_animation(self, animation_id: int) -> Animation:
        return self.file.require(animation_id, motions.parse_animation)

    def _read_motion_table(self, table_id: int) -> MotionTable | None:
        is_table = table_id in motions.MOTION_TABLE_IDS
        table = self.file.parse(table_id, motions.parse_motion_table) if is_table else None
        if table is None:
            return None
        named = {clip.animation for entry in table.entries for clip in entry.clips}
        return table._replace(animations=Map({each: self.animation(each) for each in named}))
