"""The geometry that SetPosition and Movement ask the worker to read."""

import logging
from typing import NamedTuple

import attrs

from portalspace.actors.game_data import GameData
from portalspace.classes import frozen
from portalspace.runtime.workers import Work
from portalspace.world import cells
from portalspace.world.animation import MotionTable
from portalspace.world.collision.neighbourhood import Neighbourhood
from portalspace.world.collision.sites import Site
from portalspace.world.dat.errors import DatError
from portalspace.world.geometry import GeometryUnavailable
from portalspace.world.shapes import HUMAN, Setup

logger = logging.getLogger("portalspace.geometry")


class ModelData(NamedTuple):
    setup: Setup
    motion_table: MotionTable | None = None


@frozen
class ReadModel(Work):
    """Gives a `ModelData`. A `motion_table` of 0 is the Setup's own, and None is not to be read."""

    expected = (GeometryUnavailable,)

    setup: int
    motion_table: int | None

    def run(self, source: GameData) -> ModelData:
        try:
            setup = source.geometry.setup(self.setup)
        except DatError as error:  # Unlike other failures, it would not pass with time.
            logger.warning("%s; a human's shape is used instead", error)
            setup = HUMAN
        read = getattr(source.geometry, "motion_table", None)
        if read is None or self.motion_table is None:
            return ModelData(setup)
        try:
            return ModelData(setup, read(self.motion_table or setup.motion_table))
        except GeometryUnavailable as error:
            logger.warning("%s; nominal speeds are used instead", error)
            return ModelData(setup)


@frozen
class ReadNeighbourhood(Work):
    """Gives a `Neighbourhood`. It is not kept: the geometry has its own cache of the parts."""

    expected = (GeometryUnavailable,)
    keep = False

    landblock: int = attrs.field(repr="0x{:04X}".format)
    indoors: bool

    @classmethod
    def around(cls, cell: int) -> "ReadNeighbourhood":
        return cls(cell >> 16, cells.is_indoors(cell))

    def run(self, source: GameData) -> Neighbourhood:
        first_cell = cells.FIRST_INDOOR_CELL if self.indoors else 1
        return Neighbourhood.load(source.geometry, self.landblock << 16 | first_cell)


def lacks_terrain(neighbourhood: Neighbourhood, cell: int) -> bool:
    """Whether `cell` is outdoors in a landblock that the server has and the files do not."""
    is_expected = neighbourhood.has_terrain and not cells.is_indoors(cell)
    return is_expected and neighbourhood.terrain(cell >> 16) is None


def unknown(read: Neighbourhood) -> Neighbourhood:
    """Stands for a place where what was read is no use, and bodies go by the server's word."""
    sites = (Site(read.centre, None, faults=read.faults),) if read.faults else ()
    return Neighbourhood(read.centre, has_terrain=False, knows_walls=False, sites=sites)
