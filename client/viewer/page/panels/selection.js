// The selected thing: what is known of it, and what can be done with it.

import { button, byId, definitions, element, fill, hex } from "../dom.js";
import { portrait } from "../map/glyphs.js";
import { Bar } from "./bar.js";

const span = (metres) => (metres < 1000 ? `${metres} m` : `${(metres / 1000).toFixed(1)} km`);

export class SelectionPanel {
  #health = new Bar("health");
  #whereabouts = element("p.quiet");
  #drawn = "";

  constructor(controls) {
    this.controls = controls;
  }

  show({ selection, replay }) {
    byId("selection").hidden = !selection;
    if (!selection) return;
    const { distance, health, ...steady } = selection;
    fill(
      this.#whereabouts,
      selection.kind,
      distance !== null && element("span.unit", ` · ${span(distance)}`),
    );
    this.#health.element.hidden = health === null;
    this.#health.show(health, `${Math.round(health * 100)}%`);
    // A button that is replaced while it is pressed would lose the click.
    if (this.#drawn === JSON.stringify(steady)) return;
    this.#drawn = JSON.stringify(steady);

    const { name, kind, guid, description, facts, verbs } = selection;
    const offer = (verb, index) =>
      button(index ? "button" : "button.primary", () => this.controls.act(selection, verb), verb);
    fill(
      byId("selection"),
      element("header", portrait(kind), element("div", element("h2", name), this.#whereabouts)),
      this.#health.element,
      description ? element("p.description", description) : null,
      definitions([...facts, ["GUID", hex(guid, 8)]]),
      !replay && verbs.length > 0 && element("footer", verbs.map(offer)),
    );
  }
}
