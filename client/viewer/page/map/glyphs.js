// How each kind of thing looks. Shapes are SVG paths in a box from -10 to 10, with north up.

const DISC = "M-8 0a8 8 0 1 0 16 0a8 8 0 1 0-16 0";
const PERSON = "M-2.3-2.5a2.3 2.3 0 1 0 4.6 0a2.3 2.3 0 1 0-4.6 0M-4.2 4.8a4.2 4.2 0 0 1 8.4 0z";
const FANGS = "M-5.2-3.2l4 2.2v1.4h-3zM5.2-3.2l-4 2.2v1.4h3zM-3.5 2.2h7l-1.5 3l-1-1.6h-2l-1 1.6z";
const COIN = "M0-5l4 5l-4 5l-4-5z";
const SPIRAL = "M0 0a1.4 1.4 0 0 1 2.8 0a3.2 3.2 0 0 1-6.4 0a5 5 0 0 1 10 0";
const OUTLINE = "#12141a";

/** `rank` orders labels and drawing; `faces` adds a pointer, and `turns` turns the shape itself. */
export const KINDS = {
  self: { colour: "#ffe3a1", rank: 9, size: 1.25, turns: true, body: "M0-10L7.5 8L0 4L-7.5 8z" },
  player: { colour: "#8fc4f2", rank: 8, size: 1, faces: true, body: DISC, mark: PERSON },
  vendor: { colour: "#f0c95c", rank: 7, size: 1, faces: true, body: DISC, mark: COIN },
  npc: { colour: "#a5dc9a", rank: 6, size: 1, faces: true, body: DISC, mark: PERSON },
  monster: { colour: "#f2836b", rank: 5, size: 0.95, faces: true, body: DISC, mark: FANGS },
  portal: { colour: "#c79bff", rank: 4, size: 1.4, glows: true, body: DISC, line: SPIRAL },
  lifestone: {
    colour: "#7fd4ff",
    rank: 4,
    size: 1.25,
    glows: true,
    body: "M0-10L6-2L0 10L-6-2z",
    line: "M-6-2h12M0-10L-2-2L0 10",
  },
  corpse: {
    colour: "#b9b2a6",
    rank: 3,
    size: 0.85,
    body: "M-6 8v-10a6 6 0 0 1 12 0v10z",
    line: "M0-4v8M-3-1h6",
  },
  container: {
    colour: "#d3a46b",
    rank: 3,
    size: 0.9,
    body: "M-8 6v-8q0-4 4-4h8q4 0 4 4v8z",
    line: "M-8-.5h16M0-2v4",
  },
  item: { colour: "#f1ede2", rank: 2, size: 0.6, body: "M0-8L8 0L0 8L-8 0z" },
  door: { colour: "#c9a06a", rank: 0, size: 1.2, turns: true, body: "M-10-2h20v4h-20z" },
  fixture: { colour: "#aeb4bb", rank: 1, size: 0.55, body: "M-7-7h14v14h-14z" },
  projectile: {
    colour: "#ffd9a0",
    rank: 0,
    size: 0.8,
    turns: true,
    glows: true,
    body: "M0-10L3-3L0 10L-3-3z",
  },
};

const POINTER = new Path2D("M0-14L4.5-8.5Q0-11-4.5-8.5z");
const SECTOR = 6;
const SPRITES_KEPT = 2000;
const sprites = new Map();

function paintPointer(context) {
  context.lineWidth = 2;
  context.stroke(POINTER);
  context.fill(POINTER);
}

function paintBody(context, kind, radius) {
  const shape = new Path2D(kind.body);
  context.save();
  context.shadowColor = kind.glows ? kind.colour : "#000a";
  context.shadowBlur = (kind.glows ? 0.9 : 0.3) * radius;
  context.lineWidth = 2.6;
  context.stroke(shape);
  if (kind.glows) context.fill(shape);
  context.restore();
  context.fill(shape);
  context.lineWidth = 1.2;
  if (kind.line) context.stroke(new Path2D(kind.line));
  context.fillStyle = OUTLINE;
  if (kind.mark) context.fill(new Path2D(kind.mark));
}

/** `radius` is in device pixels, and `reach` is half the canvas's side, in radii. */
function paint(kind, radius, reach, heading = null) {
  const canvas = document.createElement("canvas");
  canvas.width = canvas.height = 2 * Math.ceil(reach * radius);
  const context = canvas.getContext("2d");
  context.setTransform(radius / 10, 0, 0, radius / 10, canvas.width / 2, canvas.width / 2);
  Object.assign(context, {
    fillStyle: kind.colour,
    strokeStyle: OUTLINE,
    lineJoin: "round",
    lineCap: "round",
  });
  context.save();
  context.rotate((heading * Math.PI) / 180);
  if (kind.faces && heading !== null) paintPointer(context);
  if (!kind.turns) context.restore();
  paintBody(context, kind, radius);
  return canvas;
}

function sprite(name, radius, heading) {
  const kind = KINDS[name];
  const angle = kind.faces || kind.turns ? (Math.round(heading / SECTOR) * SECTOR) % 360 : 0;
  const key = `${name} ${radius} ${angle}`;
  if (!sprites.has(key)) {
    if (sprites.size >= SPRITES_KEPT) sprites.clear();
    sprites.set(key, paint(kind, radius, kind.glows ? 2 : 1.5, angle));
  }
  return sprites.get(key);
}

export function drawGlyph(context, camera, { kind, x, y, radius, figure }) {
  const image = sprite(
    kind,
    Math.round(radius * camera.density),
    ((figure.heading % 360) + 360) % 360,
  );
  const side = image.width / camera.density;
  // The camera follows the player, who would tremble if held to whole pixels.
  const [left, top] = kind === "self" ? [x, y] : [camera.snap(x), camera.snap(y)];
  context.drawImage(image, left - side / 2, top - side / 2, side, side);
}

export const portrait = (name) => paint(KINDS[name], 26, 1.5);
