"""The part of the world that one client has loaded."""

import contextlib

import attrs

from portalspace.classes import frozen
from portalspace.world import cells
from portalspace.world.collision.sites import Site, site_of
from portalspace.world.geometry import Geometry, GeometryUnavailable, IndoorCell
from portalspace.world.shapes import HUMAN, Setup
from portalspace.world.terrain import Landblock


@frozen
class Neighbourhood:
    """A `Geometry` with walls that reads no file, and so may be used in an actor's turn.

    It raises GeometryUnavailable for a landblock that it does not hold, and knows no Setups.
    """

    centre: int
    has_terrain: bool
    knows_walls: bool
    sites: tuple[Site, ...] = attrs.field(repr=False)

    @classmethod
    def load(cls, geometry: Geometry, cell: int) -> "Neighbourhood":
        """The landblock of `cell` and, unless it is a dungeon, the eight around it.

        It is slow, and raises GeometryUnavailable if the middle one cannot be read.
        """
        centre = cell >> 16
        sites = [_load(geometry, centre)]
        if not (sites[0].is_dungeon and cells.is_indoors(cell)):
            for landblock in cells.landblocks_around(centre):
                with contextlib.suppress(GeometryUnavailable):
                    sites.append(_load(geometry, landblock))
        return cls(centre, geometry.has_terrain, hasattr(geometry, "site"), tuple(sites))

    @property
    def faults(self) -> tuple[str, ...]:
        """The records that could not be read, each of which has cost some place its walls."""
        return tuple(dict.fromkeys(fault for site in self.sites for fault in site.faults))

    def site(self, landblock: int) -> Site | None:
        return self._held(landblock) if self.knows_walls else None

    def terrain(self, landblock: int) -> Landblock | None:
        return self._held(landblock).terrain

    def indoor_cell(self, cell: int) -> IndoorCell | None:
        room = self._held(cell >> 16).room(cell)
        return IndoorCell(room.seen_from_outside, frozenset(room.visible)) if room else None

    def setup(self, setup_id: int) -> Setup:
        return HUMAN

    def _held(self, landblock: int) -> Site:
        for site in self.sites:
            if site.landblock == landblock:
                return site
        raise GeometryUnavailable(f"landblock 0x{landblock:04X} is not loaded")


def _load(geometry: Geometry, landblock: int) -> Site:
    return site_of(geometry, landblock) or Site(
        landblock, geometry.terrain(landblock) if geometry.has_terrain else None
    )
