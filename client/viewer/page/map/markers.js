// What is drawn on the ground: the player's trail, shadow and course, and rings around targets.

import { mix } from "./noise.js";

const LONGEST_STRIDE = 20;
const TRAIL_POINTS = 100;
const TRAIL_SPACING = 1.2;
const TURN = 2 * Math.PI;

function circle(context, x, y, radius) {
  context.beginPath();
  context.arc(x, y, radius, 0, TURN);
}

export class Trail {
  #points = [];

  clear() {
    this.#points = [];
  }

  draw(context, camera, { x, y }) {
    const last = this.#points.at(-1) ?? { x, y };
    const gap = Math.hypot(x - last.x, y - last.y);
    if (!this.#points.length || gap > LONGEST_STRIDE) this.#points = [{ x, y }];
    else if (gap > TRAIL_SPACING) {
      for (let along = TRAIL_SPACING; along < gap; along += TRAIL_SPACING) {
        this.#points.push({ x: mix(last.x, x, along / gap), y: mix(last.y, y, along / gap) });
      }
      this.#points = this.#points.slice(-TRAIL_POINTS);
    }
    context.fillStyle = "#fff3d0";
    this.#points.forEach((point, index) => {
      context.globalAlpha = 0.35 * (1 - (this.#points.length - index) / TRAIL_POINTS);
      circle(
        context,
        camera.screenX(point.x),
        camera.screenY(point.y),
        Math.min(1.6, camera.scale / 5),
      );
      context.fill();
    });
    context.globalAlpha = 1;
  }
}

/** The shadow stays on the ground while the player is `lift` pixels above it. */
export function drawShadow(context, { x, y, radius, figure }, lift) {
  const facing = ((figure.heading - 90) * Math.PI) / 180;
  const sight = context.createRadialGradient(x, y, 0, x, y, radius * 7);
  sight.addColorStop(0, "#fff0c055");
  sight.addColorStop(1, "#fff0c000");
  context.fillStyle = sight;
  context.beginPath();
  context.moveTo(x, y);
  context.arc(x, y, radius * 7, facing - 0.55, facing + 0.55);
  context.fill();

  const reach = radius * 1.35 + lift * 0.1;
  const shade = context.createRadialGradient(x + 2, y + 3, reach * 0.3, x + 2, y + 3, reach);
  shade.addColorStop(0, "#0008");
  shade.addColorStop(1, "#0000");
  context.fillStyle = shade;
  circle(context, x + 2, y + 3, reach);
  context.fill();
}

export function drawCourse(context, from, to, now) {
  context.save();
  Object.assign(context, {
    strokeStyle: "#ffe3a1",
    fillStyle: "#ffe3a1",
    lineWidth: 2,
    lineCap: "round",
  });
  const pulse = (now / 1100) % 1;
  circle(context, to.x, to.y, 3);
  context.fill();
  context.globalAlpha = 1 - pulse;
  circle(context, to.x, to.y, 5 + pulse * 11);
  context.stroke();
  context.globalAlpha = 0.8;
  context.setLineDash([5, 8]);
  context.lineDashOffset = now / 40;
  context.beginPath();
  context.moveTo(to.x, to.y);
  context.lineTo(from.x, from.y);
  context.stroke();
  context.restore();
}

/** Four arcs that turn slowly around a mark. */
export function drawRing(context, { x, y, radius }, colour, now) {
  Object.assign(context, { strokeStyle: colour, lineWidth: 2 });
  for (let quarter = 0; quarter < 4; quarter++) {
    const start = now / 1500 + (quarter * TURN) / 4;
    context.beginPath();
    context.arc(x, y, radius + 7, start, start + TURN / 6);
    context.stroke();
  }
}
