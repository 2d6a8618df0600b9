"""Which cells the player can still see. The server silently forgets whatever is in the others."""

from portalspace.world import cells
from portalspace.world.geometry import Geometry, GeometryUnavailable, IndoorCell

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


def viewpoint_of(geometry: Geometry, cell: int) -> int | None:
    """Cells with one viewpoint see the same. None, while the room cannot be read, is like no other.

    Outdoors, and in rooms that the data lacks, it is the whole landblock.
    """
    try:
        return cell if _room(geometry, cell) else cell | 0xFFFF
    except GeometryUnavailable:
        return None


def _room(geometry: Geometry, cell: int) -> IndoorCell | None:
    return geometry.indoor_cell(cell) if cells.is_indoors(cell) else None


def _can_see_nearby(geometry: Geometry, viewer_cell: int, cell: int) -> bool:
    room = _room(geometry, viewer_cell)
    if room is not None:
        if cell in room.visible_cells:
            return True
        if not room.seen_from_outside:
            return False
    other = _room(geometry, cell)
    return other is None or other.seen_from_outside
