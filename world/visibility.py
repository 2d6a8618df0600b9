"""Which cells the player can still see. The server silently forgets whatever is in the others."""

from portalspace.world import cells
from portalspace.world.geometry import Geometry, GeometryUnavailable

# The server sends a new create only for what has been out of sight for this long.
FORGET_AFTER_SECONDS = 25.0


def can_see(geometry: Geometry, viewer_cell: int, cell: int) -> bool:
    """Where indoor data is missing or unreadable, the answer leans to yes.

    An object that is forgotten too early is lost, as the server does not send it again.
    """
    if cell == viewer_cell:
        return True
    if cells.landblocks_apart(viewer_cell, cell) > 1:
        return False
    try:
        return _can_see_nearby(geometry, viewer_cell, cell)
    except GeometryUnavailable:
        return True


def _can_see_nearby(geometry: Geometry, viewer_cell: int, cell: int) -> bool:
    room = geometry.indoor_cell(viewer_cell) if cells.is_indoors(viewer_cell) else None
    if room is not None:
        if cell in room.visible_cells:
            return True
        if not room.seen_from_outside:
            return False
    other = geometry.indoor_cell(cell) if cells.is_indoors(cell) else None
    return other is None or other.seen_from_outside
