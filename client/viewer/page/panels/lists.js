// Draws the sections of rows and buttons that the viewer describes, such as the pack or a trade.

import { button, element } from "../dom.js";

export class Lists {
  /** Each section's element, and the JSON that it was made from. */
  #drawn = [];
  #filter = "";

  constructor(container, controls) {
    Object.assign(this, { container, controls });
  }

  /** A section that has not changed is left alone, so that no click or typing in it is lost. */
  show(sections) {
    this.container.hidden = !sections.length;
    for (const { node } of this.#drawn.splice(sections.length)) node.remove();
    sections.forEach((section, index) => {
      const [old, json] = [this.#drawn[index], JSON.stringify(section)];
      if (old?.json === json) return;
      const node = this.#section(section);
      if (old) old.node.replaceWith(node);
      else this.container.append(node);
      this.#drawn[index] = { node, json };
    });
    this.filter(this.#filter);
  }

  filter(text) {
    this.#filter = text;
    const wanted = text.trim().toLowerCase();
    for (const row of this.container.querySelectorAll("li")) {
      row.hidden = !row.querySelector("span").textContent.toLowerCase().includes(wanted);
    }
  }

  #section({ title, note, text, rows, field, buttons }) {
    const input = field ? element("input") : null;
    const press = (described) => this.controls.press(described, title, { text: input?.value });
    if (input) {
      input.placeholder = input.ariaLabel = field;
      input.addEventListener("keydown", ({ key }) => key === "Enter" && press(buttons[0]));
    }
    const footer = buttons.map((each, index) =>
      button(index ? "button.order" : "button.order.primary", () => press(each), each.label),
    );
    return element(
      "section",
      element("h3", element("b", title), element("span", note)),
      rows.length > 0 && element("ul", rows.map(this.#row, this)),
      text ? element("p", text) : !rows.length && element("p.quiet", "Nothing"),
      footer.length > 0 && element("footer", input, footer),
    );
  }

  #row(row) {
    const { controls } = this;
    const parts = [element("span", row.name), element("small.quiet", row.note)];
    if (row.guid === undefined) {
      const buttons = row.buttons.map((each) =>
        button("button.order", () => controls.press(each, row.name), each.label),
      );
      const detail = row.detail ? element("p.quiet", row.detail) : null;
      return element("li", element("div.row", parts, buttons), detail);
    }
    const onClick = ({ detail }) => {
      if (detail < 2) controls.choose(row);
      else if (detail === 2 && controls.selected?.guid === row.guid) controls.act(row);
    };
    const selector = row.nested ? "button.row.nested" : "button.row";
    return element("li", button(selector, onClick, element(`i.${row.sort}`), parts));
  }
}
