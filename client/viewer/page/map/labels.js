// Names beside things. The most important get a place first, and none covers another.

const FONT = '600 11.5px system-ui, "Segoe UI", "Liberation Sans", sans-serif';
const HEIGHT = 16;
const WIDEST = 220;
const MOST_SHOWN = 60;
const SPRITES_KEPT = 1000;
const FADE_MS = 160;

const overlap = (a, b) => a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;

/** Below, above, right and left of a mark. */
function places({ x, y, radius }, width) {
  const gap = radius + 3;
  return [
    [x - width / 2, y + gap],
    [x - width / 2, y - gap - HEIGHT],
    [x + gap, y - HEIGHT / 2],
    [x - gap - width, y - HEIGHT / 2],
  ].map(([x, y]) => ({ x, y, width, height: HEIGHT }));
}

export class Labels {
  #sprites = new Map();
  /** A label keeps its side while it can, and fades, so that a crowd does not flicker. */
  #states = new WeakMap();

  /** `marks` come most important first. A `favoured` one is named even on top of others' glyphs. */
  draw(context, marks, density, elapsed) {
    const named = marks.slice(0, 2 * MOST_SHOWN);
    const glyphs = named.map(({ x, y, radius }) => {
      const half = radius * 0.8;
      return { x: x - half, y: y - half, width: 2 * half, height: 2 * half };
    });
    const taken = [];
    for (const mark of named) {
      const state = this.#states.get(mark.figure) ?? { side: 0, opacity: 0 };
      this.#states.set(mark.figure, state);
      const image = this.#sprite(mark.figure.name, mark.colour, density);
      const boxes = places(mark, image.width / density);
      const isFree = (side) =>
        !taken.some((box) => overlap(box, boxes[side])) &&
        (mark.favoured || !glyphs.some((box) => overlap(box, boxes[side])));
      const side = mark.worthNaming && taken.length < MOST_SHOWN ? [state.side, 0, 1, 2, 3].find(isFree) : undefined;
      if (side !== undefined) taken.push(boxes[(state.side = side)]);
      state.opacity = Math.max(0, Math.min(1, state.opacity + (side === undefined ? -elapsed : elapsed) / FADE_MS));
      if (!state.opacity) continue;
      const { x, y, width } = boxes[state.side];
      context.globalAlpha = state.opacity * mark.opacity;
      context.drawImage(image, Math.round(x * density) / density, Math.round(y * density) / density, width, image.height / density);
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
    Object.assign(context, { font: FONT, fillStyle: colour, strokeStyle: "#0c0e12cc", lineWidth: 3, lineJoin: "round" });
    context.strokeText(text, 3, 12, WIDEST);
    context.fillText(text, 3, 12, WIDEST);
    this.#sprites.set(key, canvas);
    return canvas;
  }
}
