// Tufts on green ground and pebbles on bare, so that a close view has something to move past.

import { TILE_PIXELS } from "./grid.js";
import { grain, noise } from "./noise.js";

const SPACING = 1.1;
const COARSEST_PIXEL = 0.12;

function tuft(context, size, light) {
  context.strokeStyle = light ? "#d5e8a030" : "#0c240e38";
  context.lineWidth = 0.075;
  context.beginPath();
  for (const lean of [-1, 0, 1]) {
    context.moveTo(lean * size * 0.25, 0);
    context.lineTo(lean * size * 0.6, size * (Math.abs(lean) * 0.3 - 1));
  }
  context.stroke();
}

function pebble(context, size) {
  for (const [offset, colour] of [
    [0.05, "#1a120830"],
    [0, "#fff2d424"],
  ]) {
    context.fillStyle = colour;
    context.beginPath();
    context.ellipse(offset, offset, size * 0.5, size * 0.36, size * 30, 0, 2 * Math.PI);
    context.fill();
  }
}

export function scatter(context, tile) {
  const { west, north, pixel } = tile;
  if (pixel > COARSEST_PIXEL) return;
  const count = (TILE_PIXELS * pixel) / SPACING + 3;
  const [firstColumn, firstRow] = [Math.floor(west / SPACING) - 1, Math.ceil(north / SPACING) + 1];
  context.lineCap = "round";
  for (let i = firstColumn; i < firstColumn + count; i++) {
    for (let j = firstRow; j > firstRow - count; j--) {
      const [x, y] = [(i + grain(i, j)) * SPACING, (j + grain(j, i + 1)) * SPACING];
      if (grain(i + 7, j - 3) + noise(x, y, 6) < 0.12) continue;
      const { red, green, blue } = tile.colourAt(x, y);
      const size = 0.36 + grain(i - 5, j + 9) * 0.25;
      context.setTransform(1 / pixel, 0, 0, 1 / pixel, (x - west) / pixel, (north - y) / pixel);
      if (green > red * 1.08 && green > blue * 1.25) tuft(context, size, grain(j, i) > 0);
      else if (red > green) pebble(context, size);
    }
  }
}
