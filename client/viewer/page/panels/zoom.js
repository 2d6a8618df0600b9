// The zoom buttons and the ruler.

import { byId, fill } from "../dom.js";

const LENGTHS = [1, 2, 5, 10, 20, 50, 100, 200];
const SHORTEST_PIXELS = 50;

export class Zoom {
  #shown = "";

  constructor(camera) {
    this.camera = camera;
    byId("zoom-in").onclick = () => camera.zoom(Math.SQRT2);
    byId("zoom-out").onclick = () => camera.zoom(Math.SQRT1_2);
    byId("follow").onclick = () => camera.follow();
  }

  show() {
    const { scale, following } = this.camera;
    if (this.#shown === `${scale} ${following}`) return;
    this.#shown = `${scale} ${following}`;
    const metres = LENGTHS.find((length) => length * scale >= SHORTEST_PIXELS);
    fill(byId("ruler"), `${metres} m`);
    byId("ruler").style.width = `${metres * scale}px`;
    byId("follow").ariaPressed = following;
  }
}
