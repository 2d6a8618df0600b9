// The zoom buttons, the ruler and the choice of level.

import { byId, fill } from "../dom.js";

const LENGTHS = [1, 2, 5, 10, 20, 50, 100, 200];
const SHORTEST_PIXELS = 50;

export class Zoom {
  #shown = "";

  constructor(map) {
    const { camera } = map;
    this.map = map;
    byId("level-up").onclick = () => map.changeLevel(1);
    byId("level-down").onclick = () => map.changeLevel(-1);
    byId("zoom-in").onclick = () => camera.zoom(Math.SQRT2);
    byId("zoom-out").onclick = () => camera.zoom(Math.SQRT1_2);
    byId("follow").onclick = () => map.follow();
  }

  show() {
    const { scale, following } = this.map.camera;
    const { level, plan } = this.map;
    const { lowest = 0, highest = 0 } = plan ?? {};
    const shown = [scale, following, level, lowest, highest].join();
    if (this.#shown === shown) return;
    this.#shown = shown;
    byId("levels").hidden = lowest === highest;
    fill(byId("level-shown"), `Level ${level - lowest + 1} of ${highest - lowest + 1}`);
    byId("level-up").disabled = level >= highest;
    byId("level-down").disabled = level <= lowest;
    const metres = LENGTHS.find((length) => length * scale >= SHORTEST_PIXELS);
    fill(byId("ruler"), `${metres} m`);
    byId("ruler").style.width = `${metres * scale}px`;
    byId("follow").ariaPressed = following;
  }
}
