"""The Geometry that a portal file and a cell file hold between them."""

import functools

from portalspace.world import cells
from portalspace.world.dat import land, setups
from portalspace.world.dat.container import Container
from portalspace.world.dat.errors import DatError
from portalspace.world.geometry import IndoorCell
from portalspace.world.shapes import HUMAN, Setup
from portalspace.world.terrain import Landblock

CACHED_LANDBLOCKS = 4096
CACHED_SETUPS = 4096
CACHED_INDOOR_CELLS = 4096


class DatGeometry:
    """Each cache drops what was used least recently. A failed read is not kept."""

    has_terrain = True

    def __init__(self, portal: Container, cell: Container) -> None:
        region = portal.parse(land.REGION_ID, land.parse_region)
        if region is None:
            raise DatError(f"{portal.name} is not the game's main portal file: it has no Region")
        self._portal = portal
        self._cell = cell
        self._height_table = region.height_table
        self._landblocks = functools.lru_cache(CACHED_LANDBLOCKS)(self._read_landblock)
        self._setups = functools.lru_cache(CACHED_SETUPS)(self._read_setup)
        self._indoor_cells = functools.lru_cache(CACHED_INDOOR_CELLS)(self._read_indoor_cell)

    def terrain(self, landblock: int) -> Landblock | None:
        return self._landblocks(landblock)

    def setup(self, setup_id: int) -> Setup:
        return self._setups(setup_id)

    def indoor_cell(self, cell: int) -> IndoorCell | None:
        return self._indoor_cells(cell)

    def _read_landblock(self, landblock: int) -> Landblock | None:
        entry = self._cell.parse(land.landblock_entry_id(landblock), land.parse_landblock)
        if entry is None:
            return None
        heights = tuple(self._height_table[index] for index in entry.heights)
        return Landblock(landblock, heights, entry.terrain)

    def _read_setup(self, setup_id: int) -> Setup:
        # A server may name a bare mesh, or a model from its own additions to the data.
        if setup_id not in setups.SETUP_IDS:
            return HUMAN
        entry = self._portal.parse(setup_id, setups.parse_setup)
        return HUMAN if entry is None else entry.setup

    def _read_indoor_cell(self, cell: int) -> IndoorCell | None:
        if not (cells.is_usable(cell) and cells.is_indoors(cell)):
            return None
        return self._cell.parse(cell, functools.partial(land.parse_indoor_cell, cell))
