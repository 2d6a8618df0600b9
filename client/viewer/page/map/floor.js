// What stands in for terrain: a plain grid without data, and indoors without a floor plan, the
// squares that something has been seen to stand in.

import { CELL, LANDBLOCK, ROOM } from "./grid.js";
import { grain } from "./noise.js";

const STOREY = 6;
const TORCH = 22;
const ROOMS_KEPT = 4096;
const SIDES = [
  [1, 0],
  [-1, 0],
  [0, 1],
  [0, -1],
];

/** Rules a line every `spacing` metres, unless they would crowd. */
function rule(context, camera, spacing, colour) {
  if (spacing * camera.scale < 12) return;
  const corner = camera.toWorld({ x: 0, y: 0 });
  const step = spacing * camera.scale;
  context.fillStyle = colour;
  for (
    let x = camera.screenX(Math.ceil(corner.x / spacing) * spacing);
    x < camera.width;
    x += step
  ) {
    context.fillRect(x - 0.5, 0, 1, camera.height);
  }
  for (
    let y = camera.screenY(Math.floor(corner.y / spacing) * spacing);
    y < camera.height;
    y += step
  ) {
    context.fillRect(0, y - 0.5, camera.width, 1);
  }
}

export function drawPlain(context, camera) {
  context.fillStyle = "#2b3a31";
  context.fillRect(0, 0, camera.width, camera.height);
  rule(context, camera, CELL / 6, "#ffffff07");
  rule(context, camera, CELL, "#ffffff10");
  rule(context, camera, LANDBLOCK, "#e8c98730");
}

/** Dungeons are built of squares of 10 m. Walls are unknown, so only floor is drawn. */
export class GuessedRooms {
  #seen = new Map();
  #landblock = null;
  #trail = null;

  clear() {
    this.#seen.clear();
    this.#trail = null;
  }

  survey({ figures, trail }, landblock) {
    if (landblock !== this.#landblock) this.clear();
    this.#landblock = landblock;
    const standing = [...figures.values()].filter(({ kind }) => kind !== "projectile");
    const walked =
      trail === this.#trail ? [] : trail.filter(({ cell }) => cell >>> 16 === landblock);
    this.#trail = trail;
    for (const to of [...standing.map((figure) => figure.to), ...walked]) {
      if (this.#seen.size >= ROOMS_KEPT) break;
      const [column, row] = this.#origin().map((origin, axis) =>
        Math.round(((axis ? to.y : to.x) - origin) / ROOM),
      );
      const room = [column, row, storeyOf(to.z)];
      this.#seen.set(room.join(), room);
    }
  }

  draw(context, camera, player) {
    const storey = storeyOf(player.z);
    const rooms = [...this.#seen.values()];
    context.globalAlpha = 0.3;
    for (const room of rooms) if (room[2] !== storey) this.#drawRoom(context, camera, room);
    context.globalAlpha = 1;
    for (const room of rooms) if (room[2] === storey) this.#drawRoom(context, camera, room);
    const [x, y, reach] = [
      camera.screenX(player.x),
      camera.screenY(player.y),
      TORCH * camera.scale,
    ];
    const torch = context.createRadialGradient(x, y, 0, x, y, reach);
    torch.addColorStop(0, "#ffbe6e30");
    torch.addColorStop(1, "#ffbe6e00");
    context.fillStyle = torch;
    context.fillRect(x - reach, y - reach, 2 * reach, 2 * reach);
  }

  #origin() {
    return [(this.#landblock >> 8) * LANDBLOCK, (this.#landblock & 255) * LANDBLOCK];
  }

  #drawRoom(context, camera, [column, row, storey]) {
    const [west, south] = this.#origin();
    const side = ROOM * camera.scale;
    const left = camera.screenX(west + (column - 0.5) * ROOM);
    const top = camera.screenY(south + (row + 0.5) * ROOM);
    if (left > camera.width || top > camera.height || left < -side || top < -side) return;
    context.fillStyle = "#2a2927";
    context.fillRect(left, top, side + 0.5, side + 0.5);
    const slabs = side > 60 ? 4 : 1;
    const slab = side / slabs;
    for (let index = 0; index < slabs ** 2; index++) {
      const [across, down] = [index % slabs, Math.floor(index / slabs)];
      context.fillStyle = `hsl(36 8% ${23 + 4 * grain(column * slabs + across, row * slabs - down)}%)`;
      context.fillRect(left + across * slab + 0.5, top + down * slab + 0.5, slab - 1, slab - 1);
    }
    context.fillStyle = "#8a7c6066";
    for (const [east, north] of SIDES) {
      if (this.#seen.has([column + east, row + north, storey].join())) continue;
      const [x, y] = [left + (east > 0) * side, top + (north < 0) * side];
      context.fillRect(x - 1, y - 1, east ? 2 : side + 2, north ? 2 : side + 2);
    }
  }
}

export const storeyOf = (z) => Math.floor((z + 1) / STOREY);
