// The bar under a recording: play, speed, and a timeline to scrub along.

import { button, byId, element, fill } from "../dom.js";

const SPEEDS = [0.5, 1, 2, 4, 8, 16];
const SEEK_MS = 50;

function clock(seconds) {
  const [hours, minutes] = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60];
  const two = (number) => String(number).padStart(2, "0");
  return `${hours ? `${hours}:${two(minutes)}` : minutes}:${two(Math.floor(seconds) % 60)}`;
}

export class ReplayBar {
  #replay = null;
  #slider = byId("seek");
  #isHeld = false;
  #wanted = null;
  #marked = "";

  constructor({ link }) {
    this.link = link;
    byId("play").onclick = () => this.togglePlay();
    this.speeds = SPEEDS.map((speed) => button("button", () => this.#set({ speed }), `${speed}×`));
    fill(byId("speeds"), this.speeds);
    this.#slider.oninput = () => this.#seek(this.#slider.valueAsNumber);
    for (const type of ["pointerdown", "pointerup", "pointercancel"]) {
      this.#slider.addEventListener(type, () => (this.#isHeld = type === "pointerdown"));
    }
  }

  togglePlay() {
    const { playing, finished } = this.#replay;
    if (finished) this.#seek(0);
    this.#set({ playing: finished || !playing });
  }

  skip(seconds) {
    this.#seek(Math.max(0, (this.#wanted ?? this.#replay.seconds) + seconds));
  }

  show({ replay, recording }) {
    this.#replay = replay;
    byId("replay").hidden = !replay;
    byId("speak").hidden = Boolean(replay);
    document.body.classList.toggle("replaying", Boolean(replay));
    if (!replay) return;
    const { playing, finished, reading, seconds, length, speed } = replay;
    const word = finished ? "Again" : playing ? "Pause" : "Play";
    if (byId("play").textContent !== word) fill(byId("play"), word);
    fill(byId("elapsed"), `${clock(seconds)} / ${clock(length)}${reading ? "…" : ""}`);
    this.#slider.max = length;
    if (!this.#isHeld && this.#wanted === null) this.#slider.value = seconds;
    this.speeds.forEach((each, index) => (each.ariaPressed = SPEEDS[index] === speed));
    this.#showFile(recording, length);
  }

  #showFile({ marks, warnings }, length) {
    const marked = JSON.stringify([marks, warnings, length]);
    if (marked === this.#marked) return;
    this.#marked = marked;
    const buttons = marks.map(([seconds, kind]) => {
      const mark = button(`button.${kind}`, () => this.#seek(seconds));
      mark.title = mark.ariaLabel = `${kind} at ${clock(seconds)}`;
      mark.style.left = `${(100 * seconds) / (length || 1)}%`;
      return mark;
    });
    fill(byId("marks"), buttons);
    fill(
      byId("warnings"),
      warnings.map((warning) => element("li", `Warning: ${warning}`)),
    );
  }

  /** A drag makes far more events than the viewer takes messages, so only the latest is sent. */
  #seek(seconds) {
    const send = () => {
      this.link.send({ do: "seek", seconds: this.#wanted });
      this.#wanted = null;
    };
    if (this.#wanted === null) setTimeout(send, SEEK_MS);
    this.#wanted = seconds;
  }

  #set(changes) {
    const { playing, speed } = this.#replay;
    this.link.send({ do: "replay", playing, speed, ...changes });
  }
}
