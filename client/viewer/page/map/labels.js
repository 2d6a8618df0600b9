// Names beside things. The most important get a place first, and none covers another.

const FONT = '600 11.5px system-ui, "Segoe UI", "Liberation Sans", sans-serif';
const HEIGHT = 16;
const WIDEST = 220;
const MOST_SHOWN = 36;
const MOST_NAMESAKES = 4;
const SPRITES_KEPT = 1000;
const FADE_MS = 160;
const REST_MS = 1200;

const overlap = (a, b) =>
  a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;

/** Below, right and left of a mark, and last above it, where speech goes. */
function places({ x, y, radius }, width) {
  const gap = radius + 3;
  return [
    [x - width / 2, y + gap],
    [x + gap, y - HEIGHT / 2],
    [x - gap - width, y - HEIGHT / 2],
    [x - width / 2, y - gap - HEIGHT],
  ].map(([x, y]) => ({ x, y, width, height: HEIGHT }));
}

export class Labels {
  #sprites = new Map();
  #taken = [];
  /** Against flicker, a label keeps its side while it can, fades, and rests once crowded out. */
  #states = new WeakMap();

  /** The mark whose name is under a point of the screen. */
  markAt({ x, y }) {
    return this.#taken.find((box) => overlap(box, { x, y, width: 0, height: 0 }))?.mark;
  }

  /** `marks` come most important first. A `favoured` one is named even on top of others' glyphs. */
  draw(context, camera, marks, elapsed) {
    const { density } = camera;
    const named = marks.slice(0, 3 * MOST_SHOWN);
    const glyphs = named.map(({ x, y, radius }) => {
      const half = radius * 0.8;
      return { x: x - half, y: y - half, width: 2 * half, height: 2 * half };
    });
    const taken = (this.#taken = []);
    for (const mark of named) {
      const state = this.#states.get(mark.figure) ?? { side: 0, opacity: 0, rest: 0 };
      this.#states.set(mark.figure, state);
      const namesakes = taken.filter(({ name }) => name === mark.figure.name).length;
      const hasRoom = taken.length < MOST_SHOWN && namesakes < MOST_NAMESAKES;
      state.rest -= elapsed;
      const isWanted = mark.favoured || (mark.worthNaming && hasRoom && state.rest <= 0);
      if (!isWanted && !state.opacity) continue;
      const image = this.#sprite(mark.figure.name, mark.colour, density);
      const boxes = places(mark, image.width / density);
      const clearOf = (others) => (side) => !others.some((box) => overlap(box, boxes[side]));
      const sides = isWanted ? [state.side, 0, 1, 2, 3].filter(clearOf(taken)) : [];
      const side = sides.find(clearOf(glyphs)) ?? (mark.favoured ? sides[0] : undefined);
      if (side !== undefined) {
        state.side = side;
        taken.push({ ...boxes[side], name: mark.figure.name, mark });
      } else if (isWanted) {
        state.rest = REST_MS;
      }
      state.opacity = Math.max(
        0,
        Math.min(1, state.opacity + (side === undefined ? -elapsed : elapsed) / FADE_MS),
      );
      if (!state.opacity) continue;
      const { x, y, width } = boxes[state.side];
      context.globalAlpha = state.opacity * mark.opacity;
      context.drawImage(image, camera.snap(x), camera.snap(y), width, image.height / density);
    }
    context.globalAlpha = 1;
  }

  #sprite(text, colour, density) {
    const key = `${density} ${colour} ${text}`;
    if (this.#sprites.has(key)) return this.#sprites.get(key);
    if (this.#sprites.size >= SPRITES_KEPT) this.#sprites.clear();
    const canvas = document.createElement("canvas");
    const context = canvas.getContext("2d");
    context.font = FONT;
    const width = Math.min(WIDEST, context.measureText(text).width);
    canvas.width = Math.ceil((width + 6) * density);
    canvas.height = Math.ceil(HEIGHT * density);
    context.scale(density, density);
    Object.assign(context, {
      font: FONT,
      fillStyle: colour,
      strokeStyle: "#0c0e12cc",
      lineWidth: 3,
      lineJoin: "round",
    });
    context.strokeText(text, 3, 12, WIDEST);
    context.fillText(text, 3, 12, WIDEST);
    this.#sprites.set(key, canvas);
    return canvas;
  }
}
