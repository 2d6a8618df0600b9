// The panels on the right, which open and close.

import { byId } from "../dom.js";

export function toggle(name) {
  const drawer = byId(name);
  drawer.hidden = !drawer.hidden;
  document.querySelector(`[data-panel="${name}"]`).ariaPressed = !drawer.hidden;
}

for (const button of document.querySelectorAll("[data-panel]")) {
  button.addEventListener("click", () => toggle(button.dataset.panel));
}
