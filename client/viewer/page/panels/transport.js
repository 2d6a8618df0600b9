// Play, pause and speed, for a recording.

import { button, byId, fill } from "../dom.js";

const SPEEDS = [0.5, 1, 2, 4, 8, 16];

export class Transport {
  #replay = null;

  constructor(controls) {
    byId("play").onclick = () => controls.steerReplay({ playing: !this.#replay.playing });
    this.buttons = SPEEDS.map((speed) =>
      button("button", () => controls.steerReplay({ speed }), `${speed}×`),
    );
    fill(byId("speeds"), this.buttons);
  }

  show(replay) {
    this.#replay = replay;
    byId("transport").hidden = !replay;
    byId("speak").hidden = Boolean(replay);
    if (!replay) return;
    const { playing, finished, seconds, speed } = replay;
    fill(byId("play"), finished ? "Ended" : playing ? "Pause" : "Play");
    byId("play").disabled = finished;
    fill(byId("elapsed"), `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`);
    this.buttons.forEach((each, index) => (each.ariaPressed = SPEEDS[index] === speed));
  }
}
