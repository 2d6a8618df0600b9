// Dungeons, buildings and scenery, from the floor plans that the viewer sends. One level is shown.
// A level is a number: 0 is the lowest of a dungeon, and the ground floor anywhere else.

import { LANDBLOCK } from "./grid.js";

const PLANS_KEPT = 64;
/** Rooms are drawn in squares of so many metres, so that those off the screen cost nothing. */
const PATCH = 40;
/** How far a room's floors may be from a level's height, for it to be on that level alone. */
const SLACK = 1;
const FLUSH = 0.2;
const FARTHEST_SCALE = 2.5;
const PARTS = ["floor", "slope", "wall", "object", "roof"];

export const isIndoors = (cell) => (cell & 0xffff) >= 0x100;

const heights = (corners) => corners.map((corner) => corner[2]);

/** The height of a flat polygon over a point, or null if it is not over it. */
function heightAt([first, ...rest], x, y) {
  for (let index = 1; index < rest.length; index++) {
    const [u, v] = [rest[index - 1], rest[index]].map((c) => c.map((n, axis) => n - first[axis]));
    const [dx, dy, area] = [x - first[0], y - first[1], u[0] * v[1] - u[1] * v[0]];
    const [a, b] = [(dx * v[1] - dy * v[0]) / area, (u[0] * dy - u[1] * dx) / area];
    if (a >= -1e-6 && b >= -1e-6 && a + b <= 1 + 1e-6) return first[2] + a * u[2] + b * v[2];
  }
  return null;
}

/** What one level has in one square, as paths in metres from the landblock's corner. */
class Patch {
  paths = Object.fromEntries(PARTS.map((part) => [part, new Path2D()]));
  floors = [];
  box = [Infinity, -Infinity, Infinity, -Infinity];

  trace(part, corners) {
    const path = this.paths[part];
    corners.forEach(([x, y], index) => (index ? path.lineTo(x, y) : path.moveTo(x, y)));
    if (corners.length > 2) path.closePath();
    for (const [x, y] of corners) this.#cover(x, y);
  }

  post(x, y, radius) {
    this.paths.object.moveTo(x + radius, y);
    this.paths.object.arc(x, y, radius, 0, 2 * Math.PI);
    this.#cover(x, y);
  }

  #cover(x, y) {
    const [west, east, south, north] = this.box;
    this.box = [Math.min(west, x), Math.max(east, x), Math.min(south, y), Math.max(north, y)];
  }
}

class Plan {
  /** For each level, its patches by their squares. */
  #patches = new Map();

  constructor(id, { dungeon, levels, grounds, rooms, objects, shapes }) {
    Object.assign(this, { dungeon, heights: levels, grounds, hasRooms: rooms.length > 0 });
    [this.west, this.south] = [(id >> 8) * LANDBLOCK, (id & 255) * LANDBLOCK];
    this.lowest = dungeon ? 0 : -this.#nearest(0);
    this.highest = this.lowest + levels.length - 1;
    for (const room of rooms) this.#addRoom(room, shapes[room.shape]);
    for (const object of objects) this.#addObject(object, shapes[object.shape]);
  }

  levelOf({ z, cell }) {
    return isIndoors(cell) ? this.lowest + this.#nearest(z - (this.grounds[cell] ?? 0)) : 0;
  }

  patchesOf(level) {
    return [...(this.#patches.get(level)?.values() ?? [])];
  }

  /** The highest floor of that level under a point of the world. */
  floorAt(x, y, level) {
    let found = null;
    for (const { corners, cell } of this.patchesOf(level).flatMap(({ floors }) => floors)) {
      const z = heightAt(corners, x - this.west, y - this.south);
      if (z !== null && !(found?.z > z)) found = { x, y, z, cell };
    }
    return found;
  }

  #nearest(height) {
    const gaps = this.heights.map((each) => Math.abs(each - height));
    return gaps.indexOf(Math.min(...gaps));
  }

  #patch(level, [x, y]) {
    if (!this.#patches.has(level)) this.#patches.set(level, new Map());
    const [patches, key] = [
      this.#patches.get(level),
      [x, y].map((n) => Math.floor(n / PATCH)).join(),
    ];
    if (!patches.has(key)) patches.set(key, new Patch());
    return patches.get(key);
  }

  /** Stairs and ramps are on both of the levels that they join, each time less the far landing. */
  #addRoom({ at, cell }, shape) {
    const place = (corners) => corners.map((corner) => corner.map((n, axis) => n + at[axis]));
    const [floors, walls] = [shape.floors.map(place), shape.walls.map(place)];
    const levels = this.heights.map((height) => height + (this.grounds[cell] ?? 0));
    const all = floors.flatMap(heights);
    const [bottom, top] = [Math.min(...all), Math.max(...all)];
    levels.forEach((height, index) => {
      const [below, above] = [levels[index - 1] ?? -Infinity, levels[index + 1] ?? Infinity];
      if (top < below + SLACK || bottom > above - SLACK || !floors.length) return;
      const patch = this.#patch(this.lowest + index, at);
      const isShown = (corners) =>
        Math.max(...heights(corners)) > below + FLUSH &&
        Math.min(...heights(corners)) < above - FLUSH;
      for (const corners of floors.filter(isShown)) {
        const isFlush = heights(corners).every((z) => Math.abs(z - height) < FLUSH);
        patch.trace(isFlush ? "floor" : "slope", corners);
        patch.floors.push({ corners, cell });
      }
      for (const ends of walls.filter(isShown)) patch.trace("wall", ends);
    });
  }

  #addObject({ at, cell }, { floors, posts }) {
    const patch = this.#patch(this.levelOf({ z: at[2], cell }), at);
    const part = cell ? "object" : "roof";
    for (const corners of floors) {
      patch.trace(
        part,
        corners.map(([x, y]) => [x + at[0], y + at[1]]),
      );
    }
    for (const [x, y, radius] of posts) patch.post(x + at[0], y + at[1], radius);
  }
}

export class FloorPlans {
  /** Landblocks in view that the viewer has not sent yet. */
  missing = [];
  #plans = new Map();

  clear() {
    this.#plans.clear();
  }

  learn(plans) {
    for (const { id, plan } of plans) {
      if (this.#plans.size >= PLANS_KEPT) this.#plans.delete(this.#plans.keys().next().value);
      this.#plans.set(id, plan && new Plan(id, plan));
    }
    this.missing = this.missing.filter((id) => !this.#plans.has(id));
  }

  /** The plan of a cell's landblock, if it has come and has any rooms. */
  roomsAround(cell) {
    const plan = this.#plans.get(cell >>> 16);
    return plan?.hasRooms ? plan : null;
  }

  /** The floor under a point of the world, in the player's dungeon or in any building. */
  floorAt({ x, y }, level, playerCell) {
    const own = this.roomsAround(playerCell);
    const block = (Math.floor(x / LANDBLOCK) << 8) | Math.floor(y / LANDBLOCK);
    const there = this.#plans.get(block);
    const plans = own?.dungeon ? [own] : [own, there?.dungeon ? null : there];
    return plans.map((plan) => plan?.floorAt(x, y, level)).find(Boolean) ?? null;
  }

  draw(context, camera, level, playerCell, isOutdoors) {
    const near = isOutdoors && camera.scale > FARTHEST_SCALE ? camera.squaresInView(LANDBLOCK) : [];
    const inWorld = near.filter((square) => square.every((n) => n >= 0 && n < 255));
    const own = playerCell >>> 16;
    const ids = [...new Set([own, ...inWorld.map(([column, row]) => (column << 8) | row)])];
    this.missing = ids.filter((id) => !this.#plans.has(id)).slice(0, 1);
    for (const id of ids) {
      const plan = this.#plans.get(id);
      if (plan && (!plan.dungeon || id === own)) drawPlan(context, camera, plan, level);
    }
  }
}

function drawPlan(context, camera, plan, level) {
  const { scale } = camera;
  const [left, top] = [camera.screenX(plan.west), camera.screenY(plan.south)];
  const isInView = ({ box: [west, east, south, north] }) =>
    left + east * scale > -PATCH &&
    left + west * scale < camera.width + PATCH &&
    top - south * scale > -PATCH &&
    top - north * scale < camera.height + PATCH;
  const paint = (shown, part, fill, stroke, width) => {
    Object.assign(context, { fillStyle: fill, strokeStyle: stroke, lineWidth: width });
    for (const { paths } of plan.patchesOf(shown).filter(isInView)) {
      if (fill) context.fill(paths[part]);
      if (stroke) context.stroke(paths[part]);
    }
  };
  context.save();
  context.transform(scale, 0, 0, -scale, left, top);
  Object.assign(context, { lineCap: "round", lineJoin: "round" });
  if (plan.dungeon) {
    for (const other of [level - 1, level + 1])
      paint(other, "floor", "#1a1c23", "#1a1c23", 1 / scale);
  } else {
    paint(0, "roof", "#6b4a3a", "#4a3228", 1 / scale);
  }
  paint(level, "floor", "#4a443b", "#4a443b", 1 / scale);
  paint(level, "slope", "#61563f", "#3a352d", 1 / scale);
  paint(level, "object", "#2a2a24", "#8a7c60", 1 / scale);
  paint(level, "wall", null, "#cdbb95", Math.max(0.22, 1.5 / scale));
  context.restore();
}
