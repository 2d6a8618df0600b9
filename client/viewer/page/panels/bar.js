import { element, fill } from "../dom.js";

/** A vital's gauge. It is kept between updates, so that its level can slide. */
export class Bar {
  #level = element("i");
  #figure = element("span");

  constructor(vital) {
    const caption = element("p", element("span", vital), this.#figure);
    this.element = element(`div.bar.${vital}`, this.#level, caption);
  }

  show(fraction, figure) {
    this.#level.style.scale = `${Math.min(1, fraction)} 1`;
    fill(this.#figure, figure);
  }
}
