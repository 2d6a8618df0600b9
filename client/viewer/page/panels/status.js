// Which session is on show, what it is doing and where it is.

import { byId, fill } from "../dom.js";

function headline(state) {
  if (!state) return ["The viewer is out of reach", "Trying again. A new run has a new address."];
  const { status, camera, replay } = state;
  if (!status) return ["No session yet", "It will show here when one starts."];
  if (replay?.failure) return ["The replay failed", replay.failure];
  if (replay?.finished && !camera) return ["The recording has ended", ""];
  if (status.portal) return ["Portal space", ""];
  if (camera) return null;
  if (replay) return ["Waiting for the player", "The recording has not reached its login yet."];
  const title = {
    connecting: "Connecting",
    connected: "Choosing a character",
    "in world": "Entering the world",
    stopping: "Leaving the world",
  };
  return [title[status.phase] ?? "Not connected", status.trouble || status.server];
}

export function showBanner(state) {
  const [title, detail] = headline(state) ?? [];
  byId("banner").hidden = !title;
  fill(byId("banner-title"), title);
  fill(byId("banner-detail"), detail);
}

export function showSessions({ sessions, status }, controls) {
  const menu = byId("sessions");
  const label = ({ name, phase }) => (phase === "in world" ? name : `${name} (${phase})`);
  fill(
    menu,
    sessions.map((session) => new Option(label(session), session.id)),
  );
  menu.value = status?.session;
  menu.hidden = sessions.length < 2;
  menu.onchange = () => {
    controls.watch(Number(menu.value));
    menu.blur();
  };
}

export function showPlace(place) {
  byId("place").hidden = !place;
  fill(byId("coordinates"), place?.coordinates);
  fill(byId("region"), place?.region);
}
