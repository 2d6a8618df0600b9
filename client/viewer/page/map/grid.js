// The world's measures, in metres, and the size of a painted tile.

export const LANDBLOCK = 192;
export const CELL = 24;
export const CELLS_PER_SIDE = 8;
export const ROOM = 10;
export const TILE_PIXELS = 256;
