// One landblock's ground, read at any point. Its grids have a border of the neighbours' vertices.

import { CELL, CELLS_PER_SIDE } from "./grid.js";
import { mix } from "./noise.js";

const SIDE = CELLS_PER_SIDE + 3;
const NEIGHBOURS = [[0, 0, 1, 0], [0, 0, 0, 1], [1, 0, 1, 1], [0, 1, 1, 1]];
const DIAGONALS = [[0, 0, 1, 1], [1, 0, 0, 1]];

const vertex = (i, j) => (i + 1) * SIDE + j + 1;
const cellOf = (metres) => Math.max(0, Math.min(CELLS_PER_SIDE - 1, Math.floor(metres / CELL)));

/** The mean of two rises, held down where one is slight, so that no dip shows at a cliff's foot. */
function tangent(before, after) {
  const limit = 2 * Math.min(Math.abs(before), Math.abs(after));
  return Math.max(-limit, Math.min(limit, (before + after) / 2));
}

/** The cubic through `values[at + 1]` and `values[at + 2]`. */
function curve(values, at, t) {
  const rise = values[at + 2] - values[at + 1];
  const start = tangent(values[at + 1] - values[at], rise);
  const end = tangent(rise, values[at + 3] - values[at + 2]);
  return (
    values[at + 1] + t * (start + t * (3 * rise - 2 * start - end + t * (start + end - 2 * rise)))
  );
}

/** Values at the vertices, smoothly joined. It is read a row of pixels at a time. */
export class Field {
  #row = new Float64Array(SIDE);

  constructor(values) {
    this.values = Float64Array.from(values);
  }

  seekRow(y) {
    const j = cellOf(y);
    for (let i = 0; i < SIDE; i++) this.#row[i] = curve(this.values, i * SIDE + j, y / CELL - j);
  }

  at(x) {
    const i = cellOf(x);
    return curve(this.#row, i, x / CELL - i);
  }
}

/** A vertex value blended between the four around a point, which may be in the border. */
export function blend(values, x, y) {
  const i = Math.floor(x / CELL);
  const j = Math.floor(y / CELL);
  const at = vertex(i, j);
  const u = x / CELL - i;
  const south = mix(values[at], values[at + SIDE], u);
  return mix(south, mix(values[at + 1], values[at + SIDE + 1], u), y / CELL - j);
}

/** For each cell, the stretches of road that touch it, as [x, y, x, y]. */
export function roadsByCell(roads) {
  const joins = (i, j, links) =>
    links
      .filter(([a, b, c, d]) => roads[vertex(i + a, j + b)] && roads[vertex(i + c, j + d)])
      .map(([a, b, c, d]) => [i + a, j + b, i + c, j + d].map((steps) => steps * CELL));
  const stretches = [];
  for (let i = -1; i <= CELLS_PER_SIDE; i++) {
    for (let j = -1; j <= CELLS_PER_SIDE; j++) {
      const straight = joins(i, j, NEIGHBOURS);
      stretches.push(...(straight.length ? straight : joins(i, j, DIAGONALS)));
    }
  }
  return Array.from({ length: CELLS_PER_SIDE ** 2 }, (_, cell) => {
    const [i, j] = [Math.floor(cell / CELLS_PER_SIDE), cell % CELLS_PER_SIDE];
    const isCorner = (x, y) =>
      Math.max(Math.abs(x / CELL - i - 0.5), Math.abs(y / CELL - j - 0.5)) < 1;
    return stretches.filter(([a, b, c, d]) => isCorner(a, b) || isCorner(c, d));
  });
}

export function distanceToRoad(cells, x, y) {
  let nearest = Infinity;
  for (const road of cells[cellOf(x) * CELLS_PER_SIDE + cellOf(y)]) {
    const dx = road[2] - road[0];
    const dy = road[3] - road[1];
    const part = Math.max(
      0,
      Math.min(1, ((x - road[0]) * dx + (y - road[1]) * dy) / (dx * dx + dy * dy)),
    );
    nearest = Math.min(nearest, (x - road[0] - part * dx) ** 2 + (y - road[1] - part * dy) ** 2);
  }
  return Math.sqrt(nearest);
}

/** `cliffs` has a bit for the south, east, north and west quarter of each cell. */
export function isCliff(cliffs, x, y) {
  const i = cellOf(x);
  const j = cellOf(y);
  const u = x / CELL - i - 0.5;
  const v = y / CELL - j - 0.5;
  const quarter = Math.abs(v) > Math.abs(u) ? (v < 0 ? 0 : 2) : u > 0 ? 1 : 3;
  return (cliffs[i * CELLS_PER_SIDE + j] >> quarter) & 1;
}
