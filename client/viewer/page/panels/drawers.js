// The panels behind the buttons on the right. One is open at a time.

import { byId } from "../dom.js";
import { Lists } from "./lists.js";

/** These the page fills in itself. The viewer describes the rest, which share one element. */
const OWN = ["route", "actors", "help"];
const ROWS_WORTH_A_FILTER = 25;

export class Drawers {
  /** The name of the one that is open, or "". */
  open = "";
  #buttons = [...document.querySelectorAll("[data-drawer]")];
  #lists;

  constructor(controls) {
    this.#lists = new Lists(byId("drawer-lists"), controls);
    for (const button of this.#buttons) button.onclick = () => this.toggle(button.dataset.drawer);
    byId("filter").oninput = ({ target }) => this.#lists.filter(target.value);
    this.toggle(getComputedStyle(byId("right")).display === "contents" ? "" : "pack");
  }

  toggle(name) {
    this.open = name === this.open ? "" : name;
    for (const each of this.#buttons) each.ariaPressed = each.dataset.drawer === this.open;
    for (const each of OWN) byId(each).hidden = each !== this.open;
    byId("filter").value = "";
    this.#lists.filter("");
    this.show(this.latest);
  }

  show(drawer) {
    this.latest = drawer;
    const sections = drawer?.name === this.open ? drawer.sections : [];
    const rows = sections.reduce((count, section) => count + section.rows.length, 0);
    byId("drawer").hidden = !sections.length;
    byId("filter").hidden = rows < ROWS_WORTH_A_FILTER && !byId("filter").value;
    this.#lists.show(sections);
  }
}
