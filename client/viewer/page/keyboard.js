// Keys go by their place on the keyboard, so that WASD is the same shape in every layout.

import { byId } from "./dom.js";

const AXES = {
  forward: { KeyW: 1, ArrowUp: 1, KeyS: -1, ArrowDown: -1 },
  turn: { KeyD: 1, ArrowRight: 1, KeyA: -1, ArrowLeft: -1 },
  sidestep: { KeyE: 1, KeyQ: -1 },
};
const DRAWERS = {
  KeyI: "pack",
  KeyM: "spells",
  KeyK: "skills",
  KeyB: "bot",
  KeyR: "route",
  KeyO: "actors",
  Slash: "help",
};
const SKIPS = { ArrowLeft: -5, ArrowRight: 5 };

export function listenToKeys(controls, map, drawers, replayBar) {
  const { scene } = map;
  const held = new Set();
  const moves = (code) => Object.values(AXES).some((keys) => code in keys);
  const lean = (keys) => Math.sign([...held].reduce((sum, code) => sum + (keys[code] ?? 0), 0));

  function report(run = true) {
    const axes = Object.entries(AXES).map(([axis, keys]) => [axis, lean(keys)]);
    controls.order("keys", { ...Object.fromEntries(axes), run });
  }

  const taps = {
    Space() {
      if (scene.state.replay) replayBar.togglePlay();
      else controls.order("jump");
    },
    Escape() {
      if (controls.aimed) return controls.aim(null);
      controls.order("halt");
      controls.select(null);
    },
    Enter: () => byId("line").focus(),
    KeyF: () => controls.selected && controls.act(controls.selected),
    KeyC: () => map.follow(),
    PageUp: () => map.changeLevel(1),
    PageDown: () => map.changeLevel(-1),
  };
  for (const [code, name] of Object.entries(DRAWERS)) taps[code] = () => drawers.toggle(name);

  addEventListener("keydown", (event) => {
    const { code, target } = event;
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (target.matches("input:not(#seek), select")) return code === "Escape" && target.blur();
    if (scene.state.replay && code in SKIPS) {
      event.preventDefault();
      return replayBar.skip(SKIPS[code]);
    }
    if (target.matches("button") && (code === "Enter" || code === "Space")) return;
    if (moves(code) || code in taps) event.preventDefault();
    if (event.repeat) return;
    if (moves(code)) {
      held.add(code);
      map.follow();
    }
    if (moves(code) || (held.size && event.key === "Shift")) report(!event.shiftKey);
    taps[code]?.();
  });

  addEventListener("keyup", (event) => {
    if (held.delete(event.code) || (held.size && event.key === "Shift")) report(!event.shiftKey);
  });

  // No keyup comes for a key that is let go in another window.
  addEventListener("blur", () => {
    if (!held.size) return;
    held.clear();
    report();
  });

  // A clicked button would keep the focus, and take Space and Enter for itself.
  addEventListener("click", (event) => event.detail && event.target.closest("button")?.blur());
}
