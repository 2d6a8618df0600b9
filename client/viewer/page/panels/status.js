// Which session is on show, what state it is in and where it is.

import { byId, fill } from "../dom.js";

const PHASES = {
  connecting: "Connecting",
  connected: "Choosing a character",
  "in world": "Entering the world",
  stopping: "Leaving the world",
};

/** Why what the page shows may no longer be true, if there is a reason. */
function alarm({ status }, trouble) {
  if (trouble === "closed") {
    return ["The program has stopped", "Trying again. A new run has a new address."];
  }
  if (trouble) return ["The program is not answering", "It may be paused, or very busy."];
  if (!status?.silence) return null;
  return ["The server is silent", `Nothing has come from it for ${status.silence} s.`];
}

function headline({ status, camera, replay }, watched) {
  if (!status && watched) return ["Not connected", `Waiting for ${watched}.`];
  if (!status) return ["No session yet", "It will show here when one starts."];
  if (replay?.failure) return ["The replay failed", replay.failure];
  if (replay?.finished && !camera) return ["The recording has ended", ""];
  if (status.portal) return ["Portal space", ""];
  if (camera) return null;
  if (replay) return ["Not in the world", "The player is not logged in at this moment."];
  return [PHASES[status.phase] ?? "Not connected", status.trouble || status.server];
}

export function showBanner(state, trouble, watched) {
  const alarming = alarm(state, trouble);
  const [title, detail] = alarming ?? headline(state, watched) ?? [];
  document.body.classList.toggle("stale", Boolean(alarming));
  byId("banner").hidden = !title;
  fill(byId("banner-title"), title);
  fill(byId("banner-detail"), detail);
}

export class SessionMenu {
  #menu = byId("sessions");
  #drawn = "";

  constructor(controls) {
    this.controls = controls;
    // After a choice by pointer, the keys go back to the game. Arrows in the menu stay in it.
    let byPointer = false;
    this.#menu.addEventListener("pointerdown", () => (byPointer = true));
    this.#menu.addEventListener("keydown", () => (byPointer = false));
    this.#menu.onchange = () => {
      controls.watch(this.#menu.value);
      if (byPointer) this.#menu.blur();
    };
  }

  show({ sessions }) {
    const { watched } = this.controls;
    const isGone = watched && !sessions.some(({ key }) => key === watched);
    const entries = isGone
      ? [...sessions, { key: watched, name: watched, phase: "gone" }]
      : sessions;
    const label = ({ name, phase }) => (phase === "in world" ? name : `${name} (${phase})`);
    if (this.#drawn !== JSON.stringify(entries)) {
      this.#drawn = JSON.stringify(entries);
      fill(
        this.#menu,
        entries.map((entry) => new Option(label(entry), entry.key)),
      );
    }
    this.#menu.value = watched;
    this.#menu.hidden = entries.length < 2;
  }
}

export function showPlace(place) {
  byId("place").hidden = !place;
  fill(byId("coordinates"), place?.coordinates);
  fill(byId("region"), place?.region);
}
