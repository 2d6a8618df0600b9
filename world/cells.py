"""The world's grid. A cell id is 0xXXYYCCCC: landblock column, landblock row, cell."""

import math

LANDBLOCK_SIZE = 192.0
CELL_SIZE = 24.0
CELLS_PER_SIDE = 8
LANDBLOCKS_PER_SIDE = 255
FIRST_INDOOR_CELL = 0x100
LAST_INDOOR_CELL = 0xFFFD
NO_CELL = 0

# The game's tolerance for lengths, in metres.
EPSILON = 0.0002

_WHOLE_LANDBLOCK = 0xFFFF
_LAST_OUTDOOR_CELL = CELLS_PER_SIDE**2
_GRID_SIZE = LANDBLOCKS_PER_SIDE * CELLS_PER_SIDE


def is_usable(cell: int) -> bool:
    """Whether a body can be in `cell`, indoors or out."""
    index = cell & 0xFFFF
    return (
        0 <= cell >> 24 < LANDBLOCKS_PER_SIDE
        and cell >> 16 & 0xFF < LANDBLOCKS_PER_SIDE
        and (1 <= index <= _LAST_OUTDOOR_CELL or FIRST_INDOOR_CELL <= index <= LAST_INDOOR_CELL)
    )


def is_indoors(cell: int) -> bool:
    return cell & 0xFFFF >= FIRST_INDOOR_CELL


def from_grid(column: int, row: int) -> int:
    """The outdoor cell there, or NO_CELL past the world's edge."""
    if not (0 <= column < _GRID_SIZE and 0 <= row < _GRID_SIZE):
        return NO_CELL
    block_column, east = divmod(column, CELLS_PER_SIDE)
    block_row, north = divmod(row, CELLS_PER_SIDE)
    return block_column << 24 | block_row << 16 | 1 + east * CELLS_PER_SIDE + north


def locate(cell: int, x: float, y: float) -> tuple[int, float, float]:
    """The outdoor cell under a point of `cell`'s landblock, and the point in its own landblock.

    0xXXYYFFFF also names a landblock. With an unusable `cell`, or past the world's edge, the
    answer is NO_CELL and the same point.
    """
    if EPSILON <= x < LANDBLOCK_SIZE and EPSILON <= y < LANDBLOCK_SIZE and is_usable(cell):
        # Nearly every step of every body stays in its landblock.
        index = 1 + int(x // CELL_SIZE) * CELLS_PER_SIDE + int(y // CELL_SIZE)
        return cell & ~_WHOLE_LANDBLOCK | index, x, y
    if cell & _WHOLE_LANDBLOCK == _WHOLE_LANDBLOCK:
        cell = cell - _WHOLE_LANDBLOCK + 1
    if not (is_usable(cell) and math.isfinite(x) and math.isfinite(y)):
        return NO_CELL, x, y
    x = 0.0 if -EPSILON < x < EPSILON else x
    y = 0.0 if -EPSILON < y < EPSILON else y
    found = from_grid(
        (cell >> 24) * CELLS_PER_SIDE + int(x // CELL_SIZE),
        (cell >> 16 & 0xFF) * CELLS_PER_SIDE + int(y // CELL_SIZE),
    )
    if found == NO_CELL:
        return NO_CELL, x, y
    return found, x % LANDBLOCK_SIZE, y % LANDBLOCK_SIZE


def landblocks_apart(first: int, second: int) -> int:
    """How many landblocks lie from one cell's to another's, a diagonal step counting as one."""
    return max(
        abs((first >> 24) - (second >> 24)), abs((first >> 16 & 0xFF) - (second >> 16 & 0xFF))
    )


def landblocks_around(landblock: int) -> list[int]:
    """The eight that touch landblock 0xXXYY, or fewer at the world's edge."""
    return [
        column << 8 | row
        for column in range((landblock >> 8) - 1, (landblock >> 8) + 2)
        for row in range((landblock & 0xFF) - 1, (landblock & 0xFF) + 2)
        if 0 <= column < LANDBLOCKS_PER_SIDE and 0 <= row < LANDBLOCKS_PER_SIDE
        if column << 8 | row != landblock
    ]
