"""Finds the cells that a body has passed through within one step."""

from collections.abc import Callable

from portalspace.world import cells
from portalspace.world.collision.sites import OUTDOORS, site_of
from portalspace.world.geometry import Geometry
from portalspace.world.position import Position

# A corner that is cut more finely than a step halved this often is not worth a report.
_HALVINGS = 8


def cells_between(
    geometry: Geometry,
    start: Position,
    end: Position,
    position_after: Callable[[float], Position],
    low: float = 0.0,
    high: float = 1.0,
) -> tuple[Position, ...]:
    """A position in each, such that a portal joins each cell to the next.

    `position_after` says where the body is after a fraction of the step.
    """
    if high - low < 0.5**_HALVINGS or are_joined(geometry, start.cell, end.cell):
        return ()
    fraction = (low + high) / 2
    middle = position_after(fraction)
    return (
        *cells_between(geometry, start, middle, position_after, low, fraction),
        *(() if middle.cell in (start.cell, end.cell) else (middle,)),
        *cells_between(geometry, middle, end, position_after, fraction, high),
    )


def are_joined(geometry: Geometry, one: int, other: int) -> bool:
    """True also of any two cells outdoors, and of a room that is unknown."""
    inner, outer = (one, other) if cells.is_indoors(one) else (other, one)
    if one == other or not cells.is_indoors(inner):
        return True
    site = site_of(geometry, inner >> 16)
    room = site.room(inner) if site else None
    wanted = outer if cells.is_indoors(outer) else OUTDOORS
    return room is None or any(portal.leads_to == wanted for portal in room.portals)
