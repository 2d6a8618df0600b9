// The selected thing: what is known of it, and what can be done with it.

import { button, byId, definitions, element, fill, hex } from "../dom.js";
import { portrait } from "../map/glyphs.js";
import { Bar } from "./bar.js";

const span = (metres) => (metres < 1000 ? `${metres} m` : `${(metres / 1000).toFixed(1)} km`);

export class SelectionPanel {
  #health = new Bar("health");
  #whereabouts = element("p.quiet");
  #drawn = "";
  #typed = null;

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

    const { name, kind, guid, description, facts } = selection;
    fill(
      byId("selection"),
      element("header", portrait(kind), element("div", element("h2", name), this.#whereabouts)),
      this.#health.element,
      !replay && selection.buttons.length > 0 && this.#actions(selection),
      description ? element("p.description", description) : null,
      definitions([...facts, ["GUID", hex(guid, 8)]]),
    );
  }

  #actions({ name, guid, amount, buttons }) {
    const input = amount && element("input");
    const made = buttons.map((described, index) => {
      const press = () =>
        (!input || input.reportValidity()) &&
        this.controls.press(described, name, { amount: input?.valueAsNumber });
      return button(index ? "button" : "button.primary", press, described.label);
    });
    if (!input) return element("footer", made);

    // An appraisal may redraw the panel while an amount is being typed.
    const typed = this.#typed?.guid === guid ? Math.min(this.#typed.value, amount.most) : null;
    const value = typed || amount.first;
    Object.assign(input, { type: "number", required: true, min: 1, max: amount.most, value });
    // The server rounds the price of a stack, and so may ask a little less than the sum.
    const showTotals = () =>
      buttons.forEach(({ label, price }, index) => {
        const count = input.valueAsNumber || 1;
        const total = (price * count).toLocaleString("en");
        if (price) fill(made[index], `${label} for ${count > 1 ? "up to " : ""}${total}`);
      });
    input.oninput = () => {
      this.#typed = { guid, value: input.valueAsNumber };
      showTotals();
    };
    showTotals();
    return element("footer", element("label", "Amount", input), made);
  }
}
