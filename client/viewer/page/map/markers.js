// What is drawn on the ground: the player's trail, shadow, course and route, doors, and rings.

/** A longer gap in the trail is a teleport. */
const LONGEST_STRIDE = 20;
const DOOR_WIDTH = 2.4;
const DOOR_COLOURS = { shut: "#d9924a", open: "#d9924a", locked: "#f0604f" };
const OTHER_LEVEL = 0.4;
const TURN = 2 * Math.PI;

function circle(context, x, y, radius) {
  context.beginPath();
  context.arc(x, y, radius, 0, TURN);
}

/** Points are on the screen, and `isHere` if they are on the level that is shown. */
export function drawTrail(context, points, scale) {
  context.save();
  Object.assign(context, { strokeStyle: "#8fc4f2", lineWidth: 2, lineCap: "butt" });
  points.slice(1).forEach((to, index) => {
    const from = points[index];
    if (!to.isHere || Math.hypot(to.x - from.x, to.y - from.y) > LONGEST_STRIDE * scale) return;
    context.globalAlpha = 0.15 + (0.5 * index) / points.length;
    line(context, from, to);
  });
  context.restore();
}

/** A jump is dotted, and a leg through a portal is left out. */
export function drawRoute(context, points, colour) {
  context.save();
  Object.assign(context, {
    strokeStyle: colour,
    fillStyle: colour,
    lineWidth: 2.5,
    lineCap: "round",
  });
  for (const [index, to] of points.entries()) {
    const from = points[index - 1] ?? to;
    if (to.teleport) break;
    context.globalAlpha = to.isHere || from.isHere ? 0.95 : OTHER_LEVEL;
    context.setLineDash(to.jump ? [1, 6] : []);
    line(context, from, to);
    circle(context, to.x, to.y, index === points.length - 1 ? 5 : 3);
    context.fill();
  }
  context.restore();
}

/** A door lies across its doorway, or has swung out of it. */
export function drawDoor(context, { x, y, figure }, scale) {
  const half = Math.max(5, (DOOR_WIDTH / 2) * scale);
  context.save();
  context.translate(x, y);
  context.rotate((figure.heading * Math.PI) / 180);
  context.strokeStyle = DOOR_COLOURS[figure.door];
  context.lineWidth = Math.max(3, 0.4 * scale);
  const edge = figure.door === "open" ? { x: -half * 0.6, y: -1.9 * half } : { x: half, y: 0 };
  line(context, { x: -half, y: 0 }, edge);
  context.restore();
}

function line(context, from, to) {
  context.beginPath();
  context.moveTo(from.x, from.y);
  context.lineTo(to.x, to.y);
  context.stroke();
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
