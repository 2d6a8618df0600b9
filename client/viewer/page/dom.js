// The page never parses a string as HTML, so whatever the game sends stays text.

export const byId = (id) => document.getElementById(id);

/** `element("li.own", "text", child)`. Children that are null or false are left out. */
export function element(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const made = document.createElement(tag);
  made.classList.add(...classes);
  fill(made, ...children);
  return made;
}

export function fill(parent, ...children) {
  parent.replaceChildren(...children.flat(2).filter((child) => child != null && child !== false));
}

export function svg(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

export function button(selector, onClick, ...children) {
  const made = element(selector, ...children);
  made.addEventListener("click", onClick);
  return made;
}

export function definitions(pairs) {
  return element(
    "dl",
    pairs.map(([term, value]) => [element("dt", term), element("dd", value)]),
  );
}

export const hex = (number, digits) =>
  "0x" + number.toString(16).toUpperCase().padStart(digits, "0");
