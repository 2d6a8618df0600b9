"""The Geometry, with walls, that a portal file and a cell file hold between them."""

import functools

from portalspace.world import cells
from portalspace.world.animation import MotionTable
from portalspace.world.collision.sites import Site
from portalspace.world.dat import land, places, setups
from portalspace.world.dat.catalog import Catalog
from portalspace.world.dat.container import Container
from portalspace.world.dat.errors import DatError
from portalspace.world.dat.survey import Survey
from portalspace.world.dat.tables import read_tables
from portalspace.world.geometry import IndoorCell
from portalspace.world.rules.tables import Tables
from portalspace.world.shapes import HUMAN, Setup
from portalspace.world.terrain import Landblock

CACHED_LANDBLOCKS = 4096
CACHED_INDOOR_CELLS = 4096
CACHED_SITES = 128


class DatGeometry:
    """Reads on first use. Each cache drops what was used least recently."""

    has_terrain = True

    def __init__(self, portal: Container, cell: Container) -> None:
        region = portal.parse(land.REGION_ID, land.parse_heights)
        if region is None:
            raise DatError(f"{portal.name} is not the game's main portal file: it has no Region")
        self.portal_file, self.cell_file = portal, cell
        self._catalog = Catalog(portal)
        self._height_table = region.height_table
        self._landblocks = functools.lru_cache(CACHED_LANDBLOCKS)(self._read_landblock)
        self._indoor_cells = functools.lru_cache(CACHED_INDOOR_CELLS)(self._read_indoor_cell)
        self._sites = functools.lru_cache(CACHED_SITES)(self._read_site)

    @functools.cached_property
    def tables(self) -> Tables:
        """The rules that come in the same files."""
        return read_tables(self.portal_file)

    def terrain(self, landblock: int) -> Landblock | None:
        return self._landblocks(landblock)

    def setup(self, setup_id: int) -> Setup:
        # A server may name a bare mesh, or a model from its own additions to the data.
        model = self._catalog.model(setup_id) if setup_id in setups.SETUP_IDS else None
        return HUMAN if model is None else model.setup

    def indoor_cell(self, cell: int) -> IndoorCell | None:
        return self._indoor_cells(cell)

    def site(self, landblock: int) -> Site:
        """It never raises. What could not be read is in the Site's `faults`."""
        return self._sites(landblock)

    def motion_table(self, table_id: int) -> MotionTable | None:
        """With its animations. None if the data lacks it."""
        return self._catalog.motion_table(table_id)

    def _read_entry(self, landblock: int) -> land.LandblockEntry | None:
        return self.cell_file.parse(land.landblock_entry_id(landblock), land.parse_landblock)

    def _read_landblock(self, landblock: int) -> Landblock | None:
        if (entry := self._read_entry(landblock)) is None:
            return None
        heights = tuple(self._height_table[index] for index in entry.heights)
        return Landblock(landblock, heights, entry.terrain)

    def _read_site(self, landblock: int) -> Site:
        try:
            entry, terrain = self._read_entry(landblock), self.terrain(landblock)
        except DatError as error:
            return Site(landblock, None, faults=(str(error),))
        return Survey(self._catalog, self.cell_file, landblock).site(entry, terrain)

    def _read_indoor_cell(self, cell: int) -> IndoorCell | None:
        if not (cells.is_usable(cell) and cells.is_indoors(cell)):
            return None
        if (record := self.cell_file.parse(cell, places.parse_cell)) is None:
            return None
        visible = frozenset(cell & ~0xFFFF | other for other in record.visible)
        return IndoorCell(record.seen_from_outside, visible)
