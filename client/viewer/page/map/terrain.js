// The ground, as tiles that a worker paints. Each level has tiles half as wide as the one before.

import { LANDBLOCK, TILE_PIXELS } from "./grid.js";

const DEEPEST_LEVEL = 5;
const LANDBLOCKS_PER_SIDE = 255;
const TILES_KEPT = 400;
const LANDBLOCKS_KEPT = 1024;
const LANDBLOCKS_PER_FRAME = 4;
const TILES_IN_HAND = 2;

const keyOf = (level, column, row) => `${level}/${column}/${row}`;

/** Makes `key` the most recently used, and drops the least once there are more than `limit`. */
function keep(cache, key, value, limit) {
  cache.delete(key);
  cache.set(key, value);
  if (cache.size <= limit) return;
  const [oldest, dropped] = cache.entries().next().value;
  dropped?.close?.();
  cache.delete(oldest);
}

function resize(source, side) {
  const canvas = new OffscreenCanvas(side, side);
  canvas.getContext("2d", { alpha: false }).drawImage(...source, 0, 0, side, side);
  return canvas.transferToImageBitmap();
}

export class Terrain {
  /** Landblocks in view that the viewer has not sent yet. */
  missing = [];
  /** Whether the last drawing had every tile at its full detail. */
  sharp = false;
  #landblocks = new Map();
  #tiles = new Map();
  /** The tiles on the screen, each resampled once to the size that it is drawn at. */
  #fitted = new Map();
  #painting = new Set();
  #painter = new Worker(new URL("painter.js", import.meta.url), { type: "module" });

  constructor() {
    this.#painter.onmessage = ({ data: { key, image } }) => {
      if (this.#painting.delete(key)) keep(this.#tiles, key, image, TILES_KEPT);
    };
  }

  clear() {
    for (const each of [this.#landblocks, this.#tiles, this.#fitted, this.#painting]) each.clear();
  }

  learn(landblocks) {
    for (const { id, ground } of landblocks) keep(this.#landblocks, id, ground, LANDBLOCKS_KEPT);
    this.missing = this.missing.filter((id) => !this.#landblocks.has(id));
  }

  draw(context, camera) {
    const { density } = camera;
    const wanted = Math.log2((camera.scale * Math.min(density, 1.5) * LANDBLOCK) / TILE_PIXELS);
    const level = Math.max(0, Math.min(DEEPEST_LEVEL, Math.ceil(wanted - 0.25)));
    const size = LANDBLOCK / 2 ** level;
    const side = Math.ceil(size * camera.scale * density);
    const [wereFitted, fitted] = [this.#fitted, new Map()];
    const missing = new Set();
    this.sharp = true;
    for (const [column, row] of camera.squaresInView(size)) {
      const [east, north] = [column >> level, row >> level];
      if (Math.min(east, north) < 0 || Math.max(east, north) >= LANDBLOCKS_PER_SIDE) continue;
      const id = (east << 8) | north;
      const ground = this.#landblocks.get(id);
      if (ground === null) continue;
      this.sharp &&= this.#tiles.has(keyOf(level, column, row));
      if (!ground) {
        missing.add(id);
        continue;
      }
      this.#order(ground, 0, east, north);
      this.#order(ground, level, column, row);
      let source = this.#best(level, column, row);
      if (!source) continue;
      if (!camera.zooming) {
        const key = `${keyOf(level, column, row)} ${side} ${source.at(-1)}`;
        fitted.set(key, wereFitted.get(key) ?? resize(source, side));
        source = [fitted.get(key)];
      }
      const corner = [camera.screenX(column * size), camera.screenY((row + 1) * size)];
      context.drawImage(
        ...source,
        ...corner.map((edge) => camera.snap(edge)),
        side / density,
        side / density,
      );
    }
    this.#fitted = fitted;
    this.missing = [...missing].slice(0, LANDBLOCKS_PER_FRAME);
  }

  #order(ground, level, column, row) {
    const key = keyOf(level, column, row);
    if (this.#tiles.has(key) || this.#painting.has(key) || this.#painting.size >= TILES_IN_HAND)
      return;
    this.#painting.add(key);
    this.#painter.postMessage({ key, ground, level, column, row });
  }

  /** The tile, or else the part of a coarser one that covers it. */
  #best(level, column, row) {
    for (let up = 0; up <= level; up++) {
      const key = keyOf(level - up, column >> up, row >> up);
      const image = this.#tiles.get(key);
      if (!image) continue;
      keep(this.#tiles, key, image, TILES_KEPT);
      const [last, side] = [2 ** up - 1, TILE_PIXELS >> up];
      return [image, (column & last) * side, (last - (row & last)) * side, side, side];
    }
    return null;
  }
}
